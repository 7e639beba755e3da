"""What a column's name says of its role and its language."""

import re
from collections.abc import Collection, Sequence

from qelens.formats.base import ReadOptions
from qelens.formats.findings import printable
from qelens.text.language_tags import language_code, language_named

USUAL_NAMES = {
    "source": "source src original orig msgid",
    "translation": "translation target tgt trg mt machinetranslation mtoutput hypothesis hyp "
    "translated msgstr",
    "id": "id segmentid segid stringid unitid key",
    "source_lang": "sourcelang sourcelanguage srclang sourcelocale",
    "target_lang": "targetlang targetlanguage tgtlang trglang targetlocale",
    "post_edit": "postedit postedited postediting pe corrected revised final",
    "score": "score da humanscore rating",
}
_ROLES = {name: role for role, names in USUAL_NAMES.items() for name in names.split()}
SIDES = {"source": "source_lang", "translation": "target_lang"}


def parse_names(
    names: Sequence[str], options: ReadOptions, numeric: Collection[int]
) -> list[tuple[str | None, str | None]]:
    """After a language's column, "no" is Norwegian, and "id" is Indonesian if there is a key."""
    parsed = [parse_name(name) for name in names]
    roles = [role for role, _ in parsed]
    for i, name in enumerate(names):
        if plain(name) == "da" and i not in numeric and _has_danish(names, options):
            parsed[i] = None, "da"
    if not SIDES.keys() & roles:
        first = next((i for i, (_, tag) in enumerate(parsed) if tag), len(names))
        lookalikes = ("no", "id") if "id" in roles[:first] else ("no",)
        for i in range(first, len(names)):
            if (name := names[i].strip().lower()) in lookalikes:
                parsed[i] = None, name
    return parsed


def _has_danish(names: Sequence[str], options: ReadOptions) -> bool:
    """Whether "da" is the language, and no score: it is asked for, or stands among other codes."""
    roles, tags = zip(*map(parse_name, names), strict=True)
    unnamed = [role for role in SIDES if role not in roles and role not in chosen_columns(options)]
    asked = {language_code(getattr(options, SIDES[role])) for role in unnamed}
    has_codes = not set(map(plain, names)).isdisjoint(plain(tag) for tag in tags if tag)
    is_open = "translation" in unnamed and not options.target_lang
    return "da" not in map(language_code, tags) and ("da" in asked or (is_open and has_codes))


def parse_name(name: str) -> tuple[str | None, str | None]:
    """The role and the language in a name such as "Source text (en-US)"."""
    if len(name) > 60:
        return None, None
    if role := _role(name):
        return role, None
    for cut in re.finditer(r"[\s_:(\[-]+", name):
        left, right = name[: cut.start()], name[cut.end() :].rstrip(")] ")
        for label, language in ((left, right), (right, left)):
            if _role(label) in SIDES and (tag := language_named(language)):
                return _role(label), tag
    return None, language_named(name)


def _role(name: str) -> str | None:
    return _ROLES.get(re.sub(r"(?<=.)(?:text|segment|string|sentence|s)$", "", plain(name)))


def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def named_columns(wanted: str, names: Sequence[str]) -> list[int]:
    """The columns with this name, exactly or else loosely, or else the one with this number."""
    filled = {i: name.strip() for i, name in enumerate(names) if name.strip()}
    return (
        [i for i, name in filled.items() if name == wanted]
        or [i for i, name in filled.items() if plain(name) == plain(wanted)]
        or [i for i in filled if wanted == str(i + 1)]
    )


def chosen_columns(options: ReadOptions) -> dict[str, str]:
    return {
        role: name for role in USUAL_NAMES if (name := getattr(options, f"{role}_column", None))
    }


def listed(names: Sequence[str]) -> str:
    return ", ".join(f"'{printable(name[:40])}'" for name in names[:12] if name)
