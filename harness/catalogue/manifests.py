"""Reads every manifest.toml under impls/, and expands parameter grids into named variants."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from cpb.catalogue.model import CHECKSUMS, Implementation, Lengths, Library, Primitive, Unit
from cpb.catalogue.operations import OPERATIONS
from cpb.paths import IMPLS

Table = dict[str, Any]


def _defines(parameters: Mapping[str, int | str]) -> tuple[str, ...]:
    """batch = 3 gives CPB_BATCH=3, and product = "karatsuba" gives CPB_PRODUCT_KARATSUBA."""
    return tuple(
        f"-DCPB_{name}={value}".upper()
        if isinstance(value, int)
        else f"-DCPB_{name}_{value}".upper()
        for name, value in parameters.items()
    )


def _primitive(name: str, table: Table) -> Primitive:
    optional = {"sweep": table.get("sweep"), "sizes": tuple(table.get("sizes", ()))}
    chosen: Table = {key: value for key, value in optional.items() if value}
    return Primitive(
        name=name,
        operation=OPERATIONS[table["operation"]],
        summary=table["summary"],
        api=table["api"],
        lengths=Lengths(**table.get("lengths", {})),
        second_lengths=Lengths(**table.get("second_lengths", {})),
        checksums={kind: table[kind] for kind in CHECKSUMS if kind in table},
        **chosen,
    )


class _Manifests:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.files = {
            path.parent: tomllib.loads(path.read_text(encoding="utf-8"))
            for path in sorted(root.rglob("manifest.toml"))
        }
        self.feature_flags = self._merged("features")
        self.levels = self._merged("levels")
        self.primitive_tables = self._merged("primitives")
        self.primitives = {n: _primitive(n, table) for n, table in self.primitive_tables.items()}
        self.libraries = {
            name: Library(
                name, tuple(table["link"]), folder / table["version_program"], table["package"]
            )
            for folder, manifest in self.files.items()
            for name, table in manifest.get("libraries", {}).items()
        }

    def _merged(self, section: str) -> Table:
        return {k: v for file in self.files.values() for k, v in file.get(section, {}).items()}

    def _variant(self, folder: Path, table: Table, primitive: str, point: Table) -> Implementation:
        described = self.primitive_tables[primitive]
        family = described.get("family", primitive)
        level = self.levels[point["level"]] if "level" in point else {}
        needs = frozenset([*table.get("needs", ()), *level.get("needs", ())])
        flags = (
            *(self.feature_flags[need] for need in sorted(needs) if need in self.feature_flags),
            *_defines({**described.get("parameters", {}), **point}),
        )
        entry: tuple[Unit, ...] = ()
        if "entry" in described and "library" not in table:
            entry = (Unit(self.root / described["entry"], (f"-DCPB_BLOCK={family}",)),)
        return Implementation(
            primitive=self.primitives[primitive],
            name=table["name"].format(**point),
            units=tuple(Unit(folder / s.format(family=family), flags) for s in table["sources"]),
            entry=entry,
            needs=needs,
            rank=table["rank"] + level.get("rank", 0) if "rank" in table else None,
            library=self.libraries[table["library"]] if "library" in table else None,
        )

    def implementations(self) -> Iterator[Implementation]:
        for folder, manifest in self.files.items():
            for table in manifest.get("implementations", ()):
                grid = table.get("grid", {})
                for primitive, *values in product(table["primitives"], *grid.values()):
                    point = dict(zip(grid, values, strict=True))
                    yield self._variant(folder, table, primitive, point)


@cache
def built_in() -> tuple[Implementation, ...]:
    """By primitive; within one, `ref` first and the rest in the manifests' order."""
    found = _Manifests(IMPLS).implementations()
    return tuple(sorted(found, key=lambda each: (each.primitive.name, each.name != "ref")))
