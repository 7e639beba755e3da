# The shipped model: signals, four rounds of labels and training, calibration and a report.
# Run it all with `make release`, or up to a stage with `dvc repro release/dvc.yaml:teacher`.
vars:
  - ../params.yaml:release
  - code: src/qelens
    run: runs/release
    stage: qelens stage --profile release
    refining: qelens stage --profile refine
    negating: qelens stage --profile negation

stages:
  fetch:
    wdir: ..
    cmd: ${stage} fetch --out ${run}/data
    deps: ["${code}/corpus", "${code}/stages/fetch.py"]
    params: [data, profiles.release]
    outs: ["${run}/data"]

  validate:
    wdir: ..
    cmd: ${stage} validate --data ${run}/data --out ${run}/validation.json
    deps: ["${run}/data", "${code}/stages/validate.py"]
    outs: ["${run}/validation.json"]

  signals:
    foreach: ${release.pairs}
    do:
      wdir: ..
      cmd: >-
        ${stage} release signals --data ${run}/data --pair ${item}
        --out ${run}/signals/${item}.parquet
      deps:
        - ${run}/data
        - ${run}/validation.json
        - ${code}/release/aligner.py
        - ${code}/release/lexicon.py
        - ${code}/release/signals.py
      params:
        - profiles.release
        - release.aligner
        - release.aligner_layer
        - release.mixture_rows
        - release.teacher.rows
        - release.teacher.seed
      outs: ["${run}/signals/${item}.parquet"]

  label:
    foreach: ${release.pairs}
    do:
      wdir: ..
      cmd: >-
        ${stage} release label --data ${run}/data --signals ${run}/signals/${item}.parquet
        --pair ${item} --out ${run}/labels-1/${item}
      deps:
        - ${run}/data
        - ${run}/signals/${item}.parquet
        - ${code}/release/mixture.py
        - ${code}/stages/label.py
      params: [profiles.release, release.sharpness]
      outs: ["${run}/labels-1/${item}"]

  teacher:
    wdir: ..
    cmd: >-
      ${stage} release train --data ${run}/data --labels ${run}/labels-1
      --checkpoints runs/checkpoints --out ${run}/teacher
    deps:
      - ${run}/data
      - ${run}/labels-1
      - ${code}/model
      - ${code}/release/cases.py
      - ${code}/release/damage.py
      - ${code}/release/real_rows.py
      - ${code}/release/synthetic.py
      - ${code}/stages/distil.py
    params:
      - profiles.release
      - release.pairs
      - release.teacher
      - release.synthetic_rows.teacher
      - release.post_edit_weight.teacher
      - release.real_copies
    outs: ["${run}/teacher"]

  relabel:
    foreach: ${release.pairs}
    do:
      wdir: ..
      cmd: >-
        ${stage} release label --data ${run}/data --signals ${run}/signals/${item}.parquet
        --teacher ${run}/teacher --pair ${item} --out ${run}/labels-2/${item}
      deps: ["${run}/data", "${run}/signals/${item}.parquet", "${run}/teacher"]
      params: [profiles.release, release.attention_signal, release.student_rows, release.sharpness]
      outs: ["${run}/labels-2/${item}"]

  student:
    wdir: ..
    cmd: >-
      ${stage} release train --data ${run}/data --labels ${run}/labels-2 --teacher ${run}/teacher
      --checkpoints runs/checkpoints --out ${run}/student
    deps: ["${run}/data", "${run}/labels-2", "${run}/teacher"]
    params:
      - profiles.release
      - release.student
      - release.synthetic_rows.student
      - release.post_edit_weight.student
    outs: ["${run}/student"]

  relabel_again:
    foreach: ${release.pairs}
    do:
      wdir: ..
      cmd: >-
        ${refining} release label --data ${run}/data --signals ${run}/signals/${item}.parquet
        --teacher ${run}/student --pair ${item} --out ${run}/labels-3/${item}
      deps: ["${run}/data", "${run}/signals/${item}.parquet", "${run}/student"]
      params:
        - profiles.refine
        - release.sharpness
      outs: ["${run}/labels-3/${item}"]

  refine:
    wdir: ..
    cmd: >-
      ${refining} release train --data ${run}/data --labels ${run}/labels-3
      --teacher ${run}/student --checkpoints runs/checkpoints --out ${run}/refined
    deps:
      - ${run}/data
      - ${run}/labels-3
      - ${run}/student
      - ${code}/release/projection.py
      - ${code}/release/word_links.py
    params: [profiles.refine, release.student, release.post_edit_weight.student]
    outs: ["${run}/refined"]

  relabel_last:
    foreach: ${release.pairs}
    do:
      wdir: ..
      cmd: >-
        ${negating} release label --data ${run}/data --signals ${run}/signals/${item}.parquet
        --teacher ${run}/refined --pair ${item} --out ${run}/labels-4/${item}
      deps: ["${run}/data", "${run}/signals/${item}.parquet", "${run}/refined"]
      params: [profiles.negation, release.sharpness]
      outs: ["${run}/labels-4/${item}"]

  negation:
    wdir: ..
    cmd: >-
      ${negating} release train --data ${run}/data --labels ${run}/labels-4
      --teacher ${run}/refined --checkpoints runs/checkpoints --out ${run}/final
    deps: ["${run}/data", "${run}/labels-4", "${run}/refined", "${code}/release/negations.py"]
    params: [profiles.negation, release.student, release.post_edit_weight.student]
    outs: ["${run}/final"]

  calibrate:
    wdir: ..
    cmd: ${stage} release calibrate --data ${run}/data --student ${run}/final --out ${run}/model
    deps:
      - ${run}/data
      - ${run}/final
      - ${code}/release/thresholds.py
      - ${code}/stages/calibrate.py
    params: [profiles.release, release.calibration_rows]
    outs: ["${run}/model"]

  measure:
    wdir: ..
    cmd: ${stage} release measure --data ${run}/data --model ${run}/model --out ${run}/scores
    deps:
      - ${run}/data
      - ${run}/model
      - ${code}/text
      - ${code}/highlight
      - ${code}/release/span_quality.py
      - ${code}/stages/measure.py
    outs: ["${run}/scores"]

  behaviour:
    wdir: ..
    cmd: >-
      ${stage} release behaviour --data ${run}/data --model ${run}/model
      --out ${run}/behaviour.csv
    deps: ["${run}/data", "${run}/model", "${code}/text", "${code}/highlight", "${code}/release"]
    params: [profiles.release, release.behaviour_rows]
    outs: ["${run}/behaviour.csv"]

  report:
    wdir: ..
    cmd: >-
      ${stage} release report --data ${run}/data --validation ${run}/validation.json
      --scores ${run}/scores --labels ${run}/labels-2 --behaviour ${run}/behaviour.csv
      --out reports/release
    deps:
      - ${run}/data
      - ${run}/validation.json
      - ${run}/scores
      - ${run}/labels-2
      - ${run}/behaviour.csv
      - ${code}/evaluation
      - ${code}/reports
    outs:
      - reports/release: {cache: false}
