"""`qelens models`: the registry."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from qelens.cli.tables import print_table

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from qelens.registry.versions import Registry, Version

app = typer.Typer(no_args_is_help=True, help="List, compare, promote and roll back models.")

Reference = Annotated[str, typer.Argument(help="NAME:VERSION, NAME@ALIAS, or NAME's champion.")]


@app.callback()
def options(
    context: typer.Context,
    registry: Annotated[
        str | None, typer.Option(help="A folder or URL; else QELENS_REGISTRY, or ./registry.")
    ] = None,
) -> None:
    context.obj = registry


@app.command("list")
def list_versions(
    context: typer.Context,
    as_json: Annotated[bool, typer.Option("--json", help="Print everything, as JSON.")] = False,
) -> None:
    """Show every version, with its aliases and dev metrics."""
    with _registry(context) as registry:
        versions = [version for name in registry.names() for version in registry.versions(name)]
    if as_json:
        typer.echo(json.dumps([_details(version) for version in versions]))
    else:
        _print_table(versions)


@app.command()
def compare(context: typer.Context, challenger: Reference, holder: Reference) -> None:
    """Show how two versions differ, and whether the first would replace the second."""
    from qelens.registry.record import objection

    with _registry(context) as registry:
        first, second = registry.find(challenger), registry.find(holder)
    _print_table([first, second])
    ours, theirs = (_flat(v.record.settings | v.record.data_digests) for v in (first, second))
    for key in sorted(ours | theirs):
        if ours.get(key) != theirs.get(key):
            typer.echo(f"{key}: {ours.get(key)} against {theirs.get(key)}")
    reason = objection(first.record, second.record, _margin(first))
    verdict = f"would stay: {reason}" if reason else "would give way"
    typer.echo(f"If {first} arrived with {second} as champion, the champion {verdict}.")


@app.command()
def promote(
    context: typer.Context,
    model: Reference,
    force: Annotated[bool, typer.Option("--force", help="Even if it is no better.")] = False,
) -> None:
    """Make a version the champion of its name."""
    with _registry(context) as registry:
        version = registry.find(model)
        registry.promote(version, _margin(version), force)
    typer.echo(f"{version} is the champion.")


@app.command()
def rollback(context: typer.Context, name: Annotated[str, typer.Argument()] = "champion") -> None:
    """Go back to the champion before this one. A lone model's name may be left out."""
    with _registry(context) as registry:
        typer.echo(f"{registry.roll_back(name)} is the champion.")


@app.command()
def package(
    context: typer.Context,
    model: Reference,
    out: Annotated[Path, typer.Option("--output", "-o", help="The .tar file to write.")],
) -> None:
    """Build a version's bento, for `bentoml import`, and print its tag."""
    from qelens.stages.package import build_bento

    if out.suffix != ".tar":
        raise typer.BadParameter("BentoML needs the name to end in .tar.", param_hint="--output")
    with _registry(context) as registry:
        version = registry.find(model)
        typer.echo(build_bento(registry.folder(version), version.name, out))


def _registry(context: typer.Context) -> AbstractContextManager[Registry]:
    from qelens.registry.versions import open_registry

    return open_registry(context.obj)


def _margin(version: Version) -> float:
    """The margin of the run that made it."""
    return version.record.settings["registry"]["pearson_margin"]


def _details(version: Version) -> dict[str, Any]:
    record = version.record
    return {
        "name": version.name,
        "version": version.number,
        "aliases": version.aliases,
        "verdict": version.verdict,
        "auc": round(record.auc, 4),
        "rows": record.rows,
        **record.model_dump(exclude={"row_aucs"}),
    }


def _print_table(versions: Sequence[Version]) -> None:
    rows = [["version", "aliases", "objective", "method", "auc", "rows", "pearson", "fingerprint"]]
    for version in versions:
        record = version.record
        about = [str(version), ",".join(version.aliases), record.objective, record.method]
        figures = [f"{record.auc:.4f}", str(record.rows), f"{record.pearson:.4f}"]
        rows.append([*about, *figures, record.fingerprint[:12]])
    print_table(rows)


def _flat(settings: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        name = prefix + key
        flat |= _flat(value, f"{name}.") if isinstance(value, dict) else {name: value}
    return flat
