"""From what a user calls a model to its folder."""

from pathlib import Path

from qelens.errors import QelensError
from qelens.model.manifest import SHIPPED_MODEL


def locate_model(model: str | Path | None) -> Path:
    if model is None:
        return SHIPPED_MODEL
    if Path(model).is_dir():
        return Path(model)
    raise QelensError(f"There is no model folder at {model}.")
