"""Kubeflow pipelines. `python -m pipelines` compiles them into the YAML files beside them."""
