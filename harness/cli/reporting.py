from pathlib import Path
from typing import Annotated

import typer

from cpb.catalogue.patterns import Catalogue
from cpb.cli import options as opt
from cpb.cli.ranking import finish
from cpb.cli.terminal import note, progress_display
from cpb.errors import UsageError
from cpb.measuring.experiment import carry_out
from cpb.papers.index import PAPERS, reproduction_plan
from cpb.paths import REFERENCE_RUNS, USER_RUNS
from cpb.runs import default_runs, read_run
from cpb.worker import DEFAULT_TIME_LIMIT

OutFolder = Annotated[Path, typer.Option("--out", metavar="DIR", help="Where index.html goes.")]
Papers = Annotated[
    opt.Words, typer.Argument(metavar="[PAPER]...", help=f"Of {', '.join(PAPERS)}; by default all.")
]
Runs = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[RUN]...", help="By default your runs, or else the reference runs."),
]
Thorough = Annotated[bool, typer.Option("--full", help="More variants, samples and patience.")]


def report(runs: Runs = None, out: OutFolder = Path("report")) -> None:
    """Run the notebooks on stored runs, and write one self-contained HTML page."""
    from cpb.analysis.report import write_report

    stored = [read_run(path) for path in runs or default_runs()]
    if not stored:
        raise UsageError(f"no runs in {USER_RUNS}: `cpb reproduce` makes one")
    if stored[0].path.parent == REFERENCE_RUNS and not runs:
        note(f"No runs in {USER_RUNS}, so this is a report on the reference runs.")
    for warning in (warning for run in stored for warning in run.warnings()):
        note(warning)
    with progress_display() as progress:
        page = write_report(stored, out, progress)
    print(page)


def reproduce(
    papers: Papers = None,
    full: Thorough = False,
    out: OutFolder = Path("report"),
    counter: opt.CounterName = "auto",
    patience: opt.Patience = None,
    time_limit: opt.TimeLimit = DEFAULT_TIME_LIMIT,
    seed: opt.Seed = None,
) -> None:
    """Measure what the papers measured, then write the report."""
    catalogue = Catalogue()
    plan = reproduction_plan(papers or (), catalogue, full)
    out.mkdir(parents=True, exist_ok=True)
    with progress_display() as progress:
        options = opt.options_from(progress, counter, patience, time_limit, seed)
        run = carry_out(plan, catalogue, None, options)
    report([run.path], out)
    finish(run)
