"""The pipeline's settings: `params.yaml`, with one profile's overrides applied."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError
from ruamel.yaml import YAML

from qelens.errors import QelensError
from qelens.model.manifest import Strict
from qelens.model.recipe import Recipe


class DataSettings(Strict):
    corpus: Literal["mlqe-pe", "smoke"]
    mirror: str | None = None


class MethodSettings(Strict):
    """How the benchmark runs one attributor."""

    layers: list[int] | None = None  # to choose from on dev; None tries all
    steps: int | None = None
    dev_rows: int | None = Field(default=None, ge=1)  # None takes every row with errors
    test_rows: int | None = Field(default=None, ge=1)


class ReleaseSettings(Strict):
    pairs: list[str]
    teacher: Recipe
    mixture_rows: int | None = None
    label_rows: dict[str, int] = Field(default_factory=dict)
    sharpness: float = Field(gt=0)
    synthetic_rows: int = Field(ge=1)
    student: Recipe
    calibration_rows: int | None = None
    behaviour_rows: int = Field(ge=2)


class RegistrySettings(Strict):
    name: str = Field(pattern="^[a-z0-9][a-z0-9-]*$")  # also names a bento and an image
    pearson_margin: float = Field(ge=0)


class Settings(Strict):
    profile: str
    pairs: list[str]
    methods: list[str]
    data: DataSettings
    training: Recipe
    attribution: dict[str, MethodSettings]
    release: ReleaseSettings
    registry: RegistrySettings

    def for_method(self, method: str) -> MethodSettings:
        return self.attribution.get(method, MethodSettings())


def load_settings(path: Path, profile: str | None = None) -> Settings:
    """`profile` replaces the one that the file names."""
    params = YAML(typ="safe").load(path)
    profiles = params.pop("profiles")
    name = profile or params["profile"]
    if name not in profiles:
        raise QelensError(f"{path} has no profile {name!r}. It has {', '.join(profiles)}.")
    try:
        return Settings.model_validate(overridden(params, profiles[name]) | {"profile": name})
    except ValidationError as error:
        raise QelensError(f"{path}, profile {name}: {error}") from error


def overridden(base: dict[str, Any], overrides: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: overridden(base[key], value)
        if isinstance(value, dict) and isinstance(base.get(key), dict)
        else value
        for key, value in overrides.items()
    }
