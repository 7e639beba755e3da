"""Which of a table's columns, or of a JSON object's keys, holds what."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from qelens.errors import QelensError
from qelens.formats.base import ReadOptions, Unit
from qelens.formats.column_names import (
    SIDES,
    USUAL_NAMES,
    chosen_columns,
    listed,
    named_columns,
    parse_name,
    parse_names,
    plain,
)
from qelens.records import Segment
from qelens.text.language_tags import is_tag_of, matching_tags, normal_tag


class NoColumnsError(QelensError):
    """Nothing in a file looks like a source and its translation."""


@dataclass(frozen=True)
class Columns:
    index: dict[str, int]  # by role
    tags: dict[int, str]  # by column, where its name gives a language
    notices: list[str]
    unclear: dict[str, str]  # by role; an error only where the judgements are wanted

    def unit(
        self,
        cells: Sequence[Any],
        line: int,
        anchor: Any = None,
        problem: str | None = None,
    ) -> Unit:
        fields = {role: cells[i] if i < len(cells) else "" for role, i in self.index.items()}
        for role in SIDES:
            if not isinstance(fields[role], str):
                kind = type(fields[role]).__name__.lower()
                found = "null" if fields[role] is None else f"a {kind}"
                problem, fields[role] = f"The {role} is {found}, not text.", ""
        id_ = fields.get("id")
        id_ = None if id_ in (None, "") else str(id_)
        source_lang, target_lang = (
            str(fields.get(key) or self.tags.get(self.index[role], "")) or None
            for role, key in SIDES.items()
        )
        segment = Segment(fields["source"], fields["translation"], id_, source_lang, target_lang)
        return Unit(segment, line, problem, anchor, fields, self.unclear)

    def is_filled(self, cells: Sequence[str]) -> bool:
        return all(self.index[role] < len(cells) and cells[self.index[role]] for role in SIDES)

    def holds_segment(self, cells: Sequence[str], header: Sequence[str]) -> bool:
        """A blank row does not, and nor does the header repeated where files were joined."""
        sides = [i for role in SIDES if (i := self.index[role]) < len(cells)]
        is_alike = all(
            cell.casefold() == name.casefold()
            or is_tag_of(cell, self.tags.get(i))  # as "de-DE" is under "German"
            or not (cell or i in sides)
            for i, (cell, name) in enumerate(zip(cells, header, strict=False))
        )
        # Under a header of two rows both names may be "Text", which is also a translation.
        kept = {cells[i] for i in sides if i < len(header) and cells[i] == header[i]}
        repeats = bool(header) and (is_alike or len(kept) == len(sides))
        return any(cells[i].strip() for i in sides) and not repeats


def no_columns(names: Sequence[str], options: ReadOptions) -> NoColumnsError:
    for role, wanted in chosen_columns(options).items():
        if names and not named_columns(wanted, names):
            return NoColumnsError(
                f"--{role.replace('_', '-')}-column is {listed([wanted])}, which is not among "
                f"{listed(names)}."
            )
    return NoColumnsError(
        f"found no source and translation among {listed(names)}. Name them with --source-column "
        "and --translation-column, or use --no-header for a table."
        if names
        else "it is empty, so there is no source and translation."
    )


def find_columns(
    names: Sequence[str], options: ReadOptions, numeric: Collection[int] = ()
) -> Columns | None:
    """None if these do not name both sides. Raises if they name too many.

    The `numeric` columns are known to hold no text.
    """
    parsed = parse_names(names, options, numeric)
    candidates = {
        role: [i for i, (found, _) in enumerate(parsed) if found == role] for role in USUAL_NAMES
    }
    chosen = chosen_columns(options)
    for role, wanted in chosen.items():
        candidates[role] = named_columns(wanted, names)
        if not candidates[role]:
            return None
    taken = {i for role in chosen for i in candidates[role]}
    unclear = {}
    for role in candidates.keys() - chosen.keys():
        found = [i for i in candidates[role] if i not in taken]
        if len(found) > 1:
            unclear[role] = str(_ambiguity(role, found, names))
        candidates[role] = [i for i in found if plain(names[i]) == plain(role)] or found
    tags = {i: tag for i, (_, tag) in enumerate(parsed) if tag}
    spare = [i for i in tags if not parsed[i][0] and i not in taken]
    notices = _languages_passed_over(candidates, spare, tags, names, options)
    notices += _fill_by_language(candidates, spare, tags, options)
    _fill_by_lookalike(candidates, spare, names, options)
    if not all(candidates[role] for role in SIDES):
        return None
    for role in SIDES:
        if len(candidates[role]) > 1:
            raise _ambiguity(role, candidates[role], names)
    index = {role: found[0] for role, found in candidates.items() if found}
    if index["source"] == index["translation"]:
        return None
    if unused := [i for i in spare if i not in index.values()]:
        _refuse_false_friends(index, unused, names, chosen)
        is_asked_for = options.target_lang and index["translation"] in tags
        if not (notices or is_asked_for or chosen.keys() & SIDES):
            notices.append(
                f"passed over {listed([names[i] for i in unused])}; see --translation-column"
            )
    return Columns(index, tags, notices, unclear)


def _in_language(
    wanted: str | None, columns: list[int], tags: dict[int, str], any_variety: bool = True
) -> list[int]:
    pool = [i for i in columns if i in tags]
    matches = matching_tags(wanted or "", (tags[i] for i in pool), any_variety)
    return [i for i in pool if tags[i] in matches]


def _ambiguity(role: str, columns: list[int], names: Sequence[str]) -> QelensError:
    name = role.replace("_", "-")
    return QelensError(
        f"any of {listed([names[i] for i in columns])} could be the {name}. "
        f"Choose one with --{name}-column."
    )


def _refuse_false_friends(
    index: dict[str, int], unused: list[int], names: Sequence[str], chosen: dict[str, str]
) -> None:
    """Beside a language's column, "Translated" may be a status, and a late "Source" an origin."""
    source, translation = index["source"], index["translation"]
    if "translation" not in chosen and plain(names[translation]) == "translated":
        raise _ambiguity("translation", [*unused, translation], names)
    is_late = unused[0] < translation < source and parse_name(names[source]) == ("source", None)
    if "source" not in chosen and is_late:
        raise _ambiguity("source", [unused[0], source], names)


def _languages_passed_over(
    candidates: dict[str, list[int]],
    spare: list[int],
    tags: dict[int, str],
    names: Sequence[str],
    options: ReadOptions,
) -> list[str]:
    """A usual name goes before one language's column, which may hold a reference.

    Against a column for each language that was asked for, neither is the likelier.
    """
    asked = {role: _in_language(getattr(options, key), spare, tags) for role, key in SIDES.items()}
    has_both = all(asked.values()) and asked["source"] != asked["translation"]
    notices = []
    for role in SIDES:
        if asked[role] and candidates[role] and role not in chosen_columns(options):
            if has_both:
                raise _ambiguity(role, candidates[role] + asked[role], names)
            notices.append(
                f"did not take {tags[asked[role][0]]} as the {role}; see --{role}-column"
            )
    return notices


def _fill_by_lookalike(
    candidates: dict[str, list[int]], spare: list[int], names: Sequence[str], options: ReadOptions
) -> None:
    """Take "id" or "no" for the language asked for, if it comes after another language."""
    wanted = options.target_lang or ""
    if wanted and not candidates["translation"] and set(candidates["source"]) & set(spare):
        later = range(candidates["source"][0] + 1, len(names))
        found = [i for i in later if normal_tag(names[i]) == normal_tag(wanted)]
        candidates["translation"] = found
        candidates["id"] = [i for i in candidates["id"] if i not in found]


def _fill_by_language(
    candidates: dict[str, list[int]], spare: list[int], tags: dict[int, str], options: ReadOptions
) -> list[str]:
    """Settle sides with the columns that are named after languages. Says what it assumed."""
    open_roles = []
    for role, option in SIDES.items():
        if (wanted := getattr(options, option)) and len(candidates[role]) != 1:
            matches = _in_language(wanted, candidates[role] or spare, tags)
            if role != "source" and matches and not _in_language(wanted, matches, tags, False):
                raise QelensError(f"it has {tags[matches[0]]}, and --target-lang is {wanted}.")
            candidates[role] = matches or candidates[role]
            spare = [i for i in spare if i not in candidates[role]]
        elif not candidates[role]:
            open_roles.append(role)
    if len(open_roles) == len(spare) == 2:
        candidates["source"], candidates["translation"] = spare[:1], spare[1:]
        source, target = (tags[i] for i in spare)
        return [f"took {source} as the source, as it comes before {target}; see --source-lang"]
    if len(spare) >= len(open_roles):
        candidates.update(dict.fromkeys(open_roles, spare))
    return []
