"""A pair's placeholders, where only the other side can tell one from plain text."""

import re

from qelens.text.placeholders import Placeholder, find_placeholders

Sides = tuple[list[Placeholder], list[Placeholder]]

_SPACE = r"(?:\s|&nbsp;|&#160;|&#8239;|\\u00[aA]0|\\u202[fF])?"
_SIGN_AFTER = re.compile(
    rf"{_SPACE}(?:(%)(?![{{(\w])|(?:US)?\$(?![{{(a-z])|USD|(?:US-)?(?i:d[oó]l+ar|долл)"
    "|美[元金]|米?ドル|달러)"
)
_DOLLAR_BEFORE = re.compile(rf"(?:USD|\$(?!$)){_SPACE}$")
_SHY = re.compile("%L?n|:[a-z_]++")


def placeholders_of(source_text: str, target_text: str) -> Sides:
    source, target = find_placeholders(source_text), find_placeholders(target_text)
    if not (source or target):
        return source, target
    if not any(found.has_colon for found in source):  # then "Erreur :fichier" only lacks a space
        target = [found for found in target if not found.has_colon]
    return _settled(source, target, target_text), _settled(target, source, source_text)


def _settled(side: list[Placeholder], other: list[Placeholder], text: str) -> list[Placeholder]:
    """The other side's `text` tells a dollar or percent sign from a placeholder's syntax."""
    # Turkish writes 5% as %5, which is also how Qt writes its fifth argument.
    percentages = {f"%{digit}" for digit in re.findall(r"(\d)\s?%(?!\w)", text)}
    # These are not found where they touch a word, as in %nmin and 至少:min个.
    shy = {"%n", "%Ln", *(found.key for found in side if found.has_colon)}
    unseen = shy.intersection(_SHY.findall(text) + _SHY.findall(text.lower()))
    unseen -= {found.key for found in other}
    unsigned = {
        sign + key: key
        for found in other
        if (key := found.key or "").startswith("{") and (sign := _sign_beside(found, text))
    }
    return [
        found._replace(start=found.start + 1, key=unsigned[found.key])
        if found.key in unsigned
        else found
        for found in side
        if found.key not in percentages and found.key not in unseen
    ]


def _sign_beside(variable: Placeholder, text: str) -> str | None:
    if sign := _SIGN_AFTER.match(text, variable.end):
        return "%" if sign[1] else "$"
    return "$" if _DOLLAR_BEFORE.search(text, max(0, variable.start - 10), variable.start) else None
