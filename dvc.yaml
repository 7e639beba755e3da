# fetch → validate → train → attribute dev → select → attribute test → benchmark → report
vars:
  - code: src/qelens

stages:
  fetch:
    cmd: qelens stage fetch --out runs/${profile}/data
    deps:
      - ${code}/corpus
      - ${code}/stages/fetch.py
    params:
      - data
      - profiles.${profile}.data
    outs:
      - runs/${profile}/data

  validate:
    cmd: qelens stage validate --data runs/${profile}/data --out runs/${profile}/validation.json
    deps:
      - runs/${profile}/data
      - ${code}/corpus/validation.py
      - ${code}/stages/validate.py
    outs:
      - runs/${profile}/validation.json

  train:
    matrix:
      pair: ${pairs}
      objective: [da, hter, tags]
    cmd: >-
      qelens stage train --data runs/${profile}/data --pair ${item.pair}
      --objective ${item.objective} --checkpoints runs/checkpoints
      --out runs/${profile}/models/${item.pair}/${item.objective}
    deps:
      - runs/${profile}/data
      - runs/${profile}/validation.json
      - ${code}/text/words.py
      - ${code}/text/subwords.py
      - ${code}/model
      - ${code}/stages/train.py
    params:
      - training
      - profiles.${profile}.training
    outs:
      - runs/${profile}/models/${item.pair}/${item.objective}

  predict:
    matrix: &models
      pair: ${pairs}
      objective: [da, hter]
    cmd: >-
      qelens stage predict --data runs/${profile}/data --pair ${item.pair}
      --model runs/${profile}/models/${item.pair}/${item.objective}
      --out runs/${profile}/scores/${item.pair}/${item.objective}/sentences
    deps:
      - runs/${profile}/data
      - runs/${profile}/models/${item.pair}/${item.objective}
      - ${code}/stages/predict.py
    outs:
      - runs/${profile}/scores/${item.pair}/${item.objective}/sentences

  attribute_dev:
    matrix: &methods
      <<: *models
      method: ${methods}
    cmd: >-
      qelens stage attribute --data runs/${profile}/data --pair ${item.pair} --method ${item.method}
      --model runs/${profile}/models/${item.pair}/${item.objective}
      --out runs/${profile}/scores/${item.pair}/${item.objective}/${item.method}.dev.parquet
    deps:
      - runs/${profile}/data
      - runs/${profile}/models/${item.pair}/${item.objective}
      - ${code}/attribution
      - ${code}/stages/attribute.py
    params: &method_params
      - sampling
      - attribution.${item.method}
      - profiles.${profile}.attribution
    outs:
      - runs/${profile}/scores/${item.pair}/${item.objective}/${item.method}.dev.parquet

  select:
    matrix: *methods
    cmd: >-
      qelens stage select --data runs/${profile}/data
      --scores runs/${profile}/scores/${item.pair}/${item.objective}/${item.method}.dev.parquet
      --predictions runs/${profile}/scores/${item.pair}/${item.objective}/sentences
      --out runs/${profile}/choices/${item.pair}/${item.objective}/${item.method}.json
    deps:
      - runs/${profile}/data
      - runs/${profile}/scores/${item.pair}/${item.objective}/${item.method}.dev.parquet
      - runs/${profile}/scores/${item.pair}/${item.objective}/sentences
      - ${code}/evaluation/selection.py
      - ${code}/evaluation/metrics.py
    outs:
      - runs/${profile}/choices/${item.pair}/${item.objective}/${item.method}.json

  attribute_test:
    matrix: *methods
    cmd: >-
      qelens stage attribute --data runs/${profile}/data --pair ${item.pair} --method ${item.method}
      --model runs/${profile}/models/${item.pair}/${item.objective}
      --choice runs/${profile}/choices/${item.pair}/${item.objective}/${item.method}.json
      --out runs/${profile}/scores/${item.pair}/${item.objective}/${item.method}.test.parquet
    deps:
      - runs/${profile}/data
      - runs/${profile}/models/${item.pair}/${item.objective}
      - runs/${profile}/choices/${item.pair}/${item.objective}/${item.method}.json
      - ${code}/attribution
      - ${code}/stages/attribute.py
    params: *method_params
    outs:
      - runs/${profile}/scores/${item.pair}/${item.objective}/${item.method}.test.parquet

  baselines:
    foreach: ${pairs}
    do:
      cmd: >-
        qelens stage baselines --data runs/${profile}/data --pair ${item}
        --model runs/${profile}/models/${item}/tags --out runs/${profile}/scores/${item}/baselines
      deps:
        - runs/${profile}/data
        - runs/${profile}/models/${item}/tags
        - ${code}/stages/baselines.py
      outs:
        - runs/${profile}/scores/${item}/baselines

  benchmark:
    cmd: >-
      qelens stage benchmark --data runs/${profile}/data --results runs/${profile}/scores
      --out runs/${profile}/tables
    deps:
      - runs/${profile}/data
      - runs/${profile}/scores
      - ${code}/evaluation
      - ${code}/stages/benchmark.py
    params:
      - pairs
      - methods
    outs:
      - runs/${profile}/tables

  report:
    cmd: >-
      qelens stage report --data runs/${profile}/data --validation runs/${profile}/validation.json
      --tables runs/${profile}/tables --results runs/${profile}/scores --out reports/${profile}
    deps:
      - runs/${profile}/data
      - runs/${profile}/validation.json
      - runs/${profile}/tables
      - runs/${profile}/scores
      - ${code}/reports/sections.py
      - ${code}/reports/document.py
      - ${code}/reports/plots.py
      - ${code}/reports/templates/document.html
      - ${code}/reports/templates/document.md
      - ${code}/reports/templates/document.tex
      - ${code}/stages/report.py
    outs:
      - reports/${profile}/benchmark.csv: {cache: false}
      - reports/${profile}/sentences.csv: {cache: false}
      - reports/${profile}/summary.md: {cache: false}
      - reports/${profile}/tables.tex: {cache: false}
      - reports/${profile}/index.html: {cache: false}
    metrics:
      - reports/${profile}/metrics.json: {cache: false}
    plots:
      - reports/${profile}/layers.csv:
          cache: false
          template: pipelines/layers.vega.json
          x: layer
          y: auc

  # Its real effect is in the registry, which a lock file knows nothing of, so it always runs.
  # With nothing new it adds no version, and writes the same bytes.
  register:
    cmd: >-
      qelens stage register --data runs/${profile}/data --models runs/${profile}/models
      --results runs/${profile}/scores --choices runs/${profile}/choices
      --out runs/${profile}/winners
    always_changed: true
    deps:
      - runs/${profile}/models
      - runs/${profile}/scores
      - runs/${profile}/choices
      - reports/${profile}/metrics.json
    outs:
      - runs/${profile}/winners

  package:
    cmd: qelens stage package --winners runs/${profile}/winners --out runs/${profile}/bentos
    deps:
      - runs/${profile}/winners
      - ${code}
      - bentos
      - bentofile.yaml
      - pyproject.toml
      - constraints.txt
    outs:
      - runs/${profile}/bentos: {cache: false}  # each holds the whole encoder
