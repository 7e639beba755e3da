"""What `bentoml serve` runs and `bentoml build` packs."""

import os
import shutil
import tempfile
import tomllib
from pathlib import Path
from typing import Any

import bentoml
from bentoml._internal.server.http.traffic import TimeoutMiddleware
from bentoml._internal.utils.analytics.usage_stats import do_not_track
from packaging.requirements import Requirement
from safetensors import safe_open
from starlette.types import ASGIApp, Receive, Scope, Send

from bentos.api import create_app
from bentos.batching import Batcher
from bentos.settings import Settings
from qelens.errors import reading
from qelens.highlight.locate import locate_model
from qelens.model.folder import copy_model
from qelens.model.manifest import WEIGHTS_FILE, Manifest

# BentoML's commands have read this before they import a service, and have cached the answer.
os.environ["BENTOML_DO_NOT_TRACK"] = "true"
do_not_track.cache_clear()

ROOT = Path(__file__).parent.parent
BENTOML_PATHS = ("/livez", "/healthz", "/readyz", "/metrics")

settings = Settings()
app = create_app(settings)


def model_folder() -> Path:
    """QELENS_MODEL's, or else the one in this bento, or else the shipped one."""
    if Qelens.bento and not settings.model:
        (packed,) = Qelens.bento.info.all_models
        return Path(packed.to_model().resolve().path)
    return locate_model(settings.model or None)


def requirements() -> list[str]:
    """What highlighting and the service need, at the versions that were tested."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needs = project["dependencies"] + project["optional-dependencies"]["service"]
    lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pins = {line.partition("==")[0].lower(): line for line in lines}
    return [pins.get(Requirement(need).name.lower(), need) for need in needs]


class ServedModel(bentoml.models.BentoModel):
    """Goes into BentoML's model store, with its encoder, only when a bento is built."""

    def to_info(self, alias: str | None = None) -> Any:
        with tempfile.TemporaryDirectory() as scratch, bentoml.models.create(self.tag) as stored:
            copy = Path(scratch) / "model"
            copy_model(model_folder(), copy, with_encoder=True)
            for path in copy.iterdir():
                shutil.move(path, stored.path)
        return bentoml.models.BentoModel(stored.tag).to_info(alias)

    def resolve(self, *_: Any, **__: Any) -> Any:
        # Called before any worker starts. A worker that fails is started again, for ever.
        manifest = Manifest.read(folder := model_folder())
        for weights in (own / WEIGHTS_FILE for own in manifest.weight_folders(folder)):
            with reading(weights):
                safe_open(weights, "numpy")  # which checks its size, and needs no torch
        return manifest


class BoundedService(bentoml.Service):
    """Without the two parts of BentoML's server whose memory grows with the traffic."""

    def to_asgi(self, is_main: bool = True) -> ASGIApp:
        inner: Any = super().to_asgi(is_main)
        # Its timer outlives each request. Our limits on bodies and work bound the time instead.
        inner.user_middleware = [m for m in inner.user_middleware if m.cls is not TimeoutMiddleware]
        # It logs each path that is asked for, and keeps metrics for it until it stops.
        known = {*BENTOML_PATHS, *(getattr(route, "path", None) for route in app.routes)}

        async def outer(scope: Scope, receive: Receive, send: Send) -> None:
            if "path" in scope and scope["path"] not in known:
                scope = {**scope, "path": "/unknown"}
            await inner(scope, receive, send)

        return outer


@bentoml.service(
    name="qelens",
    service_class=BoundedService,
    image=bentoml.images.Image(lock_python_packages=False).python_packages(*requirements()),
    http={"host": "127.0.0.1"},
    traffic={"max_concurrency": settings.max_requests},
    workers=1,
)
@bentoml.asgi_app(app)
class Qelens:
    model = ServedModel("qelens")

    def __init__(self) -> None:
        from qelens import Highlighter

        highlighter = Highlighter.load(model_folder())
        highlighter.highlight("Ready?", "Ready.")  # so that no caller waits for what loads late
        app.state.batcher = Batcher(highlighter, settings)
