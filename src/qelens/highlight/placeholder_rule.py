"""Placeholders that a translation lost, added or broke."""

import re
from collections import Counter
from itertools import count

from qelens.highlight.choice_rule import broken_choices
from qelens.records import Segment
from qelens.text.counterparts import Sides
from qelens.text.language_tags import language_code
from qelens.text.number_words import UNSPACED_SCRIPT
from qelens.text.placeholders import Placeholder
from qelens.text.words import Offsets

_UNNAMED = re.compile(r"%(?!L?n)[a-zA-Z@]+|\{\}")
_BRACED = re.compile(r"\{\w*\}")
_TAG = re.compile(r"</?\w")
# For strftime, where each locale takes the fields that it needs.
_DATE_FORMAT = re.compile(
    r"%[-_0EO]?[YyM](?![A-Za-z_])|%[aAbB],? %|%-?[dem][/. 月-]%-?[mbB]|%-?m[/.月-]%-?[de]"
)
_DATE_FIELD = re.compile(r"%[-_0EO]?(?!s)[A-Za-z]")
_POSITION = re.compile(r"(?<=^%)\d+\$")
_COUNT = re.compile(
    r"^%(\d+\$)?l*[diu]$|\)[diu]$|(?<!ac)(?<!dis)count(?![ry])|num|total|limit|\bL?n\b",
    re.IGNORECASE,
)
_WORD_START = re.compile(r"(?<![\w%<{/])[^\W\d]{2}")
_PERCENT_NAME = re.compile("%[a-z_]{3,}+")
# In XLIFF and TMX, the code that ends what another began.
_OPENERS = {"ept": "bpt", "ex": "bx", "ec": "sc"}
_ANGULAR_CODE = re.compile(r"^<x (START|CLOSE)_(\w+?)(?:_\d+)?>$")


def wrong_placeholders(segment: Segment, sides: Sides) -> Sides:
    """Those of each side that have no counterpart, or are in a form or order that cannot work."""
    if not any(sides):
        return sides
    lost, added = _mismatched(segment, sides)
    uncounted, broken = broken_choices(segment, *sides)
    return _distinct(lost + uncounted), _distinct(added + broken)


def stray_signs(wanted: list[Placeholder], source: str, target: str) -> list[Offsets]:
    """In texts without their placeholders: a lone % or brace, where it would break formatting."""

    def lone(sign: str, text: str) -> list[Offsets]:
        return [found.span() for found in re.finditer(f"({sign})\\1?", text) if len(found[0]) == 1]

    has_braces = any(_BRACED.fullmatch(_key(found)) and not found.subject for found in wanted)
    signs = ["%"] * ("%%" in source) + ["[{}]"] * has_braces
    return [offsets for sign in signs if not lone(sign, source) for offsets in lone(sign, target)]


def _mismatched(segment: Segment, sides: Sides) -> Sides:
    source, target = map(_with_keys, sides)
    texts = segment.source, segment.translation
    if any(map(_DATE_FORMAT.search, texts)) and all(map(_DATE_FIELD.search, texts)):
        source, target = (
            [f for f in side if not _DATE_FIELD.fullmatch(_key(f))] for side in (source, target)
        )
    # Plural forms in one string repeat their placeholders as often as the language has forms.
    has_forms = any(found.subject for found in source + target) or _has_bars(segment)
    # Russian's form for 1 and 21 shows a count that the source's singular may lack.
    order_unknown = has_forms or (segment.plural and len(target) > len(source))
    if any(_POSITION.search(_key(found)) for found in source + target):
        source, target = map(
            _without_positions if order_unknown else _with_positions, (source, target)
        )
    if any(found.key == "{0}" for found in source + target):
        source, target = _numbered(source), _numbered(target)
    lost, added = _surplus(source, target, has_forms), _surplus(target, source, has_forms)
    if _needs_no_plural(segment, sides[0]):
        lost = [found for found in lost if not found.subject or _key(found).endswith(",}")]
    if segment.plural and not (lost and added):
        lost, added = _without_count(lost, source), _without_count(added, target)
    if lost or added or order_unknown:
        return lost, added
    checks = (_misnested, _ended_early)
    swapped = [] if _are_names(segment, source) else _swapped(source, target)
    return [], swapped + [f for c in checks if not c(source) for f in c(target)]


def _needs_no_plural(segment: Segment, source: list[Placeholder]) -> bool:
    """A plural that shows no count has nothing to choose in a language with one form."""
    if not any(found.subject for found in source) or any(found.counted for found in source):
        return False
    has_one_form = language_code(segment.target_lang) in ("id", "ms", "vi")
    return has_one_form or bool(UNSPACED_SCRIPT.search(segment.translation))


def _are_names(segment: Segment, source: list[Placeholder]) -> bool:
    """Drupal's %file and %dir look like %f and %d, but go in any order."""
    kept = set(_PERCENT_NAME.findall(segment.translation))
    names = (_PERCENT_NAME.match(segment.source, f.start) for f in filter(_is_next, source))
    return all(name and name[0] in kept for name in names)


def _with_keys(side: list[Placeholder]) -> list[Placeholder]:
    """What a tag's attributes hold takes the tag's place in the text."""
    return [
        found._replace(key=key, is_markup=found.is_markup and key == found.key)
        for found in side
        for key in (found.key, *found.inner_keys)
        if key
    ]


def _distinct(side: list[Placeholder]) -> list[Placeholder]:
    return list({found.start: found for found in side}.values())


def _has_bars(segment: Segment) -> bool:
    """Whether bars set plural forms apart, and not the parts of a title such as "%s | %s"."""
    source, translation = segment.source, segment.translation
    if "|" not in source:
        return False
    if source.count("|") != translation.count("|"):
        return True
    if "%s" in source and "%d" not in source:
        return False
    if " | " not in source:
        return True
    # Forms of one message share most of their words' beginnings, even "person" and "people".
    before, last = (set(_WORD_START.findall(part.lower())) for part in source.split("|")[-2:])
    return 2 * len(before & last) >= max(1, min(len(before), len(last)))


def _numbered(side: list[Placeholder]) -> list[Placeholder]:
    numbers = count()
    return [f._replace(key=f"{{{next(numbers)}}}") if f.key == "{}" else f for f in side]


def _key(placeholder: Placeholder) -> str:
    return placeholder.key or ""


def _with_positions(side: list[Placeholder]) -> list[Placeholder]:
    numbers = count(1)
    return [f._replace(key=f"%{next(numbers)}${_key(f)[1:]}") if _is_next(f) else f for f in side]


def _is_next(found: Placeholder) -> bool:
    """Whether it takes printf's next argument. %m shows an error, and takes none."""
    return bool(_UNNAMED.fullmatch(_key(found))) and found.key not in ("{}", "%m")


def _without_positions(side: list[Placeholder]) -> list[Placeholder]:
    return [found._replace(key=_POSITION.sub("", _key(found))) for found in side]


def _surplus(side: list[Placeholder], other: list[Placeholder], repeats: bool) -> list[Placeholder]:
    """A variable with a name may be used any number of times; the rest are counted."""
    left = Counter(found.key for found in other)
    surplus = []
    for found in side:
        if not left[found.key]:
            surplus.append(found)
        elif not repeats and (found.is_markup or _UNNAMED.fullmatch(_key(found))):
            left[found.key] -= 1
    return surplus


def _without_count(surplus: list[Placeholder], side: list[Placeholder]) -> list[Placeholder]:
    variables = [found for found in side if not found.is_markup]
    counts = [found for found in variables if _COUNT.search(_key(found))]
    # With no telling name, the count can still be the only variable, or any unnamed one.
    counts = counts or [f for f in variables if len(variables) == 1 or _UNNAMED.fullmatch(_key(f))]
    excused = next((found for found in surplus if found in counts), None)
    return [found for found in surplus if found != excused]


def _swapped(source: list[Placeholder], target: list[Placeholder]) -> list[Placeholder]:
    """Unnamed arguments are filled in order, so "%s: %d" cannot become "%d: %s"."""
    # A plural form may have left one out, which is safe only at the end.
    pairs = zip(filter(_is_next, source), filter(_is_next, target), strict=False)
    return [found for wanted, found in pairs if found.key != wanted.key]


def _ended_early(side: list[Placeholder]) -> list[Placeholder]:
    """Paired codes may overlap, but not end before they begin."""
    keys = [_ANGULAR_CODE.sub(_as_paired_code, _key(found)) for found in side]
    to_come, begun = Counter(keys), Counter[str]()
    for found, key in zip(side, keys, strict=True):
        name, *id_ = key.strip("<>").split(" ")
        opener = f"<{' '.join([_OPENERS.get(name, '?'), *id_])}>"
        if to_come[opener] and not begun[opener]:
            return [found]
        begun[opener] = max(0, begun[opener] - 1)
        begun[key] += 1
        to_come[key] -= 1
    return []


def _as_paired_code(code: re.Match[str]) -> str:
    return f"<{'bx' if code[1] == 'START' else 'ex'} {code[2]}>"


def _misnested(side: list[Placeholder]) -> list[Placeholder]:
    """The first closing tag that does not close the innermost open one."""
    tags = [
        (found, _key(found).strip("</>").split()[0]) for found in side if _TAG.match(_key(found))
    ]
    paired = {name for found, name in tags if _key(found).startswith("</")}
    opened: list[str] = []
    for found, name in tags:
        if _key(found).startswith("</"):
            if not opened or opened.pop() != name:
                return [found]
        elif name in paired:
            opened.append(name)
    return []
