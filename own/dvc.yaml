# A model from your own table of sources, translations and scores: `dvc repro own/dvc.yaml`.
vars:
  - ../params.yaml:own,profile

stages:
  train:
    wdir: ..
    cmd: qelens stage train-own --checkpoints runs/checkpoints --out runs/own/model
    deps: ["${own.table}", src/qelens/model, src/qelens/stages/own_data.py]
    params: [own, profile, training, "profiles.${profile}.training"]
    outs: [runs/own/model]
