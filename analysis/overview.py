"""What holds for any run: the machine, the failures and every row."""

import pandas as pd

from cpb.analysis.display import Html, render
from cpb.analysis.results import Results
from cpb.rows import SUMMARY_FIELDS


def machine(results: Results) -> Html:
    return render(
        "machine",
        origin=results.runs[-1].provenance,
        runs=results.runs,
        compiler=results.compiler,
        rows=len(results.rows),
        noisy=sum(row.noisy for row in results.rows),
    )


def every_row(results: Results) -> Html:
    frame = pd.DataFrame([row.summary() for row in results.rows], columns=SUMMARY_FIELDS)
    frame = frame.sort_values(["features", "call", "keying", "mode", "bytes", "cycles"])
    primitives = {name: rows.to_dict("records") for name, rows in frame.groupby("primitive")}
    return render("rows", primitives=primitives)
