"""Warnings for text in a language that the encoder was not pretrained on."""

import re
from dataclasses import dataclass

from qelens.model.manifest import EncoderName
from qelens.text.subwords import UNKNOWN, Subwords

# Each language as tools write it: ISO 639-1, 639-2 and 639-3, and withdrawn codes.
_IN_BOTH = (
    "ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr "
    "ms my nb nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh ara arb bul cat ces cze dan deu "
    "ger ell gre eng spa est fas per pes fin fra fre glg guj heb hin hrv hun hye arm ind ita jpn "
    "kat geo kor kur kmr lit lav lvs mkd mac mon mar msa may zsm mya bur nob nld dut nor pol por "
    "ron rum rus slk slo slv sqi alb srp swe tha tur ukr urd vie zho chi cmn iw in mo und"
)
_IN_XLM_R_ALONE = (
    "af am as az be bn br bs cy eo eu fy ga gd ha is jv kk km kn ky la lo mg ml ne om or pa ps sa "
    "sd si so su sw ta te tl ug uz xh yi afr amh asm aze bel ben bre bos cym wel epo eus baq fry "
    "gle gla hau isl ice jav kaz khm kan kir lat lao mlg mal nep npi orm ori pan pus san snd sin "
    "som sun swa swh tam tel tgl fil uig uzb xho yid ji"
)
_MINI_LM = "paraphrase-multilingual-MiniLM"
# MiniLM has XLM-R's subwords for these, but not their meaning: Bengali to Gurmukhi, Oriya to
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
        if _MINI_LM in encoder.name:
            return cls(frozenset(_IN_BOTH.split()), _SCRIPTS_IN_XLM_R_ALONE)
        return cls(frozenset(f"{_IN_BOTH} {_IN_XLM_R_ALONE}".split()))

    def warnings(self, side: str, language: str | None, text: str, subwords: Subwords) -> list[str]:
        if language and re.split("[-_@.]", language.strip().lower())[0] not in self.codes:
            return [f"The encoder does not cover the {side}'s language, {language}: expect errors."]
        if subwords.ids.count(UNKNOWN) > max(1, _UNKNOWN_SHARE * len(subwords.ids)) or (
            self.other_scripts
            and len(self.other_scripts.findall(text)) > _UNKNOWN_SHARE * len(text)
        ):
            return [f"The encoder does not cover much of the {side}'s script: expect errors."]
        return []
