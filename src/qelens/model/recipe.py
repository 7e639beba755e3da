"""Settings for one training run."""

from pydantic import Field

from qelens.model.manifest import XLM_R_COSINE, EncoderName, Strict


class Recipe(Strict):
    encoder: EncoderName
    blocks: int | None = Field(default=None, ge=1)
    frozen_blocks: int = Field(default=0, ge=0)
    separate_blocks: int = Field(default=0, ge=0)
    usual_cosine: float = Field(default=XLM_R_COSINE, lt=1)
    word_matcher_rank: int = Field(default=0, ge=0)  # for a teacher or a student
    adapter_rank: int = Field(default=0, ge=0)
    epochs: int = Field(ge=1)
    batch_size: int = Field(ge=1)
    learning_rate: float = Field(gt=0)
    tags_learning_rate: float | None = Field(default=None, gt=0)  # the supervised baseline's own
    word_weight: float = Field(default=4.0, ge=0)  # of a word head's loss, against the sentence's
    # Of each pair, with random words removed and the same score; for DA and HTER models.
    partial_copies: int = Field(default=0, ge=0)
    warmup: float = Field(default=0.1, ge=0, lt=1)  # share of all steps
    # Of the starting weights in the result. Going part of the way back keeps what a model knew.
    start_share: float = Field(default=0, ge=0, lt=1)
    rows: int | None = Field(default=None, ge=1)  # a seeded sample of each pair's train split
    dev_rows: int | None = Field(default=None, ge=2)  # the same, for choosing the checkpoint
    seed: int = Field(default=0, ge=0)
