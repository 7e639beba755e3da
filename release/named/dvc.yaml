# The models that users ask for by name: signals → label → train → calibrate → report.
# The default model teaches fast and strict, through the same labels. The ensemble only joins two
# shipped models. The data comes from release/dvc.yaml. Run one with `make NAME`.
vars:
  - ../../params.yaml:profiles
  - code: src/qelens
    data: runs/release/data
    validation: runs/release/validation.json
    teacher: src/qelens/shipped
    signals: runs/fast/signals
    labels: runs/fast/labels
    trained: [fast, strict]
    models: [fast, strict, ensemble]
    partner: src/qelens/shipped_strict
    labelling: qelens stage --profile fast release

stages:
  signals:
    foreach: ${profiles.fast.release.pairs}
    do:
      wdir: ../..
      cmd: ${labelling} signals --data ${data} --pair ${item} --out ${signals}/${item}.parquet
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
      outs: ["${signals}/${item}.parquet"]

  label:
    foreach: ${profiles.fast.release.pairs}
    do:
      wdir: ../..
      cmd: >-
        ${labelling} label --data ${data} --signals ${signals}/${item}.parquet
        --teacher ${teacher} --pair ${item} --out ${labels}/${item}
      deps: ["${data}", "${signals}/${item}.parquet", "${teacher}", "${code}/stages/label.py"]
      params:
        - profiles.fast.release.attention_signal
        - profiles.fast.release.student_rows
        - release.student_rows
        - release.sharpness
      outs: ["${labels}/${item}"]

  train:
    foreach: ${trained}
    do:
      wdir: ../..
      cmd: >-
        qelens stage --profile ${item} release train --data ${data}
        --labels ${labels} --teacher ${teacher}
        --checkpoints runs/checkpoints --out runs/${item}/student
      deps: ["${data}", "${labels}", "${code}/model", "${code}/release", "${code}/stages/distil.py"]
      params:
        - profiles.${item}
        - release.student
        - release.post_edit_weight.student
        - release.real_copies
      outs: ["runs/${item}/student"]

  calibrate:
    foreach: ${trained}
    do:
      wdir: ../..
      cmd: >-
        qelens stage --profile ${item} release calibrate --data ${data}
        --student runs/${item}/student --out runs/${item}/model
      deps: ["${data}", "runs/${item}/student", "${code}/stages/calibrate.py"]
      params: [release.calibration_rows]
      outs: ["runs/${item}/model"]

  join:
    wdir: ../..
    cmd: >-
      qelens stage --profile ensemble release join --data ${data}
      --member ${teacher} --member ${partner} --out runs/ensemble/model
    deps: ["${data}", "${teacher}", "${partner}", "${code}/stages/calibrate.py"]
    params: [profiles.ensemble, release.pairs, release.calibration_rows]
    outs: [runs/ensemble/model]

  measure:
    foreach: ${models}
    do:
      wdir: ../..
      cmd: >-
        qelens stage --profile ${item} release measure --data ${data}
        --model runs/${item}/model --out runs/${item}/scores
      deps:
        - ${data}
        - runs/${item}/model
        - ${code}/text
        - ${code}/highlight
        - ${code}/stages/measure.py
      outs: ["runs/${item}/scores"]

  behaviour:
    foreach: ${models}
    do:
      wdir: ../..
      cmd: >-
        qelens stage --profile ${item} release behaviour --data ${data}
        --model runs/${item}/model --out runs/${item}/behaviour.csv
      deps: ["${data}", "runs/${item}/model", "${code}/text", "${code}/highlight", "${code}/release"]
      params: ["profiles.${item}", release.aligner, release.aligner_layer, release.behaviour_rows]
      outs: ["runs/${item}/behaviour.csv"]

  report:
    foreach:  # the labels give the table of signals, and are upstream of a trained model's scores
      fast: --labels ${labels}
      strict: --labels ${labels}
      ensemble: ""
    do:
      wdir: ../..
      cmd: >-
        qelens stage --profile ${key} release report --data ${data}
        --validation ${validation} --scores runs/${key}/scores
        --behaviour runs/${key}/behaviour.csv --out reports/${key} ${item}
      deps:
        - ${data}
        - ${validation}
        - runs/${key}/scores
        - runs/${key}/behaviour.csv
        - ${code}/evaluation
        - ${code}/reports
      outs:
        - reports/${key}: {cache: false}
