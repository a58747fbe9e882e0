"""The catalogue of cpb's and the user's implementations, and the patterns that pick from it."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from cpb.catalogue.folders import Folder, find_folders
from cpb.catalogue.manifests import built_in
from cpb.catalogue.model import Implementation, Primitive, Unit
from cpb.errors import UsageError, unknown_name


def _canonical(primitive: str) -> str:
    return primitive.lower().replace("-", "")


class Catalogue:
    def __init__(self, impl_dirs: Iterable[str | Path] = ()) -> None:
        self._by_primitive: dict[str, list[Implementation]] = {}
        for each in built_in():
            self._by_primitive.setdefault(each.primitive.name, []).append(each)
        for folder in dict.fromkeys(f for root in impl_dirs for f in find_folders(Path(root))):
            self._add(folder)

    def _add(self, folder: Folder) -> None:
        siblings = self._by_primitive.setdefault(_canonical(folder.primitive_path.name), [])
        primitive = siblings[0].primitive if siblings else folder.own_primitive()
        if primitive.operation is not folder.operation:
            raise UsageError(
                f"{folder.path} is under {folder.operation.name}, "
                f"but {primitive.name} is a {primitive.operation.name}"
            )
        for kind, checksum in folder.checksums().items():
            if primitive.checksums.get(kind, checksum) != checksum:
                raise UsageError(
                    f"{folder.primitive_path / kind} is not the checksum of the {primitive.name} "
                    "that cpb knows: give a different function a different name"
                )
        name, taken = folder.name, {each.name for each in siblings}
        while name in taken:
            name = f"user/{name}"
        units = tuple(Unit(source) for source in folder.sources())
        siblings.append(Implementation(primitive, name, units, rank=0, folder=folder.path))

    def of(self, primitive: Primitive) -> list[Implementation]:
        return self._by_primitive[_canonical(primitive.name)]

    def _primitives(self, pattern: str) -> list[list[Implementation]]:
        wanted = _canonical(pattern)
        if wanted in self._by_primitive:
            return [self._by_primitive[wanted]]
        found = [group for name, group in self._by_primitive.items() if fnmatchcase(name, wanted)]
        if not found:
            raise unknown_name("primitive", wanted, self._by_primitive, "`cpb list` shows them.")
        return found

    def matching(self, pattern: str, full: bool = False) -> list[Implementation]:
        primitive, colon, wanted = pattern.partition(":")
        candidates = [each for group in self._primitives(primitive) for each in group]
        if not colon:
            return [each for each in candidates if full or each.rank is not None]
        # An exact name comes first, as a folder's name may look like a wildcard.
        found = (
            [each for each in candidates if each.name == wanted]
            or [each for each in candidates if fnmatchcase(each.name, wanted)]
            or [each for each in candidates if fnmatchcase(each.name, f"*/{wanted}")]
        )
        if not found:
            names = (each.name for each in candidates)
            advice = f"`cpb list '{primitive}:*'` shows them."
            raise unknown_name(f"implementation of {primitive}", wanted, names, advice)
        return found

    def select(self, patterns: Sequence[str], full: bool = False) -> list[Implementation]:
        """With no pattern: the primitives that the user brought code for, or else all."""
        if patterns:
            return list(dict.fromkeys(e for p in patterns for e in self.matching(p, full)))
        groups = list(self._by_primitive.values())
        groups = [group for group in groups if any(each.folder for each in group)] or groups
        return [each for group in groups for each in group if full or each.rank is not None]

    def find(self, primitive: str, name: str) -> Implementation | None:
        siblings = self._by_primitive.get(_canonical(primitive), [])
        return next((each for each in siblings if each.name == name), None)
