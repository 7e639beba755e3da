#!/bin/sh
# Installs the components' dependencies and qelens, from the root of a copy of the project.
# TORCH_INDEX names an index with another build of PyTorch than the default, which has CUDA.
set -eu

pip install --constraint constraints.txt ${TORCH_INDEX:+--index-url "$TORCH_INDEX"} --no-deps torch
pip install --constraint constraints.txt --editable '.[pipeline,registry,kubeflow,service]'
