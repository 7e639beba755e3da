service: bentos.service:Qelens
description: Scores a machine translation without a reference, and shows which words are wrong.
include:
  - /bentos/
  - /src/qelens/
  - /pyproject.toml
  - /constraints.txt
  - /LICENSE
exclude:
  - __pycache__/
  - /src/qelens/shipped*/  # the build packs the model that QELENS_MODEL names, with its encoder
python:
  is_src_layout: true
envs:
  - name: BENTOML_DO_NOT_TRACK
    value: "true"
