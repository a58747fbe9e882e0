"""The report, from the reference run and from doctored copies of it."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from support import ROOT, run

from cpb.analysis.brw.claims import CLAIMS
from cpb.analysis.brw.figures import Measured, Printed
from cpb.analysis.claims import Range, examine
from cpb.analysis.published import published_table
from cpb.analysis.report import NOTEBOOKS
from cpb.analysis.results import Results
from cpb.catalogue.patterns import Catalogue
from cpb.estimates import Estimate
from cpb.papers.index import reproduction_plan
from cpb.paths import REFERENCE_RUNS
from cpb.runs import read_run

REFERENCE = sorted(REFERENCE_RUNS.glob("*.jsonl.gz"))[0]


def test_the_reference_run_gives_a_whole_self_contained_page():
    run("report", REFERENCE)
    page = Path("report/index.html").read_text()
    assert re.findall("ot measured in these runs|no run has[^<]*", page) == []
    assert not re.search(r'(src|href)="(?!data:|#)', page)
    assert page.count("<img") >= 2
    shown = set(re.findall(r'class="number published[^>]*>†?([\d.]+)<', page))
    chosen = "paper == 'brw' or cpu == 'Skylake' or (paper == 'adiantum' and table == '1')"
    figures = published_table().query(chosen)["value"]
    assert {f"{float(value):.10g}" for value in figures} <= shown
    assert ">†72.036<" in page


def test_a_small_run_is_reported_with_gaps_marked_and_names_as_text():
    text = (ROOT / "tests" / "formats" / "version-1.jsonl").read_text()
    Path("run").write_text(text.replace('"ref"', '"<script>x</script>"'))
    run("report", "run", "--out", "a folder")
    page = Path("a folder/index.html").read_text()
    assert "&lt;script&gt;x" in page
    assert "<script" not in page
    assert "not measured in these runs" in page
    assert 'class="verdict holds"' not in page


def test_reproduce_plans_nothing_that_the_reference_run_lacks():
    stored = read_run(REFERENCE)
    have = {(row.primitive, row.call, row.mode, row.bytes, row.cflags) for row in stored.rows}
    for group in reproduction_plan([], Catalogue(), full=False).groups:
        for cell in group:
            assert (
                cell.primitive.name,
                cell.call,
                cell.mode,
                cell.bytes,
                cell.build.cflags,
            ) in have


def test_a_verdict_follows_the_data():
    stored = read_run(REFERENCE)
    (claim,) = (each for each in CLAIMS if "half the time" in each.text)

    def finding(change):
        rows = [change(row) if row.primitive == "brw128" else row for row in stored.rows]
        return examine(claim, Measured(Results([replace(stored, rows=rows)])), Printed())

    def scaled(factor):
        return lambda row: replace(row, processes=[factor * x for x in row.processes])

    plain = finding(scaled(1))
    assert plain.published == pytest.approx(0.51 / 0.94)
    assert finding(scaled(0.5 / plain.measured.value)).outcome == "holds"
    assert finding(scaled(0.9 / plain.measured.value)).outcome == "fails"
    assert finding(lambda row: replace(row, noisy=True)).outcome == "cannot tell"
    assert finding(lambda row: replace(row, unit="ticks")).outcome == "cannot tell"
    assert Range(0.4, 0.6).judge(Estimate(0.59, 0.58, 0.61)) == "cannot tell"


def test_a_slow_quiet_row_does_not_pass_for_the_best_when_the_fast_ones_are_noisy():
    stored = read_run(REFERENCE)
    rows = [replace(row, noisy=row.impl != "ref") for row in stored.rows]
    best = Results([replace(stored, rows=rows)]).fastest("brwhorner128:ours", 16384)
    assert best.noisy
    assert best.impl != "ref"


def test_notebooks_are_kept_without_outputs():
    notebooks = [json.loads(path.read_text()) for path in NOTEBOOKS.glob("*.ipynb")]
    assert notebooks
    assert not [cell for each in notebooks for cell in each["cells"] if cell.get("outputs")]
