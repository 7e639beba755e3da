"""A report as a list of sections, rendered as Markdown, LaTeX and one self-contained HTML page."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from qelens.reports.heatmap import Heatmap
from qelens.reports.templating import templates

_LONGEST_UNWRAPPED = 75
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "×": r"$\times$", "−": "$-$", "–": "--"}
)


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
    figures: list[bytes] = field(default_factory=list)  # PNG
    # With a name, the first figure is also a file, which the Markdown shows.
    figure_file: str | None = None
    # Only the HTML page has these.
    examples: list[tuple[str, list[ShadedLine]]] = field(default_factory=list)
    heatmap: Heatmap | None = None


def write_report(title: str, sections: Sequence[Section], folder: Path) -> None:
    """Write `summary.md`, `index.html`, `tables.tex` and any named figures."""
    environment = templates()
    environment.filters |= {
        "cell": _cell,
        "is_long": _is_long,
        "latex": _latex,
        "latex_columns": _latex_columns,
        "unnumbered": _unnumbered,
        "base64": _base64,
    }
    for name in ("summary.md", "index.html", "tables.tex"):
        template = environment.get_template(f"document{Path(name).suffix}")
        (folder / name).write_text(template.render(title=title, sections=sections), "utf-8")
    for section in sections:
        if section.figure_file:
            (folder / section.figure_file).write_bytes(section.figures[0])


def _base64(image: bytes) -> str:
    return base64.b64encode(image).decode()


def _latex(text: str) -> str:
    return text.translate(_LATEX)


def _latex_columns(table: pd.DataFrame) -> str:
    return "".join("p{6cm}" if wraps else "l" for wraps in table.map(_is_long).any())


def _is_long(value: object) -> bool:
    """Long text wraps, as its table would otherwise run off the page."""
    return len(_cell(value)) > _LONGEST_UNWRAPPED


def _unnumbered(title: str) -> str:
    """LaTeX numbers tables itself."""
    text = re.sub(r"^Table \d+: ", "", title)
    return text[:1].upper() + text[1:]


def _cell(value: object) -> str:
    if pd.isna(value):
        return "–"
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) < 10 else f"{value:.1f}"
    return str(value)
