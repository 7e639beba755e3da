"""Packaging: a model, its encoder and the service, as a bento that needs no network."""

import logging
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from ruamel.yaml import YAML

from qelens.atomic import atomic_output
from qelens.errors import QelensError
from qelens.registry.record import fingerprint

logger = logging.getLogger(__name__)

BENTOFILE = Path("bentofile.yaml")


def package(winners: Path, out: Path) -> None:
    """Write NAME.tar into the folder `out` for each model that `register` put in `winners`."""
    if not any(winners.iterdir()):
        raise QelensError(f"There is no model in {winners}.")
    with atomic_output(out) as draft:
        for model in sorted(winners.iterdir()):
            logger.info("Packaged %s", build_bento(model, model.name, draft / f"{model.name}.tar"))


def build_bento(model: Path, name: str, archive: Path) -> str:
    """Write an archive for `bentoml import`. Returns its tag, which names the model and code."""
    if not BENTOFILE.exists():
        raise QelensError(f"Packaging runs in the checkout, and there is no {BENTOFILE} here.")
    with tempfile.TemporaryDirectory() as scratch, atomic_output(archive) as draft:
        context = _build_context(Path(scratch) / "context")
        version = f"{fingerprint(model)[:12]}-{fingerprint(context)[:8]}"
        environment = os.environ | {
            "BENTOML_HOME": str(Path(scratch) / "home"),
            "BENTOML_DO_NOT_TRACK": "true",
            "QELENS_MODEL": str(model.resolve()),
        }
        for arguments in (
            ["build", "--name", name, "--version", version],
            # Weights hardly compress, and BentoML's default, xz, takes minutes to find that out.
            ["export", f"{name}:{version}", str(draft.resolve())],
        ):
            command = [sys.executable, "-m", "bentoml", *arguments]
            done = subprocess.run(
                command, cwd=context, env=environment, capture_output=True, text=True
            )
            if done.returncode:
                raise QelensError(f"bentoml {arguments[0]} failed:\n{done.stdout}{done.stderr}")
    return f"{name}:{version}"


def _build_context(context: Path) -> Path:
    """Only what the bentofile includes: BentoML would walk through .venv and every run."""
    context.mkdir()
    for pattern in [BENTOFILE.name, *YAML(typ="safe").load(BENTOFILE)["include"]]:
        path = Path(pattern.strip("/"))
        if path.is_dir():
            shutil.copytree(path, context / path, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copyfile(path, context / path)
    return context
