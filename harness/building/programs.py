"""Builds the harness's own C programs: the checker, the timer and the survey."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from cpb.building.compiler import compile_object, find_compiler, link
from cpb.building.libraries import Toolchain, default_cc
from cpb.errors import ImplementationError, UsageError
from cpb.paths import IMPLS, NATIVE

_FLAGS = ("-O2", "-D_GNU_SOURCE", f"-I{NATIVE}", f"-I{IMPLS / 'include'}")
STOPWATCH_SOURCES = [
    NATIVE / "time" / name
    for name in ("stopwatch.c", "yardsticks.c", "counter_clock.c", "counter_pmu.c", "perf_kernel.c")
]


def _program(sources: Iterable[Path], cc: str, flags: Sequence[str] = ()) -> Path:
    compiler = find_compiler(cc)
    try:
        objects = [
            compile_object(compiler, source, [*_FLAGS, *flags])
            for source in (NATIVE / "worker.c", *sources)
        ]
        return link(compiler, objects, [*flags, "-ldl"], "").path
    except ImplementationError as error:
        raise UsageError(f"with {cc}, cpb's own harness {error}") from None


def checker_program(toolchain: Toolchain) -> Path:
    cc = toolchain.cc if toolchain.sanitizers else default_cc()
    return _program(sorted((NATIVE / "check").glob("*.c")), cc, toolchain.sanitizers)


def survey_program() -> Path:
    return _program([*STOPWATCH_SOURCES, NATIVE / "time" / "survey.c"], default_cc())


def timer_program() -> Path:
    own = [NATIVE / "time" / name for name in ("timer.c", "workload.c")]
    return _program([*STOPWATCH_SOURCES, *own], default_cc())
