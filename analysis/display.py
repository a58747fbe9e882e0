"""HTML for notebooks and the report. It all passes through templates that escape their text."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from cpb.rows import format_figure


@dataclass(frozen=True)
class Html:
    text: str

    def _repr_html_(self) -> str:
        return self.text

    def __html__(self) -> str:
        return self.text


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["figure"] = format_figure
    return environment


def render(template: str, **values: object) -> Html:
    return Html(_templates().get_template(f"{template}.html").render(**values))


def not_measured(what: str) -> Html:
    return render("missing", what=what)
