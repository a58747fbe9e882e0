"""The stored runs of one machine, and look-ups in them."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from cpb.analysis.quantities import MissingError, Quantity
from cpb.building.libraries import DEFAULT_CFLAGS
from cpb.building.limits import NATIVE
from cpb.building.targets import HOST
from cpb.catalogue.manifests import built_in_primitives
from cpb.catalogue.operations import SECOND_CALLS
from cpb.findings import Finding
from cpb.measuring.cells import Choices
from cpb.rows import CORE_CYCLES, MODELLED_CYCLES, Row
from cpb.runs import Run, default_runs, read_run

# A JSON list of paths, by which `cpb report` tells a notebook what to read.
RUNS_VARIABLE = "CPB_RUNS"
# Patterns for an implementation's name: cpb's own code, and the peers'.
OURS, PEERS = "ours", "peers/*"


def _is_usual(row: Row) -> bool:
    """A paper's tables take no row with another tweak length, or with associated data."""
    primitive = built_in_primitives().get(row.primitive)
    if not primitive or not row.params:
        return True
    return list(row.params.values()) == [Choices().second_length(primitive)]


def _is_ours(impl: str) -> bool:
    return impl == "ref" or impl.startswith(("pclmul/", "neon/", "modes/"))


def is_timed(run: Run) -> bool:
    """Proofs, attacks, statistics and models belong to no machine."""
    return "experiment" not in run.provenance


def by_machine(runs: Iterable[Run]) -> list[list[Run]]:
    """Runs that may share a table: one CPU and one unit, and the runs that belong to no machine.
    Each list is oldest first, and the machine that was measured last comes first."""
    ordered = sorted(runs, key=lambda run: str(run.provenance.get("date")))
    machines: dict[object, list[Run]] = {}
    for run in filter(is_timed, ordered):
        key = tuple(str(run.provenance.get(name)) for name in ("cpu", "cpu_identity", "unit"))
        machines[key] = [*machines.pop(key, []), run]
    shared = [run for run in ordered if not is_timed(run)]
    return [[*shared, *own] for own in reversed(machines.values())] or [shared]


class Results:
    def __init__(self, runs: Sequence[Run]) -> None:
        self.runs = list(runs)
        latest: dict[object, Row] = {}
        for row in sorted((r for run in runs for r in run.rows), key=lambda row: not row.noisy):
            latest[row.series, row.bytes] = row
        self.rows = [row for row in latest.values() if row.unit != MODELLED_CYCLES]
        self.modelled = [row for row in latest.values() if row.unit == MODELLED_CYCLES]
        # A paper's table holds one compiler for each target: the one with the most rows.
        counts = Counter((row.target, row.compiler) for row in self.rows)
        compilers = dict(sorted(counts, key=lambda pair: (counts[pair], pair)))
        self.compiler = compilers.get(HOST, "")
        self._index: dict[tuple[str, int], list[Row]] = {}
        for row in self.rows:
            if row.unit == CORE_CYCLES and row.compiler == compilers[row.target] and _is_usual(row):
                self._index.setdefault((row.primitive, row.bytes), []).append(row)

    @classmethod
    def load(cls) -> "Results":
        """The runs that `cpb report` named, or else those of the latest machine in results/runs."""
        named = json.loads(os.environ.get(RUNS_VARIABLE, "[]"))
        machines = by_machine(read_run(Path(path)) for path in named or default_runs())
        return cls(machines[0])

    def findings(self, experiment: str) -> dict[str, Finding]:
        """The latest of each name."""
        return {f.name: f for run in self.runs for f in run.findings if f.experiment == experiment}

    def find(
        self,
        pattern: str,
        size: int,
        *,
        call: str | None = None,
        mode: str = "throughput",
        cflags: str = DEFAULT_CFLAGS,
        features: str = NATIVE,
        keying: str = "",
        target: str = HOST,
    ) -> list[Row]:
        """By default each matching implementation's keyed call, or else its one-shot call."""
        primitive, _, impl = pattern.partition(":")
        rows = [
            row
            for row in self._index.get((primitive, size), [])
            if (row.mode, row.cflags, row.features.partition(" ")[0]) == (mode, cflags, features)
            and row.target == target
            and (row.call == call if call else row.call not in SECOND_CALLS)
            and (_is_ours(row.impl) if impl == OURS else fnmatchcase(row.impl, impl or "*"))
        ]
        if keying:
            return [row for row in rows if row.keying == keying]
        keyed = {row.impl for row in rows if row.keying == "keyed"}
        return [row for row in rows if row.keying == "keyed" or row.impl not in keyed]

    def fastest(self, pattern: str, size: int, **how: str) -> Row:
        rows = self.find(pattern, size, **how)
        if not rows:
            raise MissingError(f"no run has {pattern} at {size} bytes")
        # A noisy rival may be the faster in truth, so its noise taints the choice.
        best = min(rows, key=lambda row: row.cycles)
        return replace(best, noisy=any(row.noisy for row in rows))

    def cycles(self, pattern: str, size: int, **how: str) -> Quantity:
        return Quantity.measured(self.fastest(pattern, size, **how))

    def per_byte(self, pattern: str, size: int, **how: str) -> Quantity:
        return self.cycles(pattern, size, **how) / size

    def slope(self, pattern: str, sizes: Sequence[int], **how: str) -> Quantity:
        """Cycles for each further byte of the implementation that is fastest on the longer size."""
        shorter, longer = sizes
        label = self.fastest(pattern, longer, **how).label
        extra = self.cycles(label, longer, **how) - self.cycles(label, shorter, **how)
        return extra / (longer - shorter)
