"""A Kubeflow run's inputs: its settings, and its data at a DVC revision."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ruamel.yaml import YAML

from qelens.atomic import atomic_output
from qelens.attribution import method_names
from qelens.errors import QelensError
from qelens.stages.settings import Settings, load_settings, overridden

if TYPE_CHECKING:
    from dvc.repo import Repo

PARAMS = Path("params.yaml")  # in the checkout, or in the image's working folder
OBJECTIVES = ("da", "hter")


def run_settings(profile: str, **sections: Any) -> Settings:
    """The settings as if `sections` had been written into params.yaml, above its profiles.

    A mapping comes as YAML or JSON text, since a run's parameters cannot hold a null.
    """
    yaml = YAML(typ="safe")
    changes = {key: yaml.load(v) if isinstance(v, str) else v for key, v in sections.items()}
    with tempfile.TemporaryDirectory() as scratch:
        edited = Path(scratch) / PARAMS
        yaml.dump(overridden(yaml.load(PARAMS), changes), edited)
        return load_settings(edited, profile)


def plan(settings: Settings, objectives: list[str]) -> list[dict[str, str]]:
    """The sentence models to train. Finds a misspelt name now, not after an hour of training."""
    from qelens.corpus.mlqe_pe import PAIRS

    for kind, given, known in (
        ("pairs", settings.pairs, list(PAIRS)),
        ("objectives", objectives, OBJECTIVES),
        ("methods", settings.methods, [name for name in method_names() if name != "word_head"]),
    ):
        if not given or len(set(given) & set(known)) < len(given):
            raise QelensError(f"The {kind} are {given}. Name one or more of {', '.join(known)}.")
    return [{"pair": pair, "objective": name} for pair in settings.pairs for name in objectives]


def resolve_revision(repository: str, revision: str) -> str:
    """The commit that a branch or tag names now. Only a commit is safe in a cache key."""
    with _opened(repository, revision) as repo:
        return repo.get_rev()


def pull_data(repository: str, commit: str, remote: str, profile: str, out: Path) -> None:
    """Copy the `fetch` stage's tables. `remote` is a folder or URL; if empty, the default one."""
    tables = f"/runs/{profile}/data"
    config = {"core": {"remote": "run"}, "remote": {"run": {"url": remote}}} if remote else None
    with _opened(repository, commit, config) as repo, atomic_output(out) as draft:
        from dvc_data.index.index import DataIndexDirError

        try:
            repo.dvcfs.get(tables, str(draft), recursive=True)
        except (OSError, DataIndexDirError) as error:
            # DVC wraps an error that it meets while listing the tables.
            cause = error.__cause__ if isinstance(error, DataIndexDirError) else error
            if cause and not isinstance(cause, FileNotFoundError):
                raise QelensError(f"Could not copy the data from the remote: {cause}") from error
            raise QelensError(
                f"Found no data for the {profile} profile at {commit[:12]}. With that profile, "
                "run `dvc repro fetch` and `dvc push`, and commit dvc.lock."
            ) from error


@contextmanager
def _opened(repository: str, revision: str, config: dict | None = None) -> Iterator[Repo]:
    os.environ["DVC_NO_ANALYTICS"] = "true"
    from dvc.exceptions import DvcException
    from dvc.repo import Repo

    try:
        with Repo.open(repository, rev=revision, config=config) as repo:
            yield repo
    except DvcException as error:
        raise QelensError(f"DVC could not read the revision {revision}: {error}") from error
