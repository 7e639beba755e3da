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
_OTHER_WORKBOOKS = ("ods", "xls", "xlsm")
_OTHER_LOCALISATION_FILES = (
    "arb", "mqxlz", "properties", "resw", "resx", "sdlppx", "sdlrpx", "strings", "stringsdict",
    "txlf", "xcstrings", "xlz",
)  # fmt: skip


class UnknownFormatError(QelensError):
    """Neither the ending nor the options name a format."""


def ending(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def readable_export(path: Path) -> str | None:
    """What to export a file as, if it holds translations in a format that is not read."""
    if ending(path) == "ts":  # Qt's, or TypeScript
        with path.open("rb") as file:
            return "XLIFF" if b"<TS " in file.read(512) else None
    if ending(path) in _OTHER_WORKBOOKS:
        return "xlsx"
    return "XLIFF" if ending(path) in _OTHER_LOCALISATION_FILES else None


def open_document(path: Path, options: ReadOptions | None = None) -> Document:
    options = options or ReadOptions()
    name = (options.input_format or ending(path)).lower()
    if name not in FORMATS:
        if export := readable_export(path):
            raise QelensError(f"qelens cannot read {path.name}. Export it as {export}.")
        raise UnknownFormatError(
            f"Cannot tell the format of {path.name}. Name it with --input-format "
            f"({', '.join(FORMATS)})."
        )
    return FORMATS[name](path, options)
