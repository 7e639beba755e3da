"""Checks for what a model should not be trusted with."""

import re
from bisect import insort
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter

from qelens.highlight.language_rule import is_in_another_language
from qelens.highlight.number_rule import compare_numbers
from qelens.highlight.placeholder_rule import stray_signs, wrong_placeholders
from qelens.highlight.swap_rule import swapped_units, swapped_weekdays
from qelens.records import Segment, Severity, Span, is_untranslated
from qelens.text.counterparts import Sides, placeholders_of
from qelens.text.numbers import find_numbers
from qelens.text.placeholders import Placeholder
from qelens.text.spelling import unescaped, without_escapes
from qelens.text.words import Offsets

_TAKEN = "\0"  # stands in for text that an earlier rule has dealt with
_UNTAKEN = re.compile(f"[^{_TAKEN}]+")
# In many languages "{date} at {time}" needs no word.
_ONLY_A_LINK = re.compile(r"\0++ (?:at|by|for|from|in|of|on) \0++")
# Chinese, Japanese, Korean and Thai run on after an address with no space.
_IN_ADDRESS = r"[^\s\0()\[\]|`<>\"«»\u0e00-\u0eff\u2010-\u206f\u3000-\ud7ff\uff00-\uffef]"
_ADDRESS = re.compile(
    r"(?<![A-Za-z])(?:(?:https?|ftp)://|www\.)"
    rf"(?:{_IN_ADDRESS}|[(\[]{_IN_ADDRESS}*+[)\]]|(?<=[/=])\0++(?=[/&#]|\?\w))+"  # or a variable
    r"(?<![.,;:!?'*\]।॥،؛؟۔։።፣၊။។])"
    # A hyphen at either end joins a word, as in Hebrew and Bengali.
    r"|(?<![A-Za-z0-9._+])(?<![A-Za-z0-9._+-]-)(?!-)[A-Za-z0-9._+-]++@[A-Za-z0-9-]++"
    r"(?:\.[A-Za-z0-9]++(?:-++[A-Za-z0-9]++)*+)++",
    re.IGNORECASE,
)
_HOST = re.compile(r"^(?:\w++://)?[^/?#]*+")
# What grammar puts on an address: a.org'a, a.org:iin, www.a.org-Website, a.orgवर.
_ENDING = re.compile(
    r"[':][a-zäöüçğış]{1,5}$|(?P<host>\.[a-z]++)-[^\W\d_]++$|(?<=[a-z0-9])-?[^\0-ɏ]{1,8}$"
)
_LATIN = r"A-Za-z0-9_À-ɏ"
_TOKEN = re.compile(rf"(?<![{_LATIN}-])(?:--)?[{_LATIN}]++(?:[./\\-][{_LATIN}]++)*+")
_CODE = re.compile(
    r"^--|\w_\w|\\"  # --force, user_id, a\path
    r"|^[a-zA-Z][a-z]*[a-z][A-Z][a-z]|^[a-z][A-Z]"  # getName, PowerPoint, iOS
    r"|^[A-Za-z]+\d|^[A-Z]+-\d"  # mp3, UTF-8
    r"|\w\w\.[a-z]{2,4}$"  # setup.py, example.org
)


@dataclass
class SideFindings:
    spans: list[Span] = field(default_factory=list)  # sorted, and never overlapping
    # Text rightly carried over as it is, which the model may not flag.
    verified: list[Offsets] = field(default_factory=list)


class _Side:
    """Each rule sees only what the rules before it left, so findings cannot overlap."""

    def __init__(self, text: str) -> None:
        self.text, self.rest = text, without_escapes(text)
        self.findings = SideFindings()
        self._places: Sequence[int] = range(len(text) + 1)  # in `text`, of each in `rest`

    def verify(self, start: int, end: int) -> None:
        self.findings.verified.append((self._places[start], self._places[end]))

    def flag(self, start: int, end: int, kind: str, severity: Severity = "major") -> None:
        start, end = self._places[start], self._places[end]
        span = Span(text=self.text[start:end], start=start, end=end, severity=severity, kind=kind)
        insort(self.findings.spans, span, key=itemgetter("start"))

    def take(self, ranges: Iterable[Offsets]) -> None:
        parts, position = [], 0
        for start, end in ranges:
            parts += [self.rest[position:start], _TAKEN * (end - start)]
            position = end
        self.rest = "".join(parts) + self.rest[position:]

    def spell_out(self, placeholders: list[Placeholder]) -> None:
        """From here on, "10&nbsp;000&nbsp;&euro;" is read as it is shown."""
        codes = [found for found in placeholders if found.is_markup and not found.key]
        letters = list(self.rest) if codes else []
        for start, end, *_ in codes:
            if len(letter := unescaped(self.text[start:end])) == 1 < end - start:
                letters[start:end] = [letter] + [""] * (end - start - 1)
        if codes:
            self.rest = "".join(letters)
            self._places = [*(at for at, letter in enumerate(letters) if letter), len(letters)]


def check_rules(
    segment: Segment, placeholders: Sides | None = None
) -> tuple[SideFindings, SideFindings]:
    """Findings on the source, and on the translation. Give the placeholders if they are known."""
    source, target = sides = _Side(segment.source), _Side(segment.translation)
    placeholders = placeholders or placeholders_of(segment.source, segment.translation)
    for side, found in zip(sides, placeholders, strict=True):
        side.take((placeholder.start, placeholder.end) for placeholder in found)
    if _is_empty(source, target) and not any(found.is_text for found in placeholders[1]):
        source.flag(0, len(source.text), "empty")
        return source.findings, target.findings

    for side, wrong in zip(sides, wrong_placeholders(segment, placeholders), strict=True):
        for placeholder in wrong:
            side.flag(placeholder.start, placeholder.end, "placeholder")
    _check_addresses(source, target)
    for start, end in stray_signs(placeholders[0], source.rest, target.rest):
        target.flag(start, end, "placeholder")
    if any(found.subject for side in placeholders for found in side):
        segment = replace(segment, plural=True)
    _verify_codes(source, target, segment.protected)
    for side, found in zip(sides, placeholders, strict=True):
        side.spell_out(found)
    if is_in_another_language(source.rest, target.rest, segment.target_lang):
        source, target = _Side(source.text), _Side(target.text)  # nothing else matters then
        target.flag(0, len(target.text), "language")
    else:
        _check_quantities(sides, segment)
    return source.findings, target.findings


def _check_quantities(sides: Sequence[_Side], segment: Segment) -> None:
    texts = [side.rest for side in sides]
    numbers = list(map(find_numbers, texts))
    found = (
        compare_numbers(texts, numbers, segment),
        swapped_units(texts, numbers, segment),
        swapped_weekdays(texts, segment),
    )
    for side, verdicts, units, weekdays in zip(sides, *found, strict=True):
        findings = [(offsets, "number", verdict) for offsets, verdict in verdicts]
        findings += [(unit[:2], "unit", "major") for unit in units]
        findings += [(weekday[:2], "weekday", "major") for weekday in weekdays]
        reached = 0
        for (start, end), kind, verdict in sorted(findings):
            if verdict == "verified":
                side.verify(start, end)
            elif start >= reached:
                side.flag(start, end, kind, verdict)
                reached = end


def _is_empty(source: _Side, target: _Side) -> bool:
    has_words = any(map(str.isalpha, source.rest)) and not _ONLY_A_LINK.fullmatch(source.rest)
    shown = target.rest.replace(_TAKEN, "") if has_words else target.text
    return is_untranslated(source.text, shown)


def _check_addresses(source: _Side, target: _Side) -> None:
    def spelling(address: re.Match[str]) -> str:
        bare = re.sub(f"{_TAKEN}+", _TAKEN, address[0]).rstrip("/")
        return _HOST.sub(lambda host: host[0].lower(), bare)

    def stem(address: re.Match[str]) -> str:
        return _ENDING.sub(r"\g<host>", spelling(address))

    sides = source, target
    found = [list(_ADDRESS.finditer(side.rest)) for side in sides]
    wrong: list[list[re.Match[str]]] = [[], []]
    for side, own, other, unmatched in zip(sides, found, found[::-1], wrong, strict=True):
        carried, stems = set(map(spelling, other)), set(map(stem, other))
        for address in own:
            if {spelling(address), stem(address)} & carried or spelling(address) in stems:
                side.verify(*address.span())
            else:
                unmatched.append(address)
    # A form's "you@example.com" is there to be translated.
    if len(wrong[0]) == len(wrong[1]) and all(map(_is_translated_sample, *wrong, strict=True)):
        wrong = [[], []]
    for side, own, unmatched in zip(sides, found, wrong, strict=True):
        for address in unmatched:
            for part in _UNTAKEN.finditer(side.rest, *address.span()):
                side.flag(*part.span(), "url")
        side.take(address.span() for address in own)


def _is_translated_sample(source: re.Match[str], target: re.Match[str]) -> bool:
    samples = ("@example.com", "@example.org", "@example.net")
    return source[0].lower().endswith(samples) and "@" in target[0]


def _verify_codes(source: _Side, target: _Side, protected: tuple[str, ...]) -> None:
    """Their digits are left for the number rule, where they may be another number's counterpart."""
    shared = set(_TOKEN.findall(source.rest)).intersection(_TOKEN.findall(target.rest))
    codes = set(filter(_CODE.search, shared))
    kept = [re.escape(text) for text in protected if text in source.rest and text in target.rest]
    for side in (source, target):
        matches = [match for match in _TOKEN.finditer(side.rest) if match[0] in codes]
        matches += re.finditer("|".join(kept), side.rest) if kept else []
        side.findings.verified += [match.span() for match in matches]
