"""Which row of a table is its header."""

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


def find_header(rows: Iterable[Sequence[str]], options: ReadOptions) -> tuple[int, Columns]:
    """The header's position among the rows (-1 for none), and the columns that it names."""
    if options.no_header:
        return -1, _numbered(options)
    head = list(islice(((n, row) for n, row in enumerate(rows) if any(row)), HEADER_ROWS))
    # A title may name the languages too, so a row that says "source" and "translation" goes first.
    filled = [row for _, row in head]
    for at in range(1, len(head)):
        if names := _in_two_rows(filled[at - 1], filled[at]):
            head[at - 1 : at + 1] = (head[at - 1][0], []), (head[at][0], names)
            filled[at - 1 : at + 1] = [], names
    for at in sorted(range(len(head)), key=lambda at: not _is_plain_header(filled, at)):
        position, row = head[at]
        if columns := find_columns(row, options):
            if lost := sum(columns.is_filled(above) for n, above in head if n < position):
                columns.notices.append(f"passed over {lost} row(s) above the header {listed(row)}")
            if not _says_both_sides(row) and any(map(_says_both_sides, filled[at:])):
                columns.notices.append(f"took {listed(row)} as the header, as it comes first")
            return position, columns
    raise no_columns(max(filled, key=_width, default=[]), options)


def _in_two_rows(above: Sequence[str], row: Sequence[str]) -> list[str] | None:
    """Under a "Source" that is merged over them, "Language" and "Text" are two columns' names."""
    if not _says_both_sides(above):
        return None
    names, group, is_merged = [], "", False
    for top, own in zip_longest(above, row, fillvalue=""):
        group = top or group
        names.append(f"{group} {own}".strip())
        is_merged |= bool(own and not top and parse_name(names[-1])[0])
    return names if is_merged and _says_both_sides(names) else None


def _is_plain_header(rows: Sequence[Sequence[str]], at: int) -> bool:
    """Whether the row names both sides, and is no title nor a segment of a table above it."""
    if not _says_both_sides(rows[at]) or _is_title(rows, at):
        return False
    headers = (above for above in range(at) if not _is_title(rows, above))
    return not any(_continues(rows[above], rows[above + 1 : at + 1]) for above in headers)


def _is_title(rows: Sequence[Sequence[str]], at: int) -> bool:
    """Whether "Source" and "Target" have a language beside or under each, above another header."""
    row, below = rows[at], rows[at + 1 :]
    return any(
        _says_both_sides([label for label, value in cells if language_named(value[:60])])
        for cells in (pairwise(row), zip(row, below[0] if below else (), strict=False))
    ) and any(other != row and _says_both_sides(other) for other in below)


def _says_both_sides(row: Sequence[str]) -> bool:
    return SIDES.keys() <= {parse_name(name)[0] for name in row}


def _continues(header: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Whether the last row fits the header's columns, and those hold some text that is no name."""
    sides = [i for i, name in enumerate(header) if _names_a_side(name)]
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
