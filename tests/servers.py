"""Real servers for tests, on loopback."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

# `make test-slow` installs the servers that are not Python packages into .venv/servers.
PROGRAMS = [Path(sys.executable).parent, Path(sys.prefix) / "servers" / "bin"]


def environment(settings=None):
    path = os.pathsep.join([*map(str, PROGRAMS), os.environ["PATH"]])
    return os.environ | {"PATH": path} | {k: str(v) for k, v in (settings or {}).items()}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(command, ready_url, folder, settings=None, cwd=None):
    """Start a server, wait until it answers, and yield its process. Its log is in `folder`."""
    log = folder / f"{Path(command[0]).name}.log"
    with log.open("wb") as file:
        process = subprocess.Popen(
            list(map(str, command)),
            cwd=cwd or folder,
            env=environment(settings),
            stdout=file,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    try:
        deadline = time.monotonic() + 180
        while not _answers(ready_url):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.5)
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(10)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def serving(folder, cwd, target=".", **settings):
    """`bentoml serve`, with a store of its own in `folder`. Yields its URL and its process."""
    port = free_port()
    url, settings = f"http://127.0.0.1:{port}", {"BENTOML_HOME": folder / "bentoml"} | settings
    command = ["bentoml", "serve", target, "--port", port]
    with running(command, f"{url}/readyz", folder, settings, cwd) as process:
        yield url, process


def _answers(url):
    try:
        return httpx.get(url, verify=False, timeout=5).status_code < 500
    except httpx.TransportError:
        return False
