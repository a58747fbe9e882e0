import typer

from cpb.building.libraries import Build, toolchains
from cpb.building.limits import NATIVE
from cpb.building.targets import HOST
from cpb.catalogue.model import CHECKSUMS
from cpb.catalogue.patterns import Catalogue
from cpb.checking.verdicts import Verdict, check_builds
from cpb.cli import options as opt
from cpb.cli.tables import show_records
from cpb.cli.terminal import note, progress_display
from cpb.measuring.plans import describe_build
from cpb.runs import Record
from cpb.worker import DEFAULT_TIME_LIMIT


def _record(build: Build, verdict: Verdict) -> Record:
    answers = verdict.passed.transcript.answers if verdict.passed else {}
    outcome = {"status": verdict.status, "reason": verdict.reason}
    return describe_build(build) | outcome | {kind: answers.get(kind) for kind in CHECKSUMS}


def check(
    patterns: opt.Patterns = None,
    full: opt.Full = False,
    impl_dirs: opt.ImplDirs = None,
    cc: opt.Compilers = None,
    cflags: opt.Flags = None,
    features: opt.Features = NATIVE,
    target: opt.Target = HOST,
    time_limit: opt.TimeLimit = DEFAULT_TIME_LIMIT,
    form: opt.FormatOption = opt.Format.TABLE,
) -> None:
    """Check implementations: checksums, agreement with ref, overlaps and guard pages."""
    catalogue = Catalogue(impl_dirs or ())
    chosen, lines = (
        catalogue.select(patterns or (), full),
        toolchains(cc or (), cflags or (), features, target),
    )
    builds = [Build(each, toolchain) for each in chosen for toolchain in lines]
    with progress_display() as progress:
        verdicts = check_builds(catalogue, builds, time_limit=time_limit, progress=progress)
    records = [_record(build, verdict) for build, verdict in verdicts.items()]
    compiler = ["compiler", "cflags"] if len(lines) > 1 else []
    show_records(form, records, ["primitive", "impl", *compiler, "status", "reason"])
    statuses = [verdict.status for verdict in verdicts.values()]
    note(", ".join(f"{status}: {statuses.count(status)}" for status in ("pass", "fail", "skip")))
    if "fail" in statuses:
        raise typer.Exit(1)
