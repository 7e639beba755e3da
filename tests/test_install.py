"""The package as users install it: alone, away from the checkout."""

import json
import sys

import pytest
from conftest import ROOT, riskiest_in_only_span, run_in

from qelens.model.manifest import NAMED_MODELS

pytestmark = pytest.mark.slow


def test_a_wheel_and_a_git_url_each_highlight_a_file(tmp_path):
    run_in(tmp_path, sys.executable, "-m", "venv", "env")
    run_in(tmp_path, "env/bin/pip", "wheel", "--no-deps", str(ROOT))
    row = {"source": "Pisica doarme pe canapea.", "translation": "The tractor sleeps on the sofa."}
    (tmp_path / "rows.jsonl").write_text(json.dumps(row))
    for package in (str(next(tmp_path.glob("*.whl"))), f"git+{ROOT.as_uri()}"):
        # With no constraints, so with the latest libraries that pyproject.toml allows.
        run_in(tmp_path, "env/bin/pip", "install", "--no-compile", package)
        for options in ([], *(["--model", name] for name in NAMED_MODELS)):
            output = run_in(tmp_path, "env/bin/qelens", "highlight", "rows.jsonl", *options)
            assert riskiest_in_only_span(json.loads(output)) == "tractor"
        installed = {
            p["name"] for p in json.loads(run_in(tmp_path, "env/bin/pip", "list", "--format=json"))
        }
        assert not installed & {"dvc", "pandas", "mlflow", "kfp", "bentoml", "transformers"}
        run_in(tmp_path, "env/bin/pip", "uninstall", "--yes", "qelens")
