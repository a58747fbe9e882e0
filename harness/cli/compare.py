import os
from collections.abc import Iterable, Iterator
from typing import Annotated

import typer

from cpb.building.libraries import Build, best_of, toolchains
from cpb.building.limits import NATIVE
from cpb.catalogue.patterns import Catalogue
from cpb.cli import options as opt
from cpb.cli.ranking import finish, origin_notes
from cpb.cli.tables import Table, show
from cpb.cli.terminal import note, progress_display
from cpb.errors import UsageError
from cpb.measuring.cells import Choices
from cpb.measuring.experiment import carry_out
from cpb.measuring.requests import compare_plan
from cpb.rows import Row, format_figure, ratio_of, verdict_on
from cpb.runs import Record, Run, read_run
from cpb.worker import DEFAULT_TIME_LIMIT

Pair = tuple[Row, Row]
Subject = Annotated[str, typer.Argument(help="A pattern, or a stored run.", show_default=False)]


def _record(first: Row, second: Row) -> Record:
    ratio = ratio_of(first, second)
    return {
        "first": first.label,
        "second": second.label,
        **{name: getattr(second, name) for name in ("call", "keying", "mode", "bytes", "params")},
        "first_features": first.features,
        "second_features": second.features,
        "unit": first.unit,
        "first_cycles": first.cycles,
        "second_cycles": second.cycles,
        "ratio": round(ratio.value, 6),
        "low": round(ratio.low, 6),
        "high": round(ratio.high, 6),
        "verdict": verdict_on(first, second),
        "noisy": first.noisy or second.noisy,
    }


def _show(form: opt.Format, pairs: Iterable[Pair], runs: list[Run]) -> None:
    records = [_record(*pair) for pair in pairs]
    numbers = ["bytes", "first's cost", "second's cost", "ratio", "95% interval"]
    lines = [
        [
            *(r["first"], r["second"], r["call"], r["keying"], r["mode"], str(r["bytes"])),
            *(
                format_figure(r["first_cycles"]),
                format_figure(r["second_cycles"]),
                f"{r['ratio']:.4f}",
            ),
            f"{r['low']:.4f} to {r['high']:.4f}",
            r["verdict"] + (" (noisy)" if r["noisy"] else ""),
        ]
        for r in records
    ]
    header = ["first", "second", "call", "keying", "mode", *numbers, "verdict"]
    notes = ["The ratio is the second's cost over the first's; the verdict is about the second."]
    notes += dict.fromkeys(line for run in runs for line in origin_notes(run))
    show(form, records, [Table(header, lines, numeric=set(numbers))] if lines else [], notes)


def _common_rows(first: Run, second: Run, choices: Choices) -> Iterator[Pair]:
    """Rows pair up across compilers, unless the first run has the very same compiler line."""
    earlier: dict[object, list[Row]] = {}
    for row in first.rows:
        earlier.setdefault((row.workload, row.bytes), []).append(row)
    wanted = {"bytes": choices.sizes, "call": choices.calls, "keying": choices.keyings}
    for row in second.rows:
        candidates = earlier.get((row.workload, row.bytes), [])
        matches = [each for each in candidates if each.series == row.series] or candidates
        if len({each.series for each in matches}) == 1 and all(
            getattr(row, name) in values for name, values in wanted.items() if values
        ):
            yield matches[0], row


def _compare_runs(first: str, second: str, choices: Choices, form: opt.Format) -> None:
    runs = [read_run(first), read_run(second)]
    for warning in [*runs[0].warnings(), *runs[1].warnings()]:
        note(warning)
    pairs = list(_common_rows(runs[0], runs[1], choices))
    if not pairs:
        raise UsageError(f"{first} and {second} have no row in common")
    _show(form, pairs, runs)


def compare(
    first: Subject,
    second: Subject,
    sizes: opt.Sizes = None,
    impl_dirs: opt.ImplDirs = None,
    cc: opt.Compilers = None,
    cflags: opt.Flags = None,
    features: opt.Features = NATIVE,
    calls: opt.Calls = None,
    keyings: opt.Keyings = None,
    params: opt.Params = None,
    out: opt.OutFile = None,
    counter: opt.CounterName = "auto",
    patience: opt.Patience = None,
    time_limit: opt.TimeLimit = DEFAULT_TIME_LIMIT,
    seed: opt.Seed = None,
    form: opt.FormatOption = opt.Format.TABLE,
) -> None:
    """Compare two implementations, or two stored runs: ratio, interval and verdict."""
    choices = opt.choices_from(sizes, calls, keyings, params)
    if any(os.path.isfile(name) or name.endswith(".jsonl") for name in (first, second)):
        return _compare_runs(first, second, choices, form)
    catalogue, lines = Catalogue(impl_dirs or ()), toolchains(cc or (), cflags or (), features)
    if len(lines) > 2:
        raise UsageError("compare takes one compiler line for both, or one for each")
    builds = [
        Build(best_of(pattern, catalogue.matching(pattern), features), toolchain)
        for pattern, toolchain in ((first, lines[0]), (second, lines[-1]))
    ]
    with progress_display() as progress:
        options = opt.options_from(progress, counter, patience, time_limit, seed)
        run = carry_out(compare_plan(builds[0], builds[1], choices), catalogue, out, options)
    groups: dict[str, list[Row]] = {}
    for row in run.rows:
        groups.setdefault(row.group, []).append(row)
    _show(form, [(rows[0], rows[1]) for rows in groups.values() if len(rows) == 2], [run])
    return finish(run)
