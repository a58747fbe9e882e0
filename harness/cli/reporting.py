from pathlib import Path
from typing import Annotated

import typer

from cpb.catalogue.patterns import Catalogue
from cpb.cli import options as opt
from cpb.cli.ranking import finish
from cpb.cli.terminal import note, progress_display
from cpb.measuring.experiment import carry_out
from cpb.papers.index import PAPERS, reproduction_plan
from cpb.paths import REFERENCE_RUNS, USER_RUNS
from cpb.runs import read_run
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

    paths = runs or sorted(USER_RUNS.glob("*.jsonl"))
    if not paths:
        note(f"No runs in {USER_RUNS}, so this is a report on the reference runs.")
        paths = sorted(REFERENCE_RUNS.glob("*.jsonl"))
    for path in paths:
        for warning in read_run(path).warnings():
            note(warning)
    with progress_display() as progress:
        page = write_report(paths, out, progress)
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
