"""A translation in another language than the one that it should be in."""

import re
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING

import regex
from icu4py.messageformat import MessageFormat

from qelens.records import Segment
from qelens.text.language_codes import XLM_R_CODES
from qelens.text.language_tags import language_code

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_WORD = regex.compile(r"[\p{L}\p{M}]++")
# The identifier knows most languages in one script, and so not be@latin.
_OTHER_SCRIPT = re.compile(r"@|[-_](?!han[st])[a-z]{4}(?![a-z])|az.ir|pa.pk|^ku", re.IGNORECASE)
_LABEL = regex.compile(r"\W*+([\p{L}\p{M}-]++)\W*+")
_LATIN = regex.compile(r"\p{Latin}")
_LEAST_BYTES = 12  # fewer seldom reach the margin, and need not load the identifier
_MARGIN = 40.0  # in log-likelihood
# Too alike to tell apart in one sentence.
_KIN = ("no nb nn da", "bs hr sr", "id ms", "hi mr ne sa", "es gl", "zh wuu yue", "fa ps")


def is_in_another_language(source: str, target: str, language: str | None) -> bool:
    code = language_code(language)
    if not code or code not in XLM_R_CODES or _OTHER_SCRIPT.search(language or ""):
        return False
    # Names, and whatever was carried over, say nothing of the language.
    carried = set(_WORD.findall(source.casefold()))
    own = " ".join(
        word
        for at, word in enumerate(_WORD.findall(target))
        if word.casefold() not in carried and not (at and word.istitle())
    )
    if len(own.encode()) < _LEAST_BYTES:
        return False
    right = next((kin.split() for kin in _KIN if code in kin.split()), [code])
    if _identifier().classify(own)[0] in right:  # which is quicker
        return False
    ranked = _identifier().rank(own)
    expected = next((score for name, score in ranked if name in right), None)
    best = next(score for name, score in ranked if name in XLM_R_CODES)
    return expected is not None and best - expected > _MARGIN


def may_be_shared_word(segment: Segment) -> bool:
    """Whether one word stayed as it is, as "Status" does in German, and "OK" in Russian too."""
    source, target = (_LABEL.fullmatch(text) for text in (segment.source, segment.translation))
    if not (source and target and source[1].casefold() == target[1].casefold()):
        return False
    return target[1].isupper() or not _lacks_script(language_code(segment.target_lang), target[1])


def _lacks_script(language: str | None, word: str) -> bool:
    """Judged by the language's name for January."""
    if not language or language == "sr":  # which is written in two
        return False
    month = MessageFormat("{d,date,MMMM}", language).format({"d": datetime(2000, 1, 15)})
    return bool(_LATIN.search(month)) != bool(_LATIN.search(word))


@cache
def _identifier() -> LanguageIdentifier:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
