"""What a model folder says about itself, in `manifest.json`. Importing this needs no torch."""

import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from qelens.errors import QelensError

FORMAT_VERSION = 6
MANIFEST_FILE = "manifest.json"
WEIGHTS_FILE = "weights.safetensors"
ENCODER_FOLDER = "encoder"
SHIPPED_MODEL = Path(__file__).parent.parent / "shipped"
NAMED_MODELS = {
    name: SHIPPED_MODEL.with_name(f"shipped_{name}") for name in ("fast", "strict", "ensemble")
}
XLM_R_COSINE = 0.85  # the usual one between a subword and its best match, at the matcher
MIDDLE_SCORE = 65.0

Objective = Literal["da", "hter", "tags", "teacher", "student"]


class Strict(BaseModel):
    """Settings in which a misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class EncoderName(Strict):
    name: str  # a Hugging Face repository or a folder
    revision: str | None = None


class Architecture(Strict):
    blocks: int | None = Field(default=None, ge=1)  # None keeps all of the encoder's
    frozen_blocks: int = Field(default=0, ge=0)
    adapter_rank: int = Field(default=0, ge=0)  # 0 trains the blocks' own weights
    separate_blocks: int = Field(default=0, ge=0)  # that read each side alone, below a matcher
    usual_cosine: float = Field(default=XLM_R_COSINE, lt=1)
    word_matcher_rank: int = Field(default=0, ge=0)  # 0 has none
    word_head: bool = False


class Calibration(Strict):
    """risk = sigmoid(signal × word signal + hter × the segment's HTER + bias)"""

    signal: float = 1.0
    hter: float = 4.0
    bias: float = -3.0


class Thresholds(Strict):
    minor: float = Field(default=0.5, ge=0, le=1)
    major: float = Field(default=0.75, ge=0, le=1)  # in a sentence with the middle score
    major_slope: float = Field(default=0.0, ge=0)  # added for each point above that
    min_score: float | None = Field(default=None, ge=0, le=100)  # from `qelens calibrate`

    def major_at(self, score: float) -> float:
        """One risky word in a sentence that scores well is often a false alarm."""
        return self.major + self.major_slope * (score - MIDDLE_SCORE)


class AttributorSettings(Strict):
    # Layers ("10") or heads ("10.3") whose scores are averaged. None takes the method's default.
    views: list[str] | None = None
    steps: int | None = Field(default=None, ge=1)  # of integration, optimisation or sampling
    seed: int = 0
    source_calibration: Calibration = Calibration()
    target_calibration: Calibration = Calibration()


class Manifest(Strict):
    format_version: int = FORMAT_VERSION
    # An ensemble has no weights, but these folders, relative to its own. They share the subwords
    # of the first, whose encoder and architecture it names.
    members: list[str] = []
    encoder: EncoderName
    architecture: Architecture
    objective: Objective
    supervision: str  # what it learned from
    pairs: list[str]
    attributor: str
    attributors: dict[str, AttributorSettings] = {}
    thresholds: Thresholds = Thresholds()
    data_digests: dict[str, str] = {}
    dev_metrics: dict[str, float] = {}

    @classmethod
    def read(cls, folder: Path) -> Manifest:
        path = folder / MANIFEST_FILE
        if not path.is_file():
            raise QelensError(f"{folder} is not a model folder: it has no {MANIFEST_FILE}.")
        try:
            fields = json.loads(path.read_bytes())
            if fields["format_version"] > FORMAT_VERSION:
                raise QelensError(f"{folder} was saved by a newer qelens. Upgrade to open it.")
            return cls.model_validate(fields)
        except (ValueError, ValidationError, KeyError, TypeError) as error:
            raise QelensError(f"{path} is damaged: {error}") from error

    def weight_folders(self, folder: Path) -> list[Path]:
        return [folder / member for member in self.members] or [folder]

    def write(self, folder: Path) -> None:
        current = self.model_copy(update={"format_version": FORMAT_VERSION})
        (folder / MANIFEST_FILE).write_text(
            current.model_dump_json(indent=2) + "\n", encoding="utf-8"
        )
