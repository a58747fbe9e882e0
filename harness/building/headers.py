"""The headers that are generated for a primitive."""

import re
from pathlib import Path

from cpb.building.compiler import digest
from cpb.catalogue.model import Implementation, Primitive
from cpb.paths import IMPLS, cache_folder, write_atomically

_SIZES = ("BYTES", "KEYBYTES", "NONCEBYTES", "NPUBBYTES", "NSECBYTES", "ABYTES", "BEFORENMBYTES")


def _api_header(primitive: Primitive) -> str:
    macros = {f"CRYPTO_{name}": str(size) for name, size in (primitive.api or {}).items()}
    if "CRYPTO_KEYBYTES" in macros:
        macros["CRYPTO_BEFORENMBYTES"] = "cpb_state_bytes"
    for name, length in vars(primitive.lengths).items():
        macros[f"CPB_{name.upper()}_BYTES"] = f"{length}ull"
    return "".join(f"#define {name} {value}\n" for name, value in macros.items())


def _operation_header(prefixes: list[str]) -> str:
    """SUPERCOP's crypto_hash.h and its like: the declarations, and api.h's sizes renamed."""
    aliases = (f"#define {prefix}_{size} CRYPTO_{size}\n" for prefix in prefixes for size in _SIZES)
    declarations = (IMPLS / "include" / "operations.h").read_text()
    return f'{declarations}#include "api.h"\n{"".join(aliases)}'


def header_folder(implementation: Implementation) -> Path:
    primitive = implementation.primitive
    operation = primitive.operation.name
    if implementation.folder is None:
        headers = {"api.h": _api_header(primitive)}
    else:
        longer = [f"{operation}_{primitive.name}"] if re.fullmatch(r"\w+", primitive.name) else []
        headers = {f"{operation}.h": _operation_header([operation, *longer])}
        headers |= {f"{name}.h": f'#include "{operation}.h"\n' for name in longer}
    folder = cache_folder(f"include/{digest(headers)}")
    for name, text in headers.items():
        if not (folder / name).exists() or (folder / name).read_text() != text:
            write_atomically(folder / name, text)
    return folder
