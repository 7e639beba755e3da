"""The reports' Jinja templates."""

from jinja2 import Environment, PackageLoader, select_autoescape


def templates() -> Environment:
    return Environment(
        loader=PackageLoader("qelens.reports"),
        autoescape=select_autoescape(["html"]),
        trim_blocks=True,
        lstrip_blocks=True,
    )
