"""The wheel works outside the checkout, and no stage imports a later one."""

import ast
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from support import ROOT

STAGES = [
    "catalogue",
    "building",
    "checking",
    "measuring",
    "modelling",
    "lab",
    "proving",
    "supercop",
    "papers",
    "analysis",
    "cli",
]


def test_bench_runs_from_the_wheel():
    unwanted = shutil.ignore_patterns(".*", "build", "runs", "report", "*.egg-info", "__pycache__")
    shutil.copytree(ROOT, "source", ignore=unwanted)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", "dist", "source"]
    subprocess.run(build, check=True, capture_output=True)
    shutil.rmtree("source")
    site = Path("my site").absolute()
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site]
    subprocess.run([*install, *Path("dist").glob("*.whl")], check=True, capture_output=True)

    def installed(*command):
        environment = {**os.environ, "PYTHONPATH": str(site)}
        return subprocess.run(command, env=environment, check=True, capture_output=True).stdout

    show = "from cpb import paths; print(paths.IMPLS, paths.PUBLISHED.stat())"
    assert installed(sys.executable, "-c", show).decode().startswith(str(site))
    options = ["--bytes", "64", "--patience", "0", "--format", "json"]
    rows = json.loads(installed(site / "bin" / "cpb", "bench", "brw128:ref", *options))
    assert [row["keying"] for row in rows] == ["keyed", "oneshot", "setup"]
    for source in (ROOT / "analysis").rglob("*.*"):
        assert source.suffix == ".pyc" or (site / "cpb" / source.relative_to(ROOT)).exists()


def test_no_stage_imports_a_later_one():
    for index, stage in enumerate(STAGES):
        folder = ROOT / stage if stage == "analysis" else ROOT / "harness" / stage
        trees = [ast.parse(path.read_text()) for path in folder.rglob("*.py")]
        nodes = [n for tree in trees for n in ast.walk(tree) if isinstance(n, ast.ImportFrom)]
        imported = {node.module.split(".")[1] for node in nodes if node.module.startswith("cpb.")}
        assert not imported & set(STAGES[index + 1 :])
