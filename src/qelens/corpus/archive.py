"""Lines of text from a corpus archive."""

import tarfile
from pathlib import Path

from qelens.errors import QelensError


class Archive:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            with tarfile.open(path) as tar:
                self._files = {
                    Path(member.name).name: file.read()
                    for member in tar
                    if (file := tar.extractfile(member))
                }
        except (tarfile.TarError, EOFError, OSError) as error:
            raise QelensError(f"{path} is truncated or not an archive: {error}") from error

    def lines(self, name: str) -> list[str]:
        if name not in self._files:
            raise QelensError(f"{self.path} has no file named {name}.")
        # Split as bytes: str.splitlines would also break at separators inside a sentence.
        return [line.decode() for line in self._files[name].splitlines()]
