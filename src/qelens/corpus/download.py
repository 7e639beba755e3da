"""Archives of the public corpora, from their pinned commits or a mirror, checked by digest."""

import os
import shutil
from pathlib import Path

import pooch

from qelens.errors import QelensError

MIRROR_VARIABLE = "QELENS_DATA_MIRROR"
_ORIGINS = {
    "mlqe-pe": "sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8",
    "eval4nlp": "eval4nlp/SharedTask2021/222f4dc403922853ee9002731efa1f59aa8b0d1a",
}
DIGESTS = dict(
    line.split() for line in Path(__file__).with_name("digests.txt").read_text().splitlines()
)


def download(name: str, folder: Path, mirror: str | None = None) -> Path:
    """Bring the archive `name`, such as `mlqe-pe/data/...`, to that path under `folder`."""
    corpus, path = name.split("/", 1)
    mirror = os.environ.get(MIRROR_VARIABLE) or mirror
    origin = f"https://raw.githubusercontent.com/{_ORIGINS[corpus]}/{path}"
    address = f"{mirror.rstrip('/')}/{name}" if mirror else origin
    destination = folder / name
    destination.parent.mkdir(parents=True, exist_ok=True)
    try:
        if address.startswith(("http://", "https://")):
            pooch.HTTPDownloader(timeout=60)(address, destination, None)
        else:
            shutil.copyfile(address, destination)
    except OSError as error:
        raise QelensError(
            f"Could not fetch {address}. To use a mirror, set {MIRROR_VARIABLE} or data.mirror in "
            f"params.yaml to a folder or URL that holds {name}. The cause: {error}"
        ) from error
    digest = pooch.file_hash(str(destination))
    if digest != DIGESTS[name]:
        raise QelensError(
            f"{address} is truncated or altered: its SHA-256 digest is {digest}, "
            f"and should be {DIGESTS[name]}."
        )
    return destination
