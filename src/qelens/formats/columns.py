"""Which of a table's columns, or of a JSON object's keys, holds what."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from qelens.errors import QelensError
from qelens.formats.base import ReadOptions, Unit
from qelens.formats.findings import printable
from qelens.formats.language_tags import language_named, matching_tags
from qelens.records import Segment

HEADER_ROWS = 30  # a header may be this far down, under a title

_USUAL_NAMES = {
    "source": "source src original orig msgid",
    "translation": "translation target tgt trg mt machinetranslation mtoutput hypothesis hyp "
    "translated msgstr",
    "id": "id segmentid segid stringid unitid key",
    "source_lang": "sourcelang sourcelanguage srclang sourcelocale",
    "target_lang": "targetlang targetlanguage tgtlang trglang targetlocale",
    "post_edit": "postedit postedited postediting pe corrected revised final",
    "score": "score da humanscore rating",
}
_ROLES = {name: role for role, names in _USUAL_NAMES.items() for name in names.split()}
_SIDES = {"source": "source_lang", "translation": "target_lang"}


class NoColumnsError(QelensError):
    """Nothing in a file looks like a source and its translation."""


@dataclass(frozen=True)
class Columns:
    index: dict[str, int]  # by role
    languages: dict[str, str]  # by role, where a column's name gives one
    notices: list[str]

    def unit(
        self,
        cells: Sequence[Any],
        line: int,
        anchor: Any = None,
        problem: str | None = None,
        default_id: str | None = None,
    ) -> Unit:
        fields = {role: cells[i] if i < len(cells) else "" for role, i in self.index.items()}
        for role in _SIDES:
            if not isinstance(fields[role], str):
                found = "null" if fields[role] is None else f"a {type(fields[role]).__name__}"
                problem, fields[role] = f"The {role} is {found}, not text.", ""
        id_ = fields.get("id")
        id_ = default_id if id_ in (None, "") else str(id_)
        source_lang, target_lang = (
            str(fields.get(key) or self.languages.get(role, "")) or None
            for role, key in _SIDES.items()
        )
        segment = Segment(fields["source"], fields["translation"], id_, source_lang, target_lang)
        return Unit(segment, line, problem, anchor, fields)

    def is_filled(self, cells: Sequence[str]) -> bool:
        return all(self.index[role] < len(cells) and cells[self.index[role]] for role in _SIDES)

    def holds_segment(self, cells: Sequence[str], header: Sequence[str]) -> bool:
        """A blank row does not, and nor does the header repeated where files were joined."""
        sides = [i for role in _SIDES if (i := self.index[role]) < len(cells)]
        repeats = bool(header) and all(cells[i] == header[i] for i in sides)
        return any(cells[i].strip() for i in sides) and not repeats


def find_header(rows: Iterable[Sequence[str]], options: ReadOptions) -> tuple[int, Columns]:
    """The header's position among the rows (-1 for none), and the columns that it names."""
    if options.no_header:
        return -1, _numbered(options)
    head = list(islice(((n, row) for n, row in enumerate(rows) if any(row)), HEADER_ROWS))
    # A title may name the languages too, so a row that says "source" and "translation" goes first.
    plainest = sorted(head, key=lambda item: not _SIDES.keys() <= {_parse(n)[0] for n in item[1]})
    for position, row in plainest:
        if columns := find_columns(row, options):
            if lost := sum(columns.is_filled(above) for n, above in head if n < position):
                columns.notices.append(f"passed over {lost} row(s) above the header {_listed(row)}")
            return position, columns
    raise no_columns(max((row for _, row in head), key=lambda r: sum(map(bool, r)), default=[]))


def no_columns(names: Sequence[str]) -> NoColumnsError:
    return NoColumnsError(
        f"found no source and translation among {_listed(names)}. Name them with --source-column "
        "and --translation-column, or use --no-header for a table."
        if names
        else "it is empty, so there is no source and translation."
    )


def find_columns(names: Sequence[str], options: ReadOptions) -> Columns | None:
    """None if these do not name both sides. Raises if they name too many."""
    parsed = [_parse(name) for name in names]
    candidates = {
        role: [i for i, (found, _) in enumerate(parsed) if found == role] for role in _USUAL_NAMES
    }
    chosen = _chosen(options)
    for role, wanted in chosen.items():
        candidates[role] = [i for i, name in enumerate(names) if _plain(name) == _plain(wanted)]
        if not candidates[role] and wanted.isdecimal() and 0 < int(wanted) <= len(names):
            candidates[role] = [int(wanted) - 1] if names[int(wanted) - 1].strip() else []
        if not candidates[role]:
            return None
    taken = {i for role in chosen for i in candidates[role]}
    for role in candidates.keys() - chosen.keys():
        found = [i for i in candidates[role] if i not in taken]
        candidates[role] = [i for i in found if _plain(names[i]) == _plain(role)] or found
    tags = {i: tag for i, (_, tag) in enumerate(parsed) if tag}
    spare = [i for i in tags if not parsed[i][0] and i not in taken]
    notices = _fill_by_language(candidates, spare, tags, options)
    if not all(candidates[role] for role in _SIDES):
        return None
    for role in _SIDES:
        if len(candidates[role]) > 1:
            raise QelensError(
                f"any of {_listed([names[i] for i in candidates[role]])} could be the {role}. "
                f"Choose one with --{role}-column."
            )
    index = {role: found[0] for role, found in candidates.items() if found}
    if index["source"] == index["translation"]:
        return None
    return Columns(
        index, {role: tags[index[role]] for role in _SIDES if index[role] in tags}, notices
    )


def _fill_by_language(
    candidates: dict[str, list[int]], spare: list[int], tags: dict[int, str], options: ReadOptions
) -> list[str]:
    """Settle sides with the columns that are named after languages. Says what it assumed."""
    open_roles = []
    for role, option in _SIDES.items():
        if (wanted := getattr(options, option)) and len(candidates[role]) != 1:
            pool = [i for i in candidates[role] or spare if i in tags]
            matches = matching_tags(wanted, (tags[i] for i in pool))
            candidates[role] = [i for i in pool if tags[i] in matches] or candidates[role]
            spare = [i for i in spare if i not in candidates[role]]
        elif not candidates[role]:
            open_roles.append(role)
    if len(open_roles) == len(spare) == 2:
        candidates["source"], candidates["translation"] = spare[:1], spare[1:]
        return [f"took {tags[spare[0]]} as the source, as it comes first; see --source-lang"]
    if len(spare) >= len(open_roles):
        candidates.update(dict.fromkeys(open_roles, spare))
    return []


def _parse(name: str) -> tuple[str | None, str | None]:
    """The role and the language in a name such as "Source text (en-US)"."""
    if len(name) > 60:
        return None, None
    if role := _role(name):
        return role, None
    for cut in re.finditer(r"[\s_:(\[-]+", name):
        left, right = name[: cut.start()], name[cut.end() :].rstrip(")] ")
        for label, language in ((left, right), (right, left)):
            if _role(label) in _SIDES and (tag := language_named(language)):
                return _role(label), tag
    return None, language_named(name)


def _role(name: str) -> str | None:
    return _ROLES.get(re.sub(r"(?<=.)(?:text|segment|string|sentence|s)$", "", _plain(name)))


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def _chosen(options: ReadOptions) -> dict[str, str]:
    return {
        role: name for role in _USUAL_NAMES if (name := getattr(options, f"{role}_column", None))
    }


def _numbered(options: ReadOptions) -> Columns:
    chosen = {"source": "1", "translation": "2"} | _chosen(options)
    if not all(number.isdecimal() and int(number) for number in chosen.values()):
        raise QelensError("with --no-header, columns are given by their number, from 1.")
    return Columns({role: int(number) - 1 for role, number in chosen.items()}, {}, [])


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"'{printable(name[:40])}'" for name in names[:12] if name)
