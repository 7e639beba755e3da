"""The pipeline's settings: `params.yaml`, with one profile's overrides applied."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError, model_validator
from ruamel.yaml import YAML

from qelens.attribution import method_names
from qelens.corpus.mlqe_pe import PAIRS
from qelens.errors import QelensError, reading
from qelens.model.manifest import EncoderName, Strict
from qelens.model.recipe import Recipe


class DataSettings(Strict):
    corpus: Literal["mlqe-pe", "smoke"]
    mirror: str | None = None


class MethodSettings(Strict):
    """How the benchmark runs one attributor."""

    layers: list[int] | None = None  # to choose from on dev; None tries all
    steps: int | None = Field(default=None, ge=1)
    dev_steps: int | None = Field(default=None, ge=1)  # fewer, to choose the layer with
    dev_rows: int | None = Field(default=None, ge=1)  # None takes every row with errors
    test_rows: int | None = Field(default=None, ge=1)
    protocol_rows: int | None = Field(default=None, ge=1)  # on test, until each protocol has these


class ToySettings(Strict):
    corpus: tuple[Path, Path] | None = None  # sources and translations, a sentence a line
    rows: dict[str, int]  # of each split
    rate: float = Field(gt=0, le=1)
    training: Recipe


class Example(Strict):
    pair: str
    source: str
    translation: str


class PaperSettings(Strict):
    profile: str
    pairs: list[str]
    methods: list[str]
    da_methods: list[str]
    eval4nlp_methods: list[str]
    student: Path
    outside_scores: Path
    layer_rows: int | None = Field(ge=4)
    faithfulness_rows: int | None = Field(ge=1)
    frequencies: dict[str, Path]
    toy: ToySettings
    example: Example


class OwnSettings(Strict):
    table: Path
    worst_score: float
    best_score: float
    dev_share: float = Field(gt=0, lt=1)
    reading: dict[str, Any]  # fields of ReadOptions


class ReleaseSettings(Strict):
    pairs: list[str]
    aligner: EncoderName
    aligner_layer: int = Field(ge=1)
    mixture_rows: int | None = None
    sharpness: float = Field(gt=0)
    synthetic_rows: dict[str, int]  # for the teacher and the student
    post_edit_weight: dict[str, float]  # likewise
    negated_rows: int = Field(default=0, ge=0)
    worsened_rows: int = Field(default=0, ge=0)
    real_copies: int = Field(ge=1)
    teacher: Recipe
    attention_signal: bool
    student_rows: dict[str, int] = Field(default_factory=dict)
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
    sampling: bool
    paper: PaperSettings
    own: OwnSettings
    release: ReleaseSettings
    registry: RegistrySettings

    @model_validator(mode="after")
    def _check_names(self) -> Settings:
        """A misspelt key would otherwise do nothing."""
        pairs = [*PAIRS, *self.release.pairs, *self.paper.pairs]
        methods = self.methods + self.paper.methods + self.paper.da_methods  # plug-ins among them
        for where, given, known in (
            ("attribution", self.attribution, method_names() + methods),
            ("release.student_rows", self.release.student_rows, pairs),
            ("paper.frequencies", self.paper.frequencies, "-".join(pairs).split("-")),
        ):
            if unknown := sorted(given.keys() - known):
                raise ValueError(f"{where}: {unknown[0]} is not among {sorted(set(known))}")
        return self

    def for_method(self, method: str) -> MethodSettings:
        settings = self.attribution.get(method, MethodSettings())
        return settings if self.sampling else MethodSettings(steps=settings.steps)

    def sample_size(self, rows: int | None) -> int | None:
        return rows if self.sampling else None


def load_settings(path: Path, profile: str | None = None) -> Settings:
    """`profile` replaces the one that the file names."""
    with reading(path):
        params = YAML(typ="safe").load(path)
    if not isinstance(params, dict) or not isinstance(params.get("profiles"), dict):
        raise QelensError(f"{path} has no `profiles`. Start from the checkout's params.yaml.")
    profiles = params.pop("profiles")
    name = profile or params.get("profile")
    if name not in profiles:
        raise QelensError(f"{path} has no profile {name!r}. It has {', '.join(profiles)}.")
    try:
        return Settings.model_validate(overridden(params, profiles[name] or {}) | {"profile": name})
    except ValidationError as error:
        raise QelensError(f"{path}, profile {name}: {error}") from error


def overridden(base: dict[str, Any], overrides: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: overridden(base[key], value)
        if isinstance(value, dict) and isinstance(base.get(key), dict)
        else value
        for key, value in overrides.items()
    }
