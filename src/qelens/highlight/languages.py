"""Warnings for text in a language that the encoder was not pretrained on."""

import re
from dataclasses import dataclass

from qelens.model.manifest import EncoderName
from qelens.text.language_codes import PARAPHRASE_CODES, XLM_R_CODES
from qelens.text.language_tags import language_code
from qelens.text.subwords import UNKNOWN, Subwords

_PARAPHRASE_ENCODERS = "paraphrase-multilingual-"
# They have XLM-R's subwords for these, but not their meaning: Bengali to Gurmukhi, Oriya to
# Sinhala, Lao, Ethiopic and Khmer.
_SCRIPTS_IN_XLM_R_ALONE = re.compile(
    "[\u0980-\u0a7f\u0b00-\u0dff\u0e80-\u0eff\u1200-\u139f\u1780-\u17ff]"
)
_UNKNOWN_SHARE = 0.3


@dataclass(frozen=True)
class Languages:
    codes: frozenset[str]
    other_scripts: re.Pattern[str] | None = None

    @classmethod
    def of(cls, encoder: EncoderName) -> Languages:
        if _PARAPHRASE_ENCODERS in encoder.name:
            return cls(PARAPHRASE_CODES, _SCRIPTS_IN_XLM_R_ALONE)
        return cls(XLM_R_CODES)

    def warnings(self, side: str, language: str | None, text: str, subwords: Subwords) -> list[str]:
        code = language_code(language)
        if code and code not in self.codes:
            return [f"The encoder does not cover the {side}'s language, {language}: expect errors."]
        if subwords.ids.count(UNKNOWN) > max(1, _UNKNOWN_SHARE * len(subwords.ids)) or (
            self.other_scripts
            and len(self.other_scripts.findall(text)) > _UNKNOWN_SHARE * len(text)
        ):
            return [f"The encoder does not cover much of the {side}'s script: expect errors."]
        if language and language.strip() and not code:
            return [f"Cannot tell if the encoder covers {language}. Give the language's code."]
        return []
