"""`qelens explain`: one pair's attributions over subwords and layers."""

from pathlib import Path
from typing import Annotated

import typer

from qelens.cli import scoring
from qelens.errors import QelensError


def explain(
    source: Annotated[str, typer.Option(help="A sentence.")],
    translation: Annotated[str, typer.Option(help="Its translation.")],
    out: Annotated[
        Path, typer.Option("--out", "--output", "-o", help="An .html page, or a .json file.")
    ] = Path("explanation.html"),
    model: scoring.Model = None,
    method: Annotated[
        str | None,
        typer.Option(help="integrated_gradients_blank by default; word_head for an ensemble."),
    ] = None,
) -> None:
    """Draw each subword's attribution at each layer."""
    from qelens.atomic import atomic_output
    from qelens.highlight.highlighter import refusal
    from qelens.highlight.locate import locate_model
    from qelens.model.model import Model
    from qelens.records import Segment
    from qelens.reports.heatmap import Heatmap

    if (ending := out.suffix.lower()) not in (".html", ".json"):
        raise QelensError(f"{out} must end in .html or .json.")
    if reason := refusal(Segment(source, translation)):
        raise QelensError(reason)
    loaded = Model.load(locate_model(model))
    # From the paper's baseline of zero, the integral converges only at the top layers.
    method = method or ("word_head" if loaded.partners else "integrated_gradients_blank")
    heatmap = Heatmap.of(loaded, source, translation, method)
    with atomic_output(out) as draft:
        draft.write_text(
            heatmap.page() if ending == ".html" else heatmap.model_dump_json(), "utf-8"
        )
    scoring.tell(f"Wrote {out}")
