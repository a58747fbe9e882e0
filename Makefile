PYTHON ?= python3
BIN := .venv/bin
C_FILES = $(shell find impls harness tests -name '*.[ch]')
# Packages are compiled on first use. Without the cache, each command would spend seconds on it.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: all paper figures setup test test-packages lint lock clean

all: setup
	$(BIN)/cpb reproduce

paper: setup
	$(BIN)/cpb paper results/reference

figures: setup
	$(BIN)/python -m cpb.analysis.manual

setup:
	@scripts/system-packages run
	@$(MAKE) --no-print-directory .venv/run-installed

test:
	@scripts/system-packages run
	@$(MAKE) --no-print-directory --jobs 2 test-packages lint
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist worksteal

test-packages:
	@scripts/system-packages test

# mypy knows a package by its folder's name, so it reads a copy that is laid out as the wheel is.
lint: .venv/test-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/typed && mkdir -p build/typed
	cp -r harness build/typed/cpb && cp -r analysis build/typed/cpb/analysis
	$(BIN)/mypy build/typed/cpb
	@$(BIN)/clang-format --dry-run --Werror $(C_FILES)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "cpb needs Python 3.11 or later: set PYTHON")'
	$(PYTHON) -m venv .venv

.venv/run-installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable .
	@touch $@

.venv/test-installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable '.[test]'
	@touch $@ .venv/run-installed

lock:
	rm -rf build/lock && $(PYTHON) -m venv build/lock
	build/lock/bin/pip install --quiet --editable '.[test]'
	build/lock/bin/pip freeze --all --exclude-editable --exclude pip > constraints.txt

clean:
	rm -rf .venv build report *.egg-info
