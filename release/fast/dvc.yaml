# The fast model, which the default one teaches: signals → label → train → calibrate → report.
# Run it with `make fast`. The data comes from release/dvc.yaml.
vars:
  - ../../params.yaml:profiles
  - code: src/qelens
    data: runs/release/data
    validation: runs/release/validation.json
    teacher: src/qelens/shipped
    run: runs/fast
    stage: qelens stage --profile fast release

stages:
  signals:
    foreach: ${profiles.fast.release.pairs}
    do:
      wdir: ../..
      cmd: ${stage} signals --data ${data} --pair ${item} --out ${run}/signals/${item}.parquet
      deps:
        - ${data}
        - ${validation}
        - ${code}/release/aligner.py
        - ${code}/release/lexicon.py
        - ${code}/release/signals.py
      params:
        - profiles.fast.release.aligner
        - profiles.fast.release.aligner_layer
        - release.mixture_rows
        - release.teacher.rows
      outs: ["${run}/signals/${item}.parquet"]

  label:
    foreach: ${profiles.fast.release.pairs}
    do:
      wdir: ../..
      cmd: >-
        ${stage} label --data ${data} --signals ${run}/signals/${item}.parquet
        --teacher ${teacher} --pair ${item} --out ${run}/labels/${item}
      deps: ["${data}", "${run}/signals/${item}.parquet", "${teacher}", "${code}/stages/label.py"]
      params:
        - profiles.fast.release.attention_signal
        - profiles.fast.release.student_rows
        - release.sharpness
      outs: ["${run}/labels/${item}"]

  train:
    wdir: ../..
    cmd: >-
      ${stage} train --data ${data} --labels ${run}/labels --teacher ${teacher}
      --checkpoints runs/checkpoints --out ${run}/student
    deps: ["${data}", "${run}/labels", "${code}/model", "${code}/release", "${code}/stages/distil.py"]
    params: [profiles.fast, release.student, release.post_edit_weight.student]
    outs: ["${run}/student"]

  calibrate:
    wdir: ../..
    cmd: ${stage} calibrate --data ${data} --student ${run}/student --out ${run}/model
    deps: ["${data}", "${run}/student", "${code}/stages/calibrate.py"]
    params: [release.calibration_rows]
    outs: ["${run}/model"]

  measure:
    wdir: ../..
    cmd: ${stage} measure --data ${data} --model ${run}/model --out ${run}/scores
    deps: ["${data}", "${run}/model", "${code}/text", "${code}/highlight", "${code}/stages/measure.py"]
    outs: ["${run}/scores"]

  behaviour:
    wdir: ../..
    cmd: ${stage} behaviour --data ${data} --model ${run}/model --out ${run}/behaviour.csv
    deps: ["${data}", "${run}/model", "${code}/text", "${code}/highlight", "${code}/release"]
    params: [release.behaviour_rows]
    outs: ["${run}/behaviour.csv"]

  report:
    wdir: ../..
    cmd: >-
      ${stage} report --data ${data} --validation ${validation} --scores ${run}/scores
      --labels ${run}/labels --behaviour ${run}/behaviour.csv --out reports/fast
    deps:
      - ${data}
      - ${validation}
      - ${run}/scores
      - ${run}/labels
      - ${run}/behaviour.csv
      - ${code}/evaluation
      - ${code}/reports
    outs:
      - reports/fast: {cache: false}
