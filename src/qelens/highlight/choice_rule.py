"""ICU messages such as {n, plural, one {# file} other {# files}} that a translation broke."""

import re

from qelens.records import Segment
from qelens.text.placeholders import Placeholder

Side = list[Placeholder]

_PLURAL_FORM = re.compile(r"zero|one|two|few|many|other|=\d+")


def broken_choices(segment: Segment, source: Side, target: Side) -> tuple[Side, Side]:
    """A count that is no longer shown, and what a formatter would refuse in the translation."""
    choices = [found for found in target if found.subject]
    if not choices:
        return [], []
    wrong = _renamed_branches(source, target)
    if _is_whole(source, segment.source) and not _is_whole(target, segment.translation):
        wrong = wrong or choices[:1]
    subjects = {found.key: found.subject for found in source + target if found.subject}
    wanted, shown = (_first_counts(side, subjects) for side in (source, target))
    return [found for subject, found in wanted.items() if subject not in shown], wrong


def _first_counts(side: Side, subjects: dict[str | None, str]) -> dict[str, Placeholder]:
    """Where each subject is first shown, as # or by its name."""
    counts: dict[str, Placeholder] = {}
    for found in side:
        if not found.is_markup and (subject := found.counted or subjects.get(found.key)):
            counts.setdefault(subject, found)
    return counts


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
