"""Users' files: segments out of them, and findings back into a copy."""

from collections.abc import Callable
from pathlib import Path

from qelens.errors import QelensError
from qelens.formats.base import Document, ReadOptions
from qelens.formats.delimited import Csv, Tsv
from qelens.formats.json_files import Json, JsonLines
from qelens.formats.po import Po
from qelens.formats.tmx import Tmx
from qelens.formats.xliff import Xliff
from qelens.formats.xlsx import Xlsx

# By file name ending.
FORMATS: dict[str, Callable[[Path, ReadOptions], Document]] = {
    "csv": Csv,
    "json": Json,
    "jsonl": JsonLines,
    "mqxliff": Xliff,
    "mxliff": Xliff,
    "ndjson": JsonLines,
    "po": Po,
    "sdlxliff": Xliff,
    "tmx": Tmx,
    "tsv": Tsv,
    "xlf": Xliff,
    "xliff": Xliff,
    "xlsx": Xlsx,
}


class UnknownFormatError(QelensError):
    """Neither the ending nor the options name a format."""


def ending(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def open_document(path: Path, options: ReadOptions | None = None) -> Document:
    options = options or ReadOptions()
    name = (options.input_format or ending(path)).lower()
    if name not in FORMATS:
        raise UnknownFormatError(
            f"Cannot tell the format of {path.name}. Name it with --input-format "
            f"({', '.join(FORMATS)})."
        )
    return FORMATS[name](path, options)
