"""Segments in, scores and highlighted words out. Every interface goes through this."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import batched
from pathlib import Path

import numpy as np
import regex

from qelens.attribution import attributor_class
from qelens.attribution.base import Attributor
from qelens.attribution.signal import risks, word_signal
from qelens.errors import QelensError
from qelens.highlight.language_rule import may_be_shared_word
from qelens.highlight.languages import Languages
from qelens.highlight.locate import locate_model
from qelens.highlight.realignment import JOINED, Scored, mean_scores, score_windows, were_joined
from qelens.highlight.rules import SideFindings, check_rules
from qelens.highlight.spans import coverage, find_spans
from qelens.model.folder import weights_digest
from qelens.model.hardware import Hardware
from qelens.model.manifest import Manifest
from qelens.model.model import Model
from qelens.records import MAX_CHARACTERS, Result, Segment, Word, is_untranslated, unscored
from qelens.text.subwords import Pair
from qelens.text.windows import Window, split_windows
from qelens.text.words import Words, split_segment

# What is left of the score after a rule's finding on either side, by its severity.
_RULE_FACTOR = {"minor": 0.9, "major": 0.6}
_CHUNK = 4096  # segments sorted by length together; bounds the working memory
_SIGNS = regex.compile(r"[\p{P}\p{S}\ufe0f\u200d]+")
_MEANINGFUL_SIGN = regex.compile(r"%(?![\w(])|[‰\p{S}]")
_MISSING = ("None", "nan", "<NA>")  # an empty cell, as pandas has it
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class _Prepared:
    segment: Segment
    source: Words
    target: Words
    windows: list[Window]  # none when a side is blank, or neither has a word
    warnings: list[str]


class Highlighter:
    def __init__(self, model: Model, digest: str, method: str | None = None) -> None:
        self.model = model
        self.method = method or model.manifest.attributor
        self._weights_digest = digest
        self._languages = Languages.of(model.manifest.encoder)
        self._attributors: dict[str, Attributor] = {}
        self._window = self._attributor(self.method).network.encoder.window

    @classmethod
    def load(
        cls,
        model: str | Path | None = None,
        method: str | None = None,
        device: str | None = None,
        precision: str | None = None,
    ) -> Highlighter:
        """Load a shipped model by name, a folder, a registry version or alias, or the default."""
        folder = locate_model(model)
        loaded = Model.load(folder, Hardware.detect(device, precision))
        return cls(loaded, weights_digest(folder), method)

    def __reduce__(self) -> tuple[type[Highlighter], tuple[Model, str, str]]:
        return type(self), (self.model.unbuilt(), self._weights_digest, self.method)

    @property
    def manifest(self) -> Manifest:
        return self.model.manifest

    def signature(self, method: str | None = None) -> str:
        """Identifies the weights, the attributor and its settings."""
        method = method or self.method
        attributor = self._attributor(method)
        parts = (self.manifest.encoder, attributor.settings, self.manifest.thresholds)
        settings = repr((parts, attributor.views, attributor.steps))
        digest = hashlib.sha256(settings.encode()).hexdigest()
        return f"weights:{self._weights_digest[:12]}|method:{method}|settings:{digest[:8]}"

    def highlight(
        self,
        sources: str | Iterable[str],
        translations: str | Iterable[str],
        *,
        source_lang: str | None = None,
        target_lang: str | None = None,
        pretokenized: bool = False,
        method: str | None = None,
    ) -> list[Result]:
        """One record for each source and its translation, in input order."""
        sources, translations = _listed(sources), _listed(translations)
        if not (isinstance(source_lang, str | None) and isinstance(target_lang, str | None)):
            raise QelensError("Give one code as a language, or use highlight_segments.")
        if len(sources) != len(translations):
            raise QelensError(
                f"There are {len(sources)} sources and {len(translations)} translations."
            )
        segments = [
            Segment(source, translation, None, source_lang, target_lang)
            for source, translation in zip(sources, translations, strict=True)
        ]
        return self.highlight_segments(segments, pretokenized=pretokenized, method=method)

    def highlight_segments(
        self,
        segments: Segment | Iterable[Segment],
        *,
        pretokenized: bool = False,
        method: str | None = None,
    ) -> list[Result]:
        """A segment with no id gets its position, from 1. A bad one gets an `error`."""
        given = segments if isinstance(segments, Iterable) else [segments]
        numbered = [_complete(segment, number) for number, segment in enumerate(given, start=1)]
        return [
            result
            for chunk in batched(numbered, _CHUNK, strict=False)
            for result in self._run(chunk, pretokenized, method)
        ]

    def _attributor(self, method: str) -> Attributor:
        if method not in self._attributors:
            settings = self.manifest.attributors.get(method)
            self._attributors[method] = attributor_class(method)(self.model, settings)
        return self._attributors[method]

    def _run(
        self, segments: Sequence[Segment], pretokenized: bool, method: str | None
    ) -> Iterator[Result]:
        attributor, signature = self._attributor(method or self.method), self.signature(method)
        errors = [refusal(segment) for segment in segments]
        prepared = [
            None if error else self._prepare(segment, pretokenized)
            for segment, error in zip(segments, errors, strict=True)
        ]
        scored = iter(score_windows(attributor, [item.windows for item in prepared if item]))
        for segment, error, item in zip(segments, errors, prepared, strict=True):
            result = unscored(segment, error, signature)
            if item:
                self._fill(result, item, next(scored), attributor)
            yield result

    def _prepare(self, segment: Segment, pretokenized: bool) -> _Prepared:
        vocabulary, limit = self.model.vocabulary, self._window
        source, target = split_segment(segment, pretokenized)
        pair = Pair(vocabulary.encode(source), vocabulary.encode(target))
        if is_untranslated(segment.source, segment.translation) or not pair.word_count:
            windows = []
        else:
            starts = vocabulary.sentence_positions(source)
            # One source sentence leaves nowhere to cut.
            target_starts = vocabulary.sentence_positions(target) if starts.possible else starts
            windows = split_windows(pair, starts, target_starts, limit)
        warnings = [
            *self._languages.warnings("source", segment.source_lang, source.text, pair.source),
            *self._languages.warnings("translation", segment.target_lang, target.text, pair.target),
        ]
        return _Prepared(segment, source, target, windows, warnings)

    def _fill(
        self, result: Result, item: _Prepared, scored: list[Scored], attributor: Attributor
    ) -> None:
        findings = check_rules(item.segment, (item.source.placeholders, item.target.placeholders))
        (source_risks, source_scores), (target_risks, target_scores) = (
            _by_word(item, scored, attributor, side) for side in (0, 1)
        )

        if is_untranslated(item.segment.source, item.segment.translation):
            score, hter = 0.0, 1.0
            source_risks[:] = target_risks[:] = 1
        elif _all_verified((item.source, item.target), findings):
            score, hter = 100.0, 0.0
            source_risks[:] = target_risks[:] = 0
        else:
            score, hter = mean_scores(scored)
        rules = {(span["kind"], span["severity"]) for side in findings for span in side.spans}
        for _, severity in rules:
            score *= _RULE_FACTOR[severity]

        thresholds = self.manifest.thresholds
        if may_be_shared_word(item.segment):
            thresholds = thresholds.model_copy(update={"major": 1.0, "major_slope": 0.0})
        result["score"], result["hter"] = round(score, 2), round(hter, 4)
        result["warnings"] = item.warnings + [JOINED] * were_joined(item.windows, scored)
        result["source_words"] = _word_records(item.source, source_risks)
        result["words"] = _word_records(item.target, target_risks)
        result["source_spans"] = find_spans(
            item.source.text, result["source_words"], findings[0], thresholds, source_scores
        )
        result["spans"] = find_spans(
            item.target.text, result["words"], findings[1], thresholds, target_scores
        )


def _listed(texts: str | Iterable[str]) -> list[str]:
    # A mapping or a table would give its keys or column names, and a set any order.
    if isinstance(texts, Mapping | set | frozenset) or getattr(texts, "ndim", 1) > 1:
        raise QelensError(f"Give a list or one column of texts, not a {type(texts).__name__}.")
    return (
        [texts]
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable)
        else list(texts)
    )


def _complete(segment: Segment, number: int) -> Segment:
    if not isinstance(segment, Segment):
        raise QelensError(f"Item {number} is a {type(segment).__name__}, not a Segment.")
    source_lang, target_lang = (
        code if isinstance(code, str) else None  # pandas has NaN for an empty cell
        for code in (segment.source_lang, segment.target_lang)
    )
    id_ = str(number if segment.id is None else segment.id)
    kept = segment.protected or ()
    protected = (kept,) if isinstance(kept, str) else tuple(kept)
    return replace(
        segment, id=id_, source_lang=source_lang, target_lang=target_lang, protected=protected
    )


def refusal(segment: Segment) -> str | None:
    for side, text in (("source", segment.source), ("translation", segment.translation)):
        if not isinstance(text, str):
            found = "missing" if str(text) in _MISSING else f"{type(text).__name__}, not text"
            return f"The {side} is {found}."
        if len(text) > MAX_CHARACTERS:
            return f"The {side} has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}."
        if _SURROGATE.search(text):
            return f"The {side} is not valid Unicode: it has half of a surrogate pair."
    return None if segment.source.strip() else "The source is empty."


def _by_word(
    item: _Prepared, scored: list[Scored], attributor: Attributor, side: int
) -> tuple[np.ndarray, list[float]]:
    """Each word's risk and its window's score, in the source (0) or the translation (1)."""
    settings = attributor.settings
    calibration = (settings.source_calibration, settings.target_calibration)[side]
    text = (item.source, item.target)[side]
    word_risks, scores = np.zeros((2, len(text)))
    for window, ((score, hter), words) in scored:
        first = (window.first_source_word, window.first_target_word)[side]
        signal = word_signal(words[side], attributor.absolute)
        part = slice(first, first + len(signal))
        # A word longer than a window is in several, and takes its highest risk.
        word_risks[part] = np.maximum(word_risks[part], risks(signal, hter, calibration))
        scores[part] = score
    return word_risks[text.word_of_offsets], scores[text.word_of_offsets].tolist()


def _all_verified(sides: Sequence[Words], findings: Sequence[SideFindings]) -> bool:
    """Whether the segment is only signs, and what the rules found rightly carried over."""
    signs: list[set[str]] = [set(), set()]
    for words, found, own in zip(sides, findings, signs, strict=True):
        verified = coverage(words.text, found.verified)
        for start, end in words.offsets:
            if not (all(verified[start:end]) or _SIGNS.fullmatch(words.text, start, end)):
                return False
            own.update(_MEANINGFUL_SIGN.findall(words.text, start, end))
    return signs[0] == signs[1]


def _word_records(words: Words, word_risks: np.ndarray) -> list[Word]:
    return [
        Word(text=words.text[start:end], start=start, end=end, risk=risk)
        for (start, end), risk in zip(words.offsets, word_risks.round(6).tolist(), strict=True)
    ]
