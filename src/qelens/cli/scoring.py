"""The options and the set-up that the commands which score files have in common."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import fields
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from qelens.errors import QelensError

if TYPE_CHECKING:
    from qelens.formats.base import ReadOptions, Scored, Unit
    from qelens.highlight.jobs import Job
    from qelens.model.manifest import Thresholds

FINDINGS, FAILURE = 1, 2  # exit codes; a usage error is 2 as well
_READING = "Reading files"
_TOLD_WARNINGS = 10
_SLOW_CHUNK = 64  # methods that take many passes save their work more often


class ReadingCommand(TyperCommand):
    """Refuses a second column, sheet or file, which would silently replace the first."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            if times > 1 and getattr(option, "rich_help_panel", None) == _READING:
                hint = " `qelens compare` takes several." if "translation" in option.opts[0] else ""
                raise QelensError(f"Give {option.opts[0]} once.{hint}")
        return super().parse_args(ctx, args)


def _reading(help_: str, *names: str) -> Any:
    return typer.Option(*names, help=help_, rich_help_panel=_READING)


def _scoring(help_: str, *names: str) -> Any:
    return typer.Option(*names, help=help_, rich_help_panel="Scoring")


Model = Annotated[
    str | None, _scoring("fast, strict, ensemble, a folder, or a registry version or alias.")
]
Method = Annotated[str | None, _scoring("The attributor; by default, the model's own.")]
Pretokenized = Annotated[bool, _scoring("Take words as split by spaces.", "--pretokenized")]
Cache = Annotated[Path | None, _scoring("A file that keeps results from one run to the next.")]
TranslationFile = Annotated[Path | None, _reading("Translations of FILE's lines, one a line.")]
InputFormat = Annotated[
    str | None, _reading("Such as csv or xliff; by default, the name's ending.")
]
Encoding = Annotated[str, _reading("Of CSV, TSV, JSON and text files.")]
SourceLang = Annotated[str | None, _reading("If the file does not say, or has several.")]
TargetLang = SourceLang
Column = Annotated[str | None, _reading("A name, or a number from 1.")]
NoHeader = Annotated[bool, _reading("The table's first row is a segment.", "--no-header")]
Sheet = Annotated[str | None, _reading("The one sheet to read.")]


def read_options(arguments: dict[str, Any]) -> ReadOptions:
    """From a command's arguments, which have the same names."""
    from qelens.formats.base import ReadOptions

    names = [field.name for field in fields(ReadOptions) if field.name in arguments]
    return ReadOptions(**{name: arguments[name] for name in names})


def tell(message: str) -> None:
    from qelens.formats.findings import printable

    typer.echo(printable(message), err=True)


class Run:
    """Scores units, with a progress bar and a count of what was found."""

    def __init__(self, job: Job, bar: Any, thresholds: Thresholds) -> None:
        self._job, self._bar, self.thresholds = job, bar, thresholds
        self.counts: Counter[str] = Counter()
        self._warnings: Counter[str] = Counter()

    def score(self, units: Iterable[Unit]) -> Scored:
        from qelens.formats.findings import status

        for unit, result in self._job.run(units):
            self.counts[status(result)] += 1
            self._warnings.update(result["warnings"])
            self._bar.update()
            yield unit, result

    def tell_warnings(self) -> None:
        """For commands whose output has no place for them."""
        for warning, count in self._warnings.most_common(_TOLD_WARNINGS):
            tell(f"Warning on {count:,} of {self.counts.total():,} segments. {warning}")


@contextmanager
def start_run(
    model: str | Path | None,
    method: str | None,
    pretokenized: bool,
    journal: Path | None,
    show_progress: bool = True,
) -> Iterator[Run]:
    from tqdm import tqdm

    from qelens import Highlighter
    from qelens.highlight.jobs import CHUNK, Job, count_kept

    highlighter = Highlighter.load(model, method)
    manifest = highlighter.manifest
    if highlighter.method not in (manifest.attributor, *manifest.attributors):
        tell(
            f"This model is not calibrated for {highlighter.method}, so its spans are only a guess."
        )
    job = Job(
        partial(highlighter.highlight_segments, pretokenized=pretokenized),
        highlighter.signature(),
        f"{version('qelens')} {pretokenized}",
        journal,
        CHUNK if highlighter.method == "word_head" else _SLOW_CHUNK,
    )
    if kept := journal and count_kept(journal):
        tell(f"Reusing up to {kept:,} results of an earlier run.")
    bar = tqdm(
        unit=" segments",
        delay=3,
        mininterval=3,
        miniters=1,
        smoothing=0,
        leave=False,
        disable=not show_progress,
    )
    with closing(job), bar:
        yield Run(job, bar, manifest.thresholds)
