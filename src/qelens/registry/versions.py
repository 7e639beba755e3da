"""Registering, finding, promoting and rolling back versions."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from qelens.errors import QelensError
from qelens.registry.record import Record, objection
from qelens.registry.stores import DATABASE, FolderStore, ServerStore, import_mlflow, unless

CHAMPION = "champion"
# name, name@alias, name:3 or name/3, with or without MLflow's prefix.
_REFERENCE = re.compile(r"(?:models:/)?(?:(?P<name>[\w.-]+)[@:/])?(?P<last>[\w.-]+)")
_RECORD, _VERDICT, _HISTORY = "qelens.record", "qelens.verdict", "qelens.champions"


@dataclass(frozen=True)
class Version:
    name: str
    number: int
    aliases: list[str]
    record: Record
    verdict: str | None  # on its promotion; None while registration is unfinished
    run_id: str | None

    def __str__(self) -> str:
        return f"{self.name}:{self.number}"


class Registry:
    def __init__(self, store: FolderStore | ServerStore) -> None:
        self._store, self._client = store, store.client

    def names(self) -> list[str]:
        models = self._client.search_registered_models(f"tags.`{_HISTORY}` LIKE '%'", 1000)
        return [model.name for model in models]

    def versions(self, name: str) -> list[Version]:
        """Oldest first. Versions that other programs made are left out."""
        if name not in self.names():
            return []
        aliases = self._client.get_registered_model(name).aliases
        found = self._client.search_model_versions(f"name = '{name}'", order_by=["version_number"])
        return [
            Version(
                name,
                int(version.version),
                [alias for alias, number in aliases.items() if int(number) == int(version.version)],
                Record.model_validate_json(version.tags[_RECORD]),
                version.tags.get(_VERDICT),
                version.run_id,
            )
            for version in found
            if _RECORD in version.tags
        ]

    def find(self, reference: str) -> Version:
        """A name alone means its champion. A lone model's name may be left out."""
        names = self.names()
        holdings = f"The registry has {', '.join(names) or 'no models'}."
        parts = _REFERENCE.fullmatch(reference)
        name, wanted = parts.group("name", "last") if parts else (reference, CHAMPION)
        if name is None and (wanted in names or not re.fullmatch(rf"{CHAMPION}|\d+", wanted)):
            name, wanted = wanted, CHAMPION
        if name is None and len(names) == 1:
            name = names[0]
        if name is None:
            raise QelensError(f"Name the model too, as in NAME@{wanted}. {holdings}")
        if name not in names:
            raise QelensError(f"There is no model named {name}. {holdings}")
        if version := self._version(name, wanted):
            return version
        raise QelensError(f"{name} has no version or alias {wanted}. See `qelens models list`.")

    def folder(self, version: Version) -> Path:
        return self._store.get(version.record, version.run_id)

    def register(self, name: str, model: Path, record: Record, pearson_margin: float) -> Version:
        """Add the model unless it is there, and make it champion if it earns that.

        A version is judged once, so registering it again never undoes a rollback. A killed
        registration is finished by the next.
        """
        version = self._holding(name, record)
        # A folder takes the files again if they are damaged. A server would make a second run.
        is_uploaded = version and version.run_id
        source, run_id = ("", None) if is_uploaded else self._store.put(name, model, record)
        if version and version.verdict:
            return version
        with self._store.locked():
            with unless("RESOURCE_ALREADY_EXISTS"):
                self._client.create_registered_model(name)
            if name not in self.names():
                self._client.set_registered_model_tag(name, _HISTORY, "[]")
            if not self._holding(name, record):
                tags = {_RECORD: record.model_dump_json()}
                self._client.create_model_version(name, source, run_id, tags)
            version = self._holding(name, record)
            assert version
            if not version.verdict:
                verdict = self._judge(version, pearson_margin)
                self._client.set_model_version_tag(name, str(version.number), _VERDICT, verdict)
        return self.find(str(version))

    def promote(self, version: Version, pearson_margin: float, force: bool = False) -> None:
        self.folder(version)  # a champion must have its files
        with self._store.locked():
            if not force and (reason := self._objection(version, pearson_margin)):
                raise QelensError(f"{version} was not promoted: {reason}. --force overrides this.")
            self._crown(version)

    def roll_back(self, name: str) -> Version:
        """Go back to the champion before this one."""
        self.folder(self._earlier_champion(name))  # outside the lock, as it may be a download
        with self._store.locked():
            earlier = self._earlier_champion(name)
            self._client.set_registered_model_alias(earlier.name, CHAMPION, str(earlier.number))
        return self.find(earlier.name)

    def _earlier_champion(self, reference: str) -> Version:
        named = self.find(reference)
        if CHAMPION not in named.aliases:
            raise QelensError(
                f"{named} is not the champion, and a rollback goes one step back from that. "
                f"To go to it, use `qelens models promote {named} --force`."
            )
        earlier = self._champions(named.name)[:-1]
        if not earlier:
            raise QelensError(f"{named.name} has no earlier champion to go back to.")
        return self.find(f"{named.name}:{earlier[-1]}")

    def _version(self, name: str, wanted: str) -> Version | None:
        versions = self.versions(name)
        return next((v for v in versions if wanted in (str(v.number), *v.aliases)), None)

    def _holding(self, name: str, record: Record) -> Version | None:
        versions = self.versions(name)
        return next((v for v in versions if v.record.fingerprint == record.fingerprint), None)

    def _objection(self, version: Version, pearson_margin: float) -> str | None:
        champion = self._version(version.name, CHAMPION)
        if champion is None or champion.number == version.number:
            return None
        return objection(version.record, champion.record, pearson_margin)

    def _judge(self, version: Version, pearson_margin: float) -> str:
        if reason := self._objection(version, pearson_margin):
            return f"not promoted: {reason}"
        self._crown(version)
        return "promoted"

    def _crown(self, version: Version) -> None:
        # The alias moves last, and history past the alias is never read, so a kill is harmless.
        history = [number for number in self._champions(version.name) if number != version.number]
        listed = json.dumps([*history, version.number])
        self._client.set_registered_model_tag(version.name, _HISTORY, listed)
        self._client.set_registered_model_alias(version.name, CHAMPION, str(version.number))

    def _champions(self, name: str) -> list[int]:
        """The versions that led up to the present champion, and then that one."""
        model = self._client.get_registered_model(name)
        if CHAMPION not in model.aliases:
            return []
        present = int(model.aliases[CHAMPION])
        history = [*json.loads(model.tags[_HISTORY]), present]  # MLflow's pages can move it too
        return history[: history.index(present) + 1]


@contextmanager
def open_registry(location: str | None = None, create: bool = False) -> Iterator[Registry]:
    """A folder or a server's URL: by default QELENS_REGISTRY, or else ./registry."""
    location = location or os.environ.get("QELENS_REGISTRY") or "registry"
    is_server = location.startswith(("http://", "https://"))
    if not is_server and re.match(r"\w\w+:", location):
        raise QelensError("A registry is a folder, or a URL that starts with http:// or https://.")
    if not (is_server or create or (Path(location) / DATABASE).exists()):
        raise QelensError(
            f"There is no registry in {Path(location).resolve()}. `dvc repro` makes one, and "
            "QELENS_REGISTRY names another folder or a server."
        )
    import_mlflow()
    from mlflow.exceptions import MlflowException
    from sqlalchemy.exc import DBAPIError

    try:
        yield Registry(ServerStore(location) if is_server else FolderStore(Path(location)))
    except MlflowException as error:
        raise QelensError(f"The registry failed: {error.message}") from error
    except DBAPIError as error:
        raise QelensError(f"Cannot use {Path(location) / DATABASE}: {error.orig}") from error
