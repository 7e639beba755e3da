# The pipeline's settings. A profile, at the end, overrides any of those above it.
# Try a change with `dvc exp run -S attribution.lime.steps=500`.
profile: default

# DVC fans out over these two lists, so profiles cannot override them.
pairs: [ro-en]
methods:
  - integrated_gradients
  - information_bottleneck
  - attention
  - lime
  - gradient_x_hidden
  - attention_x_gradient
  - similarity

data:
  corpus: mlqe-pe
  mirror: null  # a folder or URL to use in place of GitHub; QELENS_DATA_MIRROR overrides it

training:
  encoder: &encoder
    name: FacebookAI/xlm-roberta-base
    revision: e73636d4f797dec63c3081bb6ed5c7b0bb3f2089
  frozen_blocks: 3
  adapter_rank: 16  # 0 trains the blocks' own weights
  epochs: 2
  batch_size: 16
  learning_rate: 0.0005
  tags_learning_rate: 0.0015  # for the supervised baseline
  word_weight: 40  # of its word loss, against the sentence loss
  rows: null  # a seeded sample of the train split; null takes all
  dev_rows: 500  # the same, for choosing the best epoch
  seed: 0

# layers: those to choose from on dev; null tries all.
# dev_rows, test_rows: a seeded sample of the rows with errors; null takes all.
attribution:
  integrated_gradients: {layers: null, steps: 8, dev_rows: 64, test_rows: null}
  information_bottleneck: {layers: [7, 9, 10, 11], steps: 50, dev_rows: 32, test_rows: 100}
  attention: {layers: null, dev_rows: 400, test_rows: null}
  lime: {steps: 200, dev_rows: 8, test_rows: 50}
  gradient_x_hidden: {layers: null, dev_rows: 400, test_rows: null}
  attention_x_gradient: {layers: null, dev_rows: 400, test_rows: null}
  similarity: {layers: null, dev_rows: 400, test_rows: null}

# The shipped model's stages, in release/dvc.yaml. Row counts are for each pair.
release:
  pairs: [ro-en, et-en, ne-en, si-en, ru-en, en-de, en-zh]
  teacher: &teacher
    encoder: *encoder
    frozen_blocks: 3
    adapter_rank: 32
    epochs: 1
    batch_size: 16
    learning_rate: 0.0004
    warmup: 0.05
    dev_rows: 300
  mixture_rows: 250  # dev rows with errors, to weight the signals on
  # Train rows that each of the two rounds labels. A pair that is not named gives it half of its own.
  label_rows: {si-en: 1500, ru-en: 2000, en-de: 2000, en-zh: 2000}
  sharpness: 1.5  # of the soft labels, against the dev fit's own
  synthetic_rows: 400  # post-edits that each round makes synthetic cases from
  student:
    <<: *teacher
    blocks: null
    learning_rate: 0.0007
    word_weight: 10
    dev_rows: 50
    seed: 1
  calibration_rows: 600
  behaviour_rows: 60

# QELENS_REGISTRY names the registry's folder or server; by default it is ./registry.
registry:
  name: qelens  # each pair's winner is registered as NAME-PAIR
  pearson_margin: 0.01  # how far below the champion's dev Pearson a new champion's may be

profiles:
  default:
    data: {}
    training: {}
    attribution: {}
  release:  # what release/dvc.yaml runs with
    data: {}
  smoke:
    data: {corpus: smoke}
    registry: {name: qelens-smoke}
    training: &tiny
      encoder: {name: tiny, revision: null}
      frozen_blocks: 0
      adapter_rank: 0
      epochs: 6
      learning_rate: 0.003
      tags_learning_rate: null
      word_weight: 4
    attribution:
      information_bottleneck: {layers: null, dev_rows: 20, test_rows: 20}
      lime: {steps: 60, dev_rows: 10, test_rows: 20}
    release: {pairs: [ro-en, et-en], teacher: *tiny, student: *tiny, synthetic_rows: 40}
