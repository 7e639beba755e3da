"""Placeholders that a translation lost, added or broke."""

import re
from collections import Counter

from qelens.records import Segment
from qelens.text.placeholders import Placeholder, find_placeholders

Sides = tuple[list[Placeholder], list[Placeholder]]

_UNNAMED = re.compile(r"%[a-zA-Z@]+|\{\}")
_POSITION = re.compile(r"(?<=^%)\d+\$")
_COUNT = re.compile(r"^%(\d+\$)?l*[diu]$|\)[diu]$|count|num|total|limit|\bn\b", re.IGNORECASE)


def placeholders_of(segment: Segment) -> Sides:
    def find(text: str, other: str) -> list[Placeholder]:
        # Turkish writes 5% as %5, which is also how Qt writes its fifth argument.
        percentages = {f"%{digit}" for digit in re.findall(r"(\d)\s?%(?!\w)", other)}
        return [found for found in find_placeholders(text) if found.key not in percentages]

    return find(segment.source, segment.translation), find(segment.translation, segment.source)


def wrong_placeholders(segment: Segment, sides: Sides) -> Sides:
    """Those of each side that have no counterpart, or are in an order that cannot work."""
    source, target = ([found for found in side if found.key] for side in sides)
    reordered = any(_POSITION.search(_key(found)) for found in source + target)
    if reordered and any(_UNNAMED.fullmatch(_key(found)) for found in source + target):
        source, target = _without_positions(source), _without_positions(target)
    # Plural forms in one string repeat their placeholders as often as the language has forms.
    has_forms = "|" in segment.source or any(_key(found).endswith(",}") for found in source)
    lost, added = _surplus(source, target, has_forms), _surplus(target, source, has_forms)
    if segment.plural and not (lost and added):
        return _without_count(lost, source), _without_count(added, target)
    if lost or added or has_forms:
        return lost, added
    swapped = [] if reordered else _swapped(source, target)
    return [], swapped + ([] if _closed_early(source) else _closed_early(target))


def _key(placeholder: Placeholder) -> str:
    return placeholder.key or ""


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
    unnamed = ([f for f in side if _UNNAMED.fullmatch(_key(f))] for side in (source, target))
    return [found for wanted, found in zip(*unnamed, strict=True) if found.key != wanted.key]


def _closed_early(side: list[Placeholder]) -> list[Placeholder]:
    opened: Counter[str] = Counter()
    early = []
    for found in side:
        if _key(found).startswith("<"):
            name, closes = _key(found).strip("</>").split()[0], _key(found).startswith("</")
            opened[name] += -1 if closes else 1
            if closes and opened[name] < 0:
                early.append(found)
    return early
