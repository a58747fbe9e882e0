"""Runs the notebooks on stored runs, and joins their prose and outputs into one page."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from markdown_it import MarkdownIt
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from cpb.analysis.display import Html, render
from cpb.analysis.results import RUNS_VARIABLE, by_machine
from cpb.errors import UsageError
from cpb.papers.index import PAPERS
from cpb.paths import cache_folder, write_atomically
from cpb.progress import Progress, silent
from cpb.runs import Run

NOTEBOOKS = Path(__file__).parent / "notebooks"
_ORDER = ("machine", *PAPERS, "rows")
_CELL_SECONDS = 600


def _execute(runs: Sequence[Run]) -> nbformat.NotebookNode:
    """The notebooks run as one, since starting a kernel takes longer than any of them."""
    parts = [nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4) for name in _ORDER]
    notebook: nbformat.NotebookNode = parts[0]
    notebook.cells = [cell for part in parts for cell in part.cells]
    environment = {
        **os.environ,
        RUNS_VARIABLE: json.dumps([str(run.path.absolute()) for run in runs]),
        "IPYTHONDIR": str(cache_folder("ipython")),
        "MPLCONFIGDIR": str(cache_folder("matplotlib")),
    }
    # With no folders to search, the kernel is this very Python, whatever the user has installed.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook, km=kernel, timeout=_CELL_SECONDS, extra_arguments=["--log-level=ERROR"]
    )
    try:
        client.execute(env=environment, cleanup_kc=True)
    except CellExecutionError as error:
        raise UsageError(f"a notebook fails on these runs: {error.ename}: {error.evalue}") from None
    return notebook


def _fragments(notebook: nbformat.NotebookNode) -> Iterator[str]:
    markdown = MarkdownIt()
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            yield markdown.render(cell.source)
        for output in cell.get("outputs", ()):
            yield output.get("data", {}).get("text/html", "")


def write_report(runs: Sequence[Run], folder: Path, progress: Progress = silent) -> Path:
    """Each machine has a part of its own, so no table mixes CPUs or units."""
    folder.mkdir(parents=True, exist_ok=True)
    machines = by_machine(runs)
    contents: list[tuple[str, Html]] = []

    def anchored(heading: re.Match[str]) -> str:
        contents.append((f"part-{len(contents)}", Html(heading[1])))
        return f'<h2 id="{contents[-1][0]}">{heading[1]}</h2>'

    parts = []
    for done, machine in enumerate(machines):
        progress("Running the notebooks", done, len(machines))
        first = len(contents)
        body = re.sub("<h2>(.*?)</h2>", anchored, "\n".join(_fragments(_execute(machine))))
        parts.append((machine[-1].provenance.get("cpu"), contents[first:], Html(body)))
    page = folder / "index.html"
    write_atomically(page, render("page", parts=parts).text)
    return page
