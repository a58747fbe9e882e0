"""Collects the cells of a paper's tables."""

from collections.abc import Iterable

from cpb.building.libraries import Build, Toolchain
from cpb.building.limits import NATIVE
from cpb.catalogue.patterns import Catalogue
from cpb.measuring.cells import Cell, Choices, Group, in_groups
from cpb.measuring.plans import Plan
from cpb.measuring.sampler import Effort

_EFFORT = Effort(processes=10, samples=5, patience=60)
_FULL_EFFORT = Effort(processes=20, samples=11, patience=600)


class Planner:
    def __init__(self, catalogue: Catalogue, full: bool) -> None:
        self.full = full
        self._catalogue = catalogue
        self._groups: list[Group] = []
        self._cells: list[Cell] = []

    def cells(
        self,
        patterns: Iterable[str],
        sizes: Iterable[int],
        mode: str = "throughput",
        cflags: str | None = None,
        calls: Iterable[str] = (),
        features: str = NATIVE,
    ) -> list[Cell]:
        """The keyed call, as the papers time it, or the one-shot call where there is no key."""
        cells = []
        lengths, chosen_calls = list(sizes), list(calls)
        for each in self._catalogue.select(list(patterns)):
            has_state = "KEYBYTES" in (each.primitive.api or {}) and each.is_keyed
            build = Build(each, Toolchain(cflags=cflags, features=features))
            cells += Choices(lengths, chosen_calls, ["keyed" if has_state else "oneshot"]).cells(
                build
            )
        return [cell for cell in cells if cell.mode == mode]

    def add(self, cells: Iterable[Cell]) -> None:
        """These are interleaved with all others of their length."""
        self._cells += cells

    def add_together(self, cells: Iterable[Cell]) -> None:
        """These are interleaved with each other, whatever their lengths."""
        self._groups.append(list(cells))

    def plan(self, name: str) -> Plan:
        groups = [*self._groups, *in_groups(self._cells)]
        return Plan(name, groups, _FULL_EFFORT if self.full else _EFFORT)
