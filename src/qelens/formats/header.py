"""Which row of a table is its header."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise, zip_longest

from qelens.errors import QelensError
from qelens.formats.base import ReadOptions
from qelens.formats.column_names import (
    SIDES,
    chosen_columns,
    listed,
    parse_name,
)
from qelens.formats.columns import Columns, find_columns, no_columns
from qelens.text.language_tags import language_named

HEADER_ROWS = 30  # a header may be this far down, under a title
_SAMPLE_ROWS = 5
_NUMBER = re.compile(r"[-\d.,% ]+")


def find_header(rows: Iterable[Sequence[str]], options: ReadOptions) -> tuple[int, Columns]:
    """The header's position among the rows (-1 for none), and the columns that it names."""
    if options.no_header:
        return -1, _numbered(options)
    head = list(islice(((n, row) for n, row in enumerate(rows) if any(row)), HEADER_ROWS))
    positions, filled = [n for n, _ in head], [row for _, row in head]
    for at in range(1, len(filled)):
        names = _in_two_rows(filled[at - 1], filled[at])
        if names and find_columns(names, options):
            filled[at - 1 : at + 1] = [], names
    for at in _likeliest_first(filled):
        row = filled[at]
        if columns := find_columns(row, options, _numeric(filled[at + 1 :][:_SAMPLE_ROWS])):
            if lost := sum(map(columns.is_filled, filled[:at])):
                columns.notices.append(f"passed over {lost} row(s) above the header {listed(row)}")
            if not _says_both_sides(row) and any(map(_says_both_sides, filled[at:])):
                columns.notices.append(f"took {listed(row)} as the header, as it comes first")
            return positions[at], columns
    raise no_columns(max(filled, key=_width, default=[]), options)


def _likeliest_first(rows: Sequence[Sequence[str]]) -> list[int]:
    """A title may name the languages too, so a row that says "source" and "translation" leads."""
    titles = [_is_title(rows, at) for at in range(len(rows))]
    rest = [[] if is_title else row for row, is_title in zip(rows, titles, strict=True)]
    return sorted(
        range(len(rows)), key=lambda at: (titles[at], not _is_plain_header(rest[: at + 1]))
    )


def _in_two_rows(above: Sequence[str], row: Sequence[str]) -> list[str] | None:
    """Under a "Source" that is merged over them, "Language" and "Text" are two columns' names."""
    if not _says_both_sides(above):
        return None
    names, group, is_merged = [], "", False
    for top, own in zip_longest(above, row, fillvalue=""):
        group = top or group
        role, _ = parse_name(whole := f"{group} {own}".strip())
        names.append(whole if role else own or top)
        is_merged |= bool(role and own and not top)
    return names if is_merged and _says_both_sides(names) else None


def _is_plain_header(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the last row names both sides, and is not just a segment of a table above it."""
    return _says_both_sides(rows[-1]) and not any(
        _continues(above, rows[at + 1 :]) for at, above in enumerate(rows[:-1])
    )


def _is_title(rows: Sequence[Sequence[str]], at: int) -> bool:
    """Whether "Source" and "Target" have a language beside or under each, above other columns."""
    row, below = rows[at], rows[at + 1 :]
    beside, under = pairwise(row), zip(row, below[0] if below else (), strict=False)
    return _says_both_sides(row) and any(
        _says_both_sides([label for label, value in cells if language_named(value[:60])])
        and any(sides[1:] and sides != side_columns(row) for sides in map(side_columns, headers))
        # Further down, "English, Deutsch" would have been a segment, and so may be the rest.
        for cells, headers in ((beside, below), (under, below[1:2]))
    )


def _numeric(rows: Sequence[Sequence[str]]) -> list[int]:
    """The columns with more numbers than other cells."""
    columns = zip_longest(*rows, fillvalue="")
    return [
        i
        for i, cells in enumerate(columns)
        if 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) > _width(cells)
    ]


def side_columns(row: Sequence[str]) -> list[int]:
    return [i for i, name in enumerate(row) if _names_a_side(name)]


def _says_both_sides(row: Sequence[str]) -> bool:
    return SIDES.keys() <= {parse_name(name)[0] for name in row}


def _continues(header: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Whether the last row fits the header's columns, and those hold some text that is no name."""
    sides = side_columns(header)
    texts = [
        [row[i] for i in sides if i < len(row) and any(map(str.isalpha, row[i]))] for row in rows
    ]
    fits = len(texts[-1]) > 1 and _width(rows[-1]) <= _width(header)
    return fits and any(len(cells) > 1 and not all(map(_names_a_side, cells)) for cells in texts)


def _names_a_side(name: str) -> bool:
    role, language = parse_name(name)
    return role in SIDES or language is not None


def _width(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _numbered(options: ReadOptions) -> Columns:
    chosen = {"source": "1", "translation": "2"} | chosen_columns(options)
    if not all(number.isdecimal() and int(number) for number in chosen.values()):
        raise QelensError("with --no-header, columns are given by their number, from 1.")
    return Columns({role: int(number) - 1 for role, number in chosen.items()}, {}, [], {})
