# The paper's study. Run it all with `make paper`, or a pair at a time with
# `dvc repro paper/dvc.yaml:faithfulness@et-en`.
vars:
  - ../params.yaml:paper
  - code: src/qelens
    run: runs/paper

stages:
  fetch:
    wdir: ..
    cmd: qelens stage --profile ${paper.profile} fetch --out ${run}/data
    deps: ["${code}/corpus/mlqe_pe.py", "${code}/corpus/eval4nlp.py", "${code}/stages/fetch.py"]
    params: [data, "profiles.${paper.profile}.data"]
    outs: ["${run}/data"]

  validate:
    wdir: ..
    cmd: >-
      qelens stage --profile ${paper.profile} validate --data ${run}/data
      --out ${run}/validation.json
    deps: ["${run}/data", "${code}/stages/validate.py"]
    outs: ["${run}/validation.json"]

  train:
    matrix:
      pair: ${paper.pairs}
      objective: [da, hter, tags]
    wdir: ..
    cmd: >-
      qelens stage --profile ${paper.profile} train --data ${run}/data --pair ${item.pair}
      --objective ${item.objective} --checkpoints runs/checkpoints
      --out ${run}/models/${item.pair}/${item.objective}
    deps: ["${run}/data", "${run}/validation.json", "${code}/model", "${code}/stages/train.py"]
    params: [training, "profiles.${paper.profile}.training"]
    outs: ["${run}/models/${item.pair}/${item.objective}"]

  predict:
    matrix: &models
      pair: ${paper.pairs}
      objective: [da, hter]
    wdir: ..
    cmd: >-
      qelens stage predict --data ${run}/data --pair ${item.pair}
      --model ${run}/models/${item.pair}/${item.objective}
      --out ${run}/scores/${item.pair}/${item.objective}/sentences
    deps: ["${run}/data", "${run}/models/${item.pair}/${item.objective}"]
    outs: ["${run}/scores/${item.pair}/${item.objective}/sentences"]

  explain: &explain
    matrix:
      <<: *models
      method: ${paper.methods}
    wdir: ..
    cmd: >-
      qelens stage --profile ${paper.profile} paper explain --data ${run}/data
      --model ${run}/models/${item.pair}/${item.objective} --method ${item.method}
      --predictions ${run}/scores/${item.pair}/${item.objective}/sentences
      --out ${run}/scores/${item.pair}/${item.objective}/${item.method}
    deps:
      - ${run}/data
      - ${run}/models/${item.pair}/${item.objective}
      - ${run}/scores/${item.pair}/${item.objective}/sentences
      - ${code}/attribution
      - ${code}/stages/attribute.py
    params:
      - sampling
      - paper.eval4nlp_methods
      - profiles.${paper.profile}.paper
      - attribution.${item.method}
      - profiles.${paper.profile}.attribution
    outs: ["${run}/scores/${item.pair}/${item.objective}/${item.method}"]

  explain_da:
    <<: *explain
    matrix:
      pair: ${paper.pairs}
      objective: [da]
      method: ${paper.da_methods}

  baselines:
    foreach: ${paper.pairs}
    do:
      wdir: ..
      cmd: >-
        qelens stage baselines --data ${run}/data --pair ${item}
        --model ${run}/models/${item}/tags --out ${run}/scores/${item}/baselines
      deps: ["${run}/data", "${run}/models/${item}/tags", "${code}/stages/baselines.py"]
      outs: ["${run}/scores/${item}/baselines"]

  student:
    foreach: ${paper.pairs}
    do:
      wdir: ..
      cmd: >-
        qelens stage paper student --data ${run}/data --pair ${item} --model ${paper.student}
        --out ${run}/scores/${item}/student
      deps: ["${run}/data", "${paper.student}"]
      outs: ["${run}/scores/${item}/student"]

  layers:
    foreach: ${paper.pairs}
    do:
      wdir: ..
      cmd: >-
        qelens stage --profile ${paper.profile} paper layers --data ${run}/data
        --model ${run}/models/${item}/da --out ${run}/layers/${item}.parquet
      deps: ["${run}/data", "${run}/models/${item}/da", "${code}/attribution"]
      params: &layer_params
        - sampling
        - paper.layer_rows
        - profiles.${paper.profile}.paper
        - attribution.integrated_gradients
        - profiles.${paper.profile}.attribution
      outs: ["${run}/layers/${item}.parquet"]

  faithfulness:
    foreach: ${paper.pairs}
    do:
      wdir: ..
      cmd: >-
        qelens stage --profile ${paper.profile} paper faithfulness --data ${run}/data
        --model ${run}/models/${item}/da --results ${run}/scores/${item}
        --out ${run}/faithfulness/${item}.csv
      deps: ["${run}/scores/${item}", "${code}/evaluation/faithfulness.py"]
      params:
        - sampling
        - paper.faithfulness_rows
        - paper.methods
        - paper.da_methods
        - profiles.${paper.profile}.paper
      outs: ["${run}/faithfulness/${item}.csv"]

  toy:
    wdir: ..
    cmd: >-
      qelens stage --profile ${paper.profile} paper toy --data ${run}/data
      --checkpoints runs/checkpoints --out ${run}/toy
    deps: ["${run}/data", "${code}/model", "${code}/corpus/toy.py", "${code}/stages/toy.py"]
    params: [paper.pairs, paper.toy, "profiles.${paper.profile}.paper"]
    outs: ["${run}/toy"]

  toy_layers:
    wdir: ..
    cmd: >-
      qelens stage --profile ${paper.profile} paper layers --data ${run}/toy/data
      --model ${run}/toy/model --out ${run}/layers/toy.parquet
    deps: ["${run}/toy", "${code}/attribution"]
    params: *layer_params
    outs: ["${run}/layers/toy.parquet"]

  example:
    wdir: ..
    cmd: >-
      qelens stage paper example --model ${run}/models/${paper.example.pair}/da
      --out ${run}/example.json
    deps: ["${run}/models/${paper.example.pair}/da", "${code}/attribution"]
    params: [paper.example]
    outs: ["${run}/example.json"]

  outside:
    wdir: ..
    cmd: qelens stage paper outside --data ${run}/data --out ${run}/outside
    deps: ["${run}/data", "${paper.outside_scores}"]
    outs: ["${run}/outside"]

  export:
    wdir: ..
    cmd: qelens stage paper export --run ${run} --out ${run}/export
    deps: ["${run}/scores", "${run}/outside", "${code}/stages/exchange.py"]
    params: [paper.pairs, paper.methods, paper.da_methods]
    outs: ["${run}/export"]

  report:
    wdir: ..
    cmd: qelens stage paper report --run ${run} --out reports/paper
    deps:
      - ${run}/validation.json
      - ${run}/scores
      - ${run}/outside
      - ${run}/layers
      - ${run}/faithfulness
      - ${run}/toy
      - ${run}/example.json
      - ${code}/evaluation
      - ${code}/reports
      - ${code}/stages/paper_report.py
    params: [paper.pairs, paper.methods, paper.da_methods, paper.frequencies]
    outs:
      - reports/paper: {cache: false}
