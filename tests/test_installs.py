"""cpb works when installed outside the checkout, and commands may share its cache."""

import hashlib
import json
import os
import shutil
import site
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import COMMAND, ROOT, require_program

SHIPPED = {"harness": "", "analysis": "analysis", "impls": "data/impls", "sage": "data/sage"}
SHIPPED |= {"paper": "data/paper", "results": "data/results"}
BENCH = ["bench", "brw128:ref", "--bytes", "64", "--patience", "0", "--format", "json"]
API = """import cpb
print(cpb.__file__, cpb.load("chacha20", impl="ref").stream(bytes(32), bytes(8), 4).hex())"""


def call(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def files_under(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def from_wheel(source):
    call(sys.executable, "-m", "build", "--no-isolation", "-o", "dist", source)
    return next(Path("dist").glob("*.whl"))


def from_git(source):
    require_program("git")
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "test"]):
        call(*git, *step)
    return f"git+{source.as_uri()}"


def install(requirement):
    """Into an environment of its own, which borrows our dependencies but not our cpb."""
    environment = Path("an environment").absolute()
    call(sys.executable, "-m", "venv", "--without-pip", environment)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(environment)}))
    borrowed = [*site.getsitepackages(), str(Path(pytest.__file__).parents[1])]
    (packages / "borrowed.pth").write_text("\n".join(borrowed))
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    call(environment / "bin" / "python", "-m", "pip", "install", *options, requirement)
    return environment / "bin", packages / "cpb"


@pytest.mark.parametrize(("package", "command"), [(from_wheel, "report"), (from_git, "report")])
def test_an_installed_cpb_works_and_writes_only_to_its_folder_and_cache(package, command):
    source, home, folder = (Path(name).absolute() for name in ("a clone", "a home", "a folder"))
    unwanted = shutil.ignore_patterns(
        ".*", "build", "runs", "report", "*.egg-info", "__pycache__", "*.pdf"
    )
    shutil.copytree(ROOT, source, ignore=unwanted)
    expected = {Path(to, f) for name, to in SHIPPED.items() for f in files_under(source / name)}
    programs, installed = install(package(source))
    shutil.rmtree(source)
    before = files_under(installed)
    assert {path for path in before if path.suffix != ".pyc"} == expected

    home.mkdir()
    folder.mkdir()
    as_user = {"cwd": folder, "env": {"HOME": str(home), "PATH": os.environ["PATH"]}}
    assert call(programs / "python", "-c", API, **as_user) == f"{installed}/__init__.py 76b8e0ad\n"
    assert len(json.loads(call(programs / "cpb", *BENCH, **as_user))) == 3
    assert (folder / call(programs / "cpb", command, **as_user).strip()).stat().st_size
    assert files_under(installed) == before
    assert {path.parts[:2] for path in files_under(home)} == {(".cache", "cpb")}


def test_commands_that_start_at_once_leave_a_sound_cache():
    def bench(_):
        return json.loads(call(*COMMAND, *BENCH, env=os.environ | {"CPB_CACHE": "a cache"}))

    with ThreadPoolExecutor() as pool:
        assert [len(rows) for rows in pool.map(bench, range(3))] == [3, 3, 3]
    assert len(files_under(Path("results"))) == 3
    assert not list(Path("a cache").rglob(".new-*"))
    for record in Path("a cache").rglob("*.json"):
        json.loads(record.read_text())
    products = [path for path in Path("a cache/build").iterdir() if path.suffix != ".json"]
    assert products
    for path in products:
        assert hashlib.sha256(path.read_bytes()).hexdigest().startswith(path.stem)
