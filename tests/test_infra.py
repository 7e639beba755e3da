"""The manifests against a real Kubernetes API server, and the images' steps without an engine."""

import re
import shutil
import subprocess
import sys

import httpx
import pytest
from conftest import ROOT
from ruamel.yaml import YAML
from servers import environment, free_port, running, serving

from qelens.stages.package import build_bento

pytestmark = pytest.mark.slow


def run(*command, cwd=ROOT, **settings):
    done = subprocess.run(
        command, cwd=cwd, env=environment(settings), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done


@pytest.fixture
def kubectl(tmp_path):
    etcd, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    storage = ["etcd", f"--listen-client-urls={etcd}", f"--advertise-client-urls={etcd}"]
    storage += [f"--listen-peer-urls={peer}", f"--initial-advertise-peer-urls={peer}"]
    storage += [f"--initial-cluster=default={peer}"]
    run("openssl", "genrsa", "-out", tmp_path / "key", "2048")
    (tmp_path / "tokens").write_text("test,test,test,system:masters\n")
    port = free_port()
    url = f"https://127.0.0.1:{port}"
    api = ["kube-apiserver", f"--etcd-servers={etcd}", f"--secure-port={port}", "--cert-dir=."]
    api += ["--bind-address=127.0.0.1", "--advertise-address=127.0.0.1"]
    api += ["--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24"]
    api += ["--service-account-key-file=key", "--service-account-signing-key-file=key"]
    api += [f"--service-account-issuer={url}", "--token-auth-file=tokens"]
    api += ["--authorization-mode=RBAC"]
    client = ["kubectl", f"--server={url}", "--token=test", f"--cache-dir={tmp_path}/cache"]
    client += [f"--certificate-authority={tmp_path}/apiserver.crt"]
    with running(storage, f"{etcd}/health", tmp_path), running(api, f"{url}/readyz", tmp_path):
        yield lambda *arguments: run(*client, *arguments, KUBECONFIG=tmp_path / "none")


def test_the_manifests_pass_a_server_side_dry_run_as_restricted_pods(kubectl):
    kubectl("create", "namespace", "team")
    kubectl("label", "namespace", "team", "pod-security.kubernetes.io/warn=restricted")
    for folder, objects in (("registry", 5), ("service", 3)):
        options = "--namespace=team", "--dry-run=server", "--warnings-as-errors"
        done = kubectl("apply", "--kustomize", f"infra/{folder}", *options)
        assert done.stdout.count("created (server dry run)") == objects


def test_the_images_install_steps_give_working_components_and_server(tmp_path):
    """All but the base image, git, and taking PyTorch from its own index."""
    app, programs = tmp_path / "app", tmp_path / "venv" / "bin"
    for line in re.findall("^COPY (.*)", (ROOT / "infra/Dockerfile").read_text(), re.MULTILINE):
        *sources, target = line.split()
        (app / target).mkdir(parents=True, exist_ok=True)
        for source in map(ROOT.joinpath, sources):
            if source.is_dir():
                shutil.copytree(source, app / target, dirs_exist_ok=True)
            else:
                shutil.copy(source, app / target)
    run(sys.executable, "-m", "venv", programs.parent)
    clean = {"PATH": f"{programs}:/usr/bin:/bin", "PIP_COMPILE": "false"}
    run("infra/install.sh", cwd=app, **clean)
    stage = programs / "qelens", "stage", "--profile=smoke"
    run(*stage, "fetch", "--out=data", cwd=app, **clean)
    run(*stage, "validate", "--data=data", "--out=validation.json", cwd=app, **clean)
    training = "--data=data", "--pair=ro-en", "--objective=da", "--checkpoints=."
    run(*stage, "train", *training, "--out=winners/tiny", cwd=app, **clean)
    run(*stage, "package", "--winners=winners", "--out=out", cwd=app, **clean)
    run(programs / "python", "-m", "kfp.dsl.executor_main", "--help", cwd=app, **clean)

    # The manifest's own command, moved to loopback and to a folder here.
    deployment = next(YAML(typ="safe").load_all(ROOT / "infra/registry/server.yaml"))
    (container,) = deployment["spec"]["template"]["spec"]["containers"]
    port = free_port()
    command = " ".join(container["command"]).replace("0.0.0.0", "127.0.0.1")
    command = command.replace("=5000", f"={port}").replace("/data", str(tmp_path))
    settings = clean | {item["name"]: item["value"] for item in container["env"]}
    url = f"http://127.0.0.1:{port}"
    with running(command.split(), f"{url}/health", tmp_path, settings):
        search = f"{url}/api/2.0/mlflow/registered-models/search"
        assert httpx.get(search, headers={"Host": "qelens-mlflow:5000"}).status_code == 200


def test_a_bentos_own_requirements_are_enough_to_serve_it(model_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    bento, programs = tmp_path / "bento", tmp_path / "venv" / "bin"
    build_bento(model_folder, "tiny", tmp_path / "tiny.tar")
    shutil.unpack_archive(tmp_path / "tiny.tar", bento)
    run(sys.executable, "-m", "venv", programs.parent)
    requirements = bento / "env/python/requirements.txt"
    run(programs / "pip", "install", "--no-compile", "--requirement", requirements)
    with serving(tmp_path, tmp_path, bento, PATH=f"{programs}:/usr/bin:/bin") as (url, _):
        segment = {"source": "12 ore", "translation": "21 hours"}
        assert httpx.post(f"{url}/highlight", json={"segments": [segment]}).json()["results"]
        table = "source,translation\n12 ore,21 hours\n"
        assert httpx.post(f"{url}/review?name=a.csv", content=table).status_code == 200
