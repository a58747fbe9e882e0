"""The papers' figures, as printed."""

from functools import cache

import pandas as pd

from cpb.analysis.quantities import MissingError, Quantity
from cpb.paths import PUBLISHED


@cache
def published_table() -> pd.DataFrame:
    return pd.read_csv(PUBLISHED, dtype=str, keep_default_na=False)


@cache
def _rows(paper: str, table: str) -> list[dict[str, str]]:
    frame = published_table()
    chosen = frame[(frame["paper"] == paper) & (frame["table"] == table)]
    return [{str(k): v for k, v in row.items()} for row in chosen.to_dict("records")]


def published(paper: str, table: str, **wanted: object) -> Quantity:
    """The figure whose columns in published.csv have the wanted values, with its note."""
    for row in _rows(paper, table):
        if all(row[column] == str(value) for column, value in wanted.items()):
            return Quantity((float(row["value"]),), note=row["note"])
    raise MissingError("the paper does not print it")


def is_suspect(figure: Quantity) -> bool:
    return any(word in figure.note.lower() for word in ("suspect", "mismatch"))
