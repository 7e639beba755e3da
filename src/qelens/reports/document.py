"""A report as a list of sections, rendered as Markdown and as one self-contained HTML page."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd
from jinja2 import Environment, PackageLoader, select_autoescape


@dataclass(frozen=True)
class ShadedLine:
    """A sentence whose words have a strength from 0 to 1, and a gold tag."""

    label: str
    words: list[tuple[str, float, bool]]


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    table: pd.DataFrame | None = None
    # Only the HTML page has these.
    figures: list[str] = field(default_factory=list)  # data URIs
    examples: list[tuple[str, list[ShadedLine]]] = field(default_factory=list)


def render(title: str, sections: Sequence[Section]) -> dict[str, str]:
    """The files `summary.md` and `index.html`."""
    environment = Environment(
        loader=PackageLoader("qelens.reports"),
        autoescape=select_autoescape(["html"]),
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["cell"] = _cell
    return {
        name: environment.get_template(template).render(title=title, sections=sections)
        for name, template in (("summary.md", "document.md"), ("index.html", "document.html"))
    }


def _cell(value: object) -> str:
    if pd.isna(value):
        return "–"
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) <= 1 else f"{value:.1f}"
    return str(value)
