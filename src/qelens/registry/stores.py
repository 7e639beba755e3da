"""Where a registry lives: in a folder, or on an MLflow server."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from filelock import FileLock

from qelens.atomic import PARTIAL_PREFIX, atomic_output
from qelens.errors import QelensError
from qelens.registry.record import Record, fingerprint

if TYPE_CHECKING:
    from mlflow import MlflowClient

DATABASE = "mlflow.db"
LOCK_NAME = "qelens.lock"
LEASE_SECONDS = 60.0  # a lock is held for a few database writes, so an older one has no owner


def import_mlflow() -> None:
    """MLflow reads these while it is imported."""
    os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
    os.environ.setdefault("MLFLOW_LOGGING_LEVEL", "WARNING")
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "2")
    import mlflow  # noqa: F401


def _client(uri: str) -> MlflowClient:
    from mlflow import MlflowClient

    return MlflowClient(tracking_uri=uri, registry_uri=uri)


@contextmanager
def unless(error_code: str) -> Iterator[None]:
    """Pass over one of MLflow's errors, which all have the same class."""
    from mlflow.exceptions import MlflowException

    try:
        yield
    except MlflowException as error:
        if error.error_code != error_code:
            raise


class FolderStore:
    """SQLite, with the models beside it. Paths are relative, so the folder can move."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        database = self.folder / DATABASE
        if not database.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            with self.locked():
                if not database.exists():
                    # MLflow cannot open a database whose first migrations were interrupted.
                    with atomic_output(database) as draft:
                        _client(f"sqlite:///{quote(str(draft))}").search_registered_models()
        if not database.stat().st_size:  # which SQLite takes for a new one
            raise QelensError(f"{database} is empty. Restore it from a backup.")
        self.client = _client(f"sqlite:///{quote(str(database))}")

    def locked(self) -> AbstractContextManager:
        return FileLock(self.folder / "lock")

    def put(self, name: str, model: Path, record: Record) -> tuple[str, str | None]:
        """Keep the model's files. Returns the version's source and its run, if it has one."""
        source = f"models/{record.fingerprint}"
        with self.locked():
            if fingerprint(self.folder / source) != record.fingerprint:
                with atomic_output(self.folder / source) as draft:
                    shutil.copytree(model, draft)
        return source, None

    def get(self, record: Record, run_id: str | None) -> Path:
        folder = self.folder / "models" / record.fingerprint
        if fingerprint(folder) != record.fingerprint:
            raise QelensError(
                f"The files in {folder} are missing, or not those that were registered. Restore "
                "them, or register the model again."
            )
        return folder


class ServerStore:
    """Each version's files and metrics are in a run, which MLflow's own pages show."""

    def __init__(self, url: str) -> None:
        self.client = _client(url)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """MLflow has no locks, but only one client can create a model of a given name."""
        first_seen: dict[int, float] = {}  # by this machine's clock, which may not be the server's
        while not self._take_lock():
            with unless("RESOURCE_DOES_NOT_EXIST"):
                taken = self.client.get_registered_model(LOCK_NAME).creation_timestamp
                now = time.monotonic()
                if now - first_seen.setdefault(taken, now) > LEASE_SECONDS:
                    self.client.delete_registered_model(LOCK_NAME)
                else:
                    time.sleep(0.5)
        try:
            yield
        finally:
            self.client.delete_registered_model(LOCK_NAME)

    def put(self, name: str, model: Path, record: Record) -> tuple[str, str | None]:
        with unless("RESOURCE_ALREADY_EXISTS"):
            self.client.create_experiment(name)
        experiment = self.client.get_experiment_by_name(name)
        assert experiment
        run = self.client.create_run(experiment.experiment_id).info
        self.client.log_metric(run.run_id, "dev_auc", record.auc)
        self.client.log_metric(run.run_id, "dev_pearson", record.pearson)
        self.client.log_artifacts(run.run_id, str(model), "model")
        self.client.set_terminated(run.run_id)
        return f"{run.artifact_uri}/model", run.run_id

    def get(self, record: Record, run_id: str | None) -> Path:
        assert run_id
        home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        cached = home / "qelens" / "models" / record.fingerprint
        if not cached.exists():
            cached.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=cached.parent, prefix=PARTIAL_PREFIX) as scratch:
                download = Path(self.client.download_artifacts(run_id, "model", scratch))
                if fingerprint(download) != record.fingerprint:
                    raise QelensError("The server's files are not those that were registered.")
                # Another process may have got there first, and may be reading its copy.
                with suppress(OSError):
                    download.rename(cached)
        return cached

    def _take_lock(self) -> bool:
        # To word its refusal the server looks up the holder's model, which may be gone by then.
        with unless("RESOURCE_ALREADY_EXISTS"), unless("RESOURCE_DOES_NOT_EXIST"):
            self.client.create_registered_model(LOCK_NAME)
            return True
        return False
