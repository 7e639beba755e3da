"""Variables and markup, which a translation must carry over but which are not words."""

import re
from typing import NamedTuple

_PLACEHOLDER = re.compile(
    r"(?P<markup></?[A-Za-z][\w:-]*(?:\s+[\w:-]+=\"[^\"<>]*\")*\s*/?>)"
    r"|\{\{\s*[\w.]+\s*\}\}|\{[\w.]*\}|%(?:\(\w+\)|\d+\$)?[sdif]\b"
)


class Placeholder(NamedTuple):
    start: int
    end: int
    is_markup: bool  # Markup wraps words; a variable stands in for one.


def find_placeholders(text: str) -> list[Placeholder]:
    return [
        Placeholder(*match.span(), is_markup=match["markup"] is not None)
        for match in _PLACEHOLDER.finditer(text)
    ]
