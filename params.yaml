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

training: &training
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
  partial_copies: 0  # of each row, with random words removed; see docs/claims.md
  rows: null  # a seeded sample of the train split; null takes all
  dev_rows: 500  # the same, for choosing the best epoch
  seed: 0

# layers: those to choose from on dev; null tries all.
# dev_rows, test_rows: a seeded sample of the rows with errors; null takes all.
# protocol_rows: ends the test sample once each protocol has so many.
attribution:
  integrated_gradients: {layers: null, steps: 8, dev_rows: 64, test_rows: null}
  information_bottleneck: {layers: [7, 9, 10, 11], steps: 50, dev_rows: 32, test_rows: 100}
  attention: {layers: null, dev_rows: 400, test_rows: null}
  lime: {steps: 200, dev_rows: 8, test_rows: 50}
  lime_local: {dev_rows: 8, test_rows: 50}
  gradient_x_hidden: {layers: null, dev_rows: 400, test_rows: null}
  attention_x_gradient: {layers: null, dev_rows: 400, test_rows: null}
  similarity: {layers: null, dev_rows: 400, test_rows: null}
  integrated_gradients_mean: &variant {layers: [9, 10, 11], steps: 8, dev_rows: 64, protocol_rows: 200}
  integrated_gradients_blank: *variant
sampling: true  # false lifts every sample and tries every layer, here and under `paper`

# The paper's study, in paper/dvc.yaml.
paper:
  profile: paper
  pairs: [ro-en, et-en, ne-en]
  methods: [integrated_gradients, information_bottleneck, attention, lime, attention_x_gradient]
  # These run on the DA models alone.
  da_methods: [integrated_gradients_mean, integrated_gradients_blank, gradient_x_hidden, similarity]
  eval4nlp_methods: [integrated_gradients, attention, attention_x_gradient, similarity]
  student: src/qelens/shipped
  outside_scores: paper/outside
  layer_rows: 128  # test rows to attribute at every layer, for Figures 2, 3 and 5
  faithfulness_rows: 60
  frequencies: {}  # a corpus or a list of counts for each language; by default, the train split
  toy:
    corpus: null  # [sources.txt, translations.txt]; by default, the pairs' sources and post-edits
    rows: {train: 10000, dev: 500, test: 1000}
    rate: 0.1
    training:
      <<: *training
      epochs: 1
      learning_rate: 0.001
  example:  # Figure 4
    pair: ro-en
    source: Pisica vecinului doarme pe acoperiș de azi-dimineață.
    translation: The neighbour's dog has been sleeping on the roof since this evening.

# Your own table, in own/dvc.yaml.
own:
  table: own/table.csv
  worst_score: 0
  best_score: 100
  dev_share: 0.1
  reading: {}  # options of `qelens calibrate`, such as {score_column: rating}

# The shipped model's stages, in release/dvc.yaml. Row counts are for each pair.
release:
  pairs: [ro-en, et-en, ne-en, si-en, ru-en, en-de, en-zh]
  aligner:
    name: sentence-transformers/LaBSE
    revision: 836121a0533e5664b21c7aacc5d22951f2b8b25b
  aligner_layer: 8
  mixture_rows: 350  # dev rows with errors, to weight the signals on
  sharpness: 1.5  # of the soft labels, against the dev fit's own
  synthetic_rows: {teacher: 350, student: 450}  # post-edits to make synthetic cases from
  negated_rows: 0  # more post-edits, chosen for having a negation that can be lost
  worsened_rows: 0  # poor translations, to add a negation to or drop one from
  # Of a whole post-edit's scores. They are assumed, and pull a like translation's score up.
  post_edit_weight: {teacher: 1, student: 0.25}
  teacher: &teacher
    encoder: *encoder
    blocks: 9
    frozen_blocks: 4
    separate_blocks: 7  # these read each side alone
    adapter_rank: 32
    epochs: 1
    batch_size: 16
    learning_rate: 0.0009
    word_weight: 10
    warmup: 0.04
    rows: null
    dev_rows: 200
  real_copies: 1  # of each train row; more lower the synthetic share
  attention_signal: true  # from the teacher, beside its word head; it needs gradients
  # Train rows for the second round. A pair that is not named gives it all of its own.
  student_rows: {si-en: 2500, ru-en: 3500, en-de: 3000, en-zh: 3000}
  student:
    <<: *teacher
    batch_size: 24
    learning_rate: 0.0006
    word_weight: 6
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
    paper: {}
    training: {}
    attribution: {}
  release:  # what release/dvc.yaml runs with
    data: {}
  refine:  # the third round of release/dvc.yaml, in which the student goes on from itself
    data: {}
    release:
      attention_signal: false
      synthetic_rows: {student: 1000}
      student_rows:
        {ro-en: 2500, et-en: 3000, ne-en: 2500, si-en: 1000, ru-en: 1500, en-de: 1200, en-zh: 1200}
      student:
        word_matcher_rank: 256
        learning_rate: 0.0005
        start_share: 0.5
        seed: 6
  negation:  # the fourth round
    data: {}
    release:
      attention_signal: false
      synthetic_rows: {student: 170}
      negated_rows: 350
      worsened_rows: 1100
      student_rows:
        {ro-en: 1800, et-en: 2200, ne-en: 1800, si-en: 700, ru-en: 1300, en-de: 700, en-zh: 700}
      student:
        word_matcher_rank: 256
        learning_rate: 0.0004
        start_share: 0.7
        seed: 12
  fast:  # this and the next two are what release/named/dvc.yaml runs with
    data: {}
    release:
      pairs: &covered [ro-en, et-en, ru-en, en-de, en-zh]  # the encoders lack Nepali and Sinhala
      aligner: &narrow
        name: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
        revision: e8f8c211226b894fcb81acc59f3b34ba3efd5f42
      aligner_layer: 9
      attention_signal: false
      synthetic_rows: {student: 750}
      student_rows: {ru-en: 5000, en-de: 4000, en-zh: 4000}
      student:
        encoder: *narrow
        blocks: 9
        frozen_blocks: 5
        separate_blocks: 8
        usual_cosine: 0.62
        word_matcher_rank: 192
        epochs: 2
        learning_rate: 0.0012
  strict:
    data: {}
    release:
      pairs: *covered
      aligner: *narrow
      aligner_layer: 9
      synthetic_rows: {student: 900}
      real_copies: 2
      student:
        encoder:
          name: sentence-transformers/paraphrase-multilingual-mpnet-base-v2
          revision: 4328cf26390c98c5e3c738b4460a05b95f4911f5
        blocks: 10
        frozen_blocks: 7
        separate_blocks: 9
        usual_cosine: 0.82
        word_matcher_rank: 256
        learning_rate: 0.0009
  ensemble:  # the default model and strict, as they are shipped
    data: {}
  paper:
    data: {}
    paper: {}
    training: {}
    attribution: &paper_attribution
      integrated_gradients: {steps: 32, dev_steps: 8}
      information_bottleneck: {test_rows: null, protocol_rows: 200}
      attention: &fewer_dev_rows {dev_rows: 200}
      gradient_x_hidden: *fewer_dev_rows
      attention_x_gradient: *fewer_dev_rows
      similarity: *fewer_dev_rows
      lime: {steps: 128, test_rows: null, protocol_rows: 200}
  partial:  # sentence models that have seen inputs like LIME's
    data: {}
    paper: {}
    registry: {name: qelens-partial}
    training: {partial_copies: 1}
    attribution:
      <<: *paper_attribution
      information_bottleneck: {test_rows: null, protocol_rows: 400}
      lime: {steps: 128, test_rows: null, protocol_rows: 400}
  local:  # for the methods that perturb a pair; see docs/claims.md
    data: {}
    paper: {}
    training: {}
    registry: {name: qelens-local}
    attribution:
      information_bottleneck: {layers: [10, 11], test_rows: null, protocol_rows: 400}
      lime_local: {test_rows: null, protocol_rows: 200}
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
      integrated_gradients_mean: {layers: null}
      integrated_gradients_blank: {layers: null}
      lime: {steps: 60, dev_rows: 10, test_rows: 20}
    paper:
      toy: {rows: {train: 480, dev: 60, test: 60}, training: *tiny}
    release:
      pairs: [ro-en, et-en]
      aligner: {name: tiny, revision: null}
      aligner_layer: 1
      synthetic_rows: {teacher: 40, student: 40}
      teacher: &tiny_teacher {<<: *tiny, blocks: null, separate_blocks: 1}
      student: {<<: *tiny_teacher, word_matcher_rank: 16}
