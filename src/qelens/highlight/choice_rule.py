"""ICU messages such as {n, plural, one {# file} other {# files}} that a translation broke."""

import re

from qelens.records import Segment
from qelens.text.placeholders import Placeholder

Side = list[Placeholder]

_PLURAL_FORM = re.compile(r"zero|one|two|few|many|other|=\d+")


def broken_choices(segment: Segment, source: Side, target: Side) -> tuple[Side, Side]:
    """What is no longer shown, and what a formatter would refuse in the translation."""
    choices = [found for found in target if found.subject]
    if not choices:
        return [], []
    wrong = _renamed_branches(source, target)
    if _is_whole(source, segment.source) and not _is_whole(target, segment.translation):
        wrong = wrong or choices[:1]
    subjects = {found.key: found.subject for found in source + target if found.subject}
    counts = [found for found in source if found.counted or found.key in subjects]
    # `other` serves for most numbers, so what it lacks is not made up for by another branch.
    wanted, shown = ([found for found in side if found.is_usual] for side in (source, target))
    lost = _not_shown(counts, target, subjects)
    return lost if lost or wrong else _not_shown(wanted, shown, subjects), wrong


def _not_shown(source: Side, target: Side, subjects: dict[str | None, str]) -> Side:
    def shown(side: Side) -> dict[str, Placeholder]:
        """Where each is first. A count is the same as # and by its name."""
        return {
            name: found
            for found in reversed(side)
            if not found.subject and (name := found.counted or subjects.get(found.key, found.key))
        }

    kept = shown(target)
    return [found for name, found in shown(source).items() if name not in kept]


def _renamed_branches(source: Side, target: Side) -> Side:
    """A language may need more branches, or fewer, but a new name for a lost one is translated."""
    known = {found.selector for found in source}
    if known <= {None, *(found.selector for found in target)}:
        return []
    new = (found for found in target if found.selector not in known)
    return [found for found in new if found.selector and not _PLURAL_FORM.fullmatch(found.selector)]


def _is_whole(side: Side, text: str) -> bool:
    """Whether every brace is closed, and every choice has its `other`."""
    others = sum(found.selector == "other" for found in side)
    return text.count("{") == text.count("}") and others >= sum(bool(f.subject) for f in side)
