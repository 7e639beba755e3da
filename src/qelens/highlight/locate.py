"""From what a user calls a model to its folder."""

from pathlib import Path

from qelens.errors import QelensError
from qelens.model.manifest import NAMED_MODELS, SHIPPED_MODEL


def locate_model(model: str | Path | None) -> Path:
    """A folder, a shipped model, a registry's version or alias, or else the default model."""
    if model is None:
        return SHIPPED_MODEL
    if Path(model).is_dir():
        return Path(model)
    if model in NAMED_MODELS:
        return NAMED_MODELS[str(model)]
    no_folder = f"There is no model folder at {model}."
    if isinstance(model, Path) or model.startswith((".", "/", "~")):
        raise QelensError(no_folder)
    # The registry builds on this package, and its needs come with an extra.
    from qelens.registry.versions import open_registry

    try:
        with open_registry() as registry:
            return registry.folder(registry.find(model))
    except QelensError as error:
        shipped = f"Besides the default, qelens ships {', '.join(NAMED_MODELS)}."
        raise QelensError(f"{no_folder} {shipped} {error}") from error
