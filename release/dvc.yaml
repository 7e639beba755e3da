# The shipped model: teacher → twice (mix → label → student) → calibrate → measure → report.
# Run it all with `make release`, or up to a stage with `dvc repro release/dvc.yaml:teacher`.
vars:
  - ../params.yaml:release
  - code: src/qelens
    run: runs/release
    stage: qelens stage --profile release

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

  teacher:
    wdir: ..
    cmd: >-
      ${stage} release teacher --data ${run}/data --checkpoints runs/checkpoints
      --out ${run}/teacher
    deps: ["${run}/data", "${run}/validation.json", "${code}/model", "${code}/stages/train.py"]
    params: [release.pairs, release.teacher]
    outs: ["${run}/teacher"]

  mix:
    matrix:
      round: &rounds
        - {number: 1, teacher: teacher}
        - {number: 2, teacher: student-1}
    wdir: ..
    cmd: >-
      ${stage} release mix --data ${run}/data --teacher ${run}/${item.round.teacher}
      --out ${run}/mixtures-${item.round.number}
    deps:
      - ${run}/data
      - ${run}/${item.round.teacher}
      - ${code}/release/signals.py
      - ${code}/release/mixture.py
      - ${code}/stages/mix.py
    params: [release.mixture_rows]
    outs: ["${run}/mixtures-${item.round.number}"]

  label:
    matrix:
      round: *rounds
      pair: ${release.pairs}
    wdir: ..
    cmd: >-
      ${stage} release label --data ${run}/data --teacher ${run}/${item.round.teacher}
      --mixtures ${run}/mixtures-${item.round.number} --pair ${item.pair}
      --round ${item.round.number} --out ${run}/labels-${item.round.number}/${item.pair}.parquet
    deps:
      - ${run}/data
      - ${run}/${item.round.teacher}
      - ${run}/mixtures-${item.round.number}
      - ${code}/release/mixture.py
    params: [release.label_rows, release.sharpness]
    outs: ["${run}/labels-${item.round.number}/${item.pair}.parquet"]

  student:
    matrix:
      round: *rounds
    wdir: ..
    cmd: >-
      ${stage} release student --data ${run}/data --teacher ${run}/${item.round.teacher}
      --labels ${run}/labels-${item.round.number} --checkpoints runs/checkpoints
      --out ${run}/student-${item.round.number}
    deps:
      - ${run}/data
      - ${run}/${item.round.teacher}
      - ${run}/labels-${item.round.number}
      - ${code}/release/cases.py
      - ${code}/release/damage.py
      - ${code}/release/synthetic.py
      - ${code}/stages/distil.py
    params: [release.student, release.synthetic_rows]
    outs: ["${run}/student-${item.round.number}"]

  calibrate:
    wdir: ..
    cmd: ${stage} release calibrate --data ${run}/data --student ${run}/student-2 --out ${run}/model
    deps:
      - ${run}/data
      - ${run}/student-2
      - ${code}/release/thresholds.py
      - ${code}/stages/calibrate.py
    params: [release.calibration_rows]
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
    params: [release.behaviour_rows]
    outs: ["${run}/behaviour.csv"]

  report:
    wdir: ..
    cmd: >-
      ${stage} release report --data ${run}/data --validation ${run}/validation.json
      --scores ${run}/scores --mixtures ${run}/mixtures-2 --behaviour ${run}/behaviour.csv
      --out reports/release
    deps:
      - ${run}/data
      - ${run}/validation.json
      - ${run}/scores
      - ${run}/mixtures-2
      - ${run}/behaviour.csv
      - ${code}/evaluation
      - ${code}/reports
    outs:
      - reports/release: {cache: false}
