"""Compile the pipelines, into this folder or the one named."""

import sys
from pathlib import Path

from kfp.compiler import Compiler

from pipelines.batch import batch
from pipelines.training import training

if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent
    for name, pipeline in {"training": training, "batch": batch}.items():
        Compiler().compile(pipeline, str(folder / f"{name}.yaml"))
