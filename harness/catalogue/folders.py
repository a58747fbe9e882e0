"""Finds users' code in SUPERCOP's layout: crypto_<operation>/<primitive>/<implementation>/api.h."""

import os
import re
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cpb.catalogue.model import CHECKSUMS, Lengths, Primitive
from cpb.catalogue.operations import OPERATIONS, Operation
from cpb.errors import UsageError

_SOURCE_SUFFIXES = {".c", ".s", ".S"}
_LAYOUT = "crypto_<operation>/<primitive>/<implementation>/api.h"


@dataclass(frozen=True)
class Folder:
    operation: Operation
    primitive_path: Path
    path: Path

    @property
    def name(self) -> str:
        return self.path.relative_to(self.primitive_path).as_posix()

    def sources(self) -> list[Path]:
        """Hidden files are editors' and archivers' leavings, such as ._hash.c."""
        files = (path for path in self.path.iterdir() if not path.name.startswith("."))
        return sorted(path for path in files if path.suffix in _SOURCE_SUFFIXES)

    def checksums(self) -> dict[str, str]:
        paths = (self.primitive_path / kind for kind in CHECKSUMS)
        return {path.name: _read_checksum(path) for path in paths if path.is_file()}

    def own_primitive(self) -> Primitive:
        return Primitive(
            name=self.primitive_path.name,
            operation=self.operation,
            lengths=Lengths(least=self.operation.least_bytes),
            second_lengths=Lengths() if self.operation.second_length else Lengths(most=0),
            checksums=self.checksums(),
        )


def decode_text(content: bytes) -> str:
    """Text as Unix, Notepad or PowerShell saved it."""
    is_utf16 = content[:2] in (b"\xff\xfe", b"\xfe\xff")
    return content.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")


def _read_checksum(path: Path) -> str:
    text = decode_text(path.read_bytes()).strip().lower()
    if not re.fullmatch("[0-9a-f]{64}", text):
        raise UsageError(f"{path} must hold 64 hexadecimal digits and nothing else")
    return text


def _folders_with_api(path: Path, above: frozenset[Path]) -> Iterator[Path]:
    """Follows links, but not round a loop. SUPERCOP skips a folder that has the sticky bit."""
    real = path.resolve()
    if real in above:
        return
    if (path / "api.h").is_file():
        yield path
    for child in sorted(path.iterdir()):
        if child.name.startswith(".") or not child.is_dir():
            continue
        if not child.stat().st_mode & stat.S_ISVTX:
            yield from _folders_with_api(child, above | {real})


def _place_in_layout(path: Path) -> Folder | None:
    for primitive_path in path.parents:
        if primitive_path.parent.name in OPERATIONS:
            return Folder(OPERATIONS[primitive_path.parent.name], primitive_path, path)
    return None


def find_folders(root: Path) -> list[Folder]:
    """`root` may be at any level of the layout, or above it."""
    if not root.is_dir():
        raise UsageError(f"the implementation folder {root} does not exist, or is no folder")
    with_api = list(_folders_with_api(Path(os.path.abspath(root)), frozenset()))
    placed = (_place_in_layout(path) or _place_in_layout(path.resolve()) for path in with_api)
    folders = [folder for folder in placed if folder]
    if not with_api:
        raise UsageError(f"no api.h under {root}: the layout is {_LAYOUT}")
    if not folders:
        raise UsageError(
            f"{with_api[0] / 'api.h'} is not in the layout {_LAYOUT}, "
            f"with one of {', '.join(OPERATIONS)}"
        )
    return folders
