"""Warnings for text in a language that XLM-R was not pretrained on."""

import re

from qelens.text.subwords import UNKNOWN, Subwords

_TWO_LETTER_CODES = (
    "af am ar as az be bg bn br bs ca cs cy da de el en eo es et eu fa fi fr fy ga gd gl gu ha he "
    "hi hr hu hy id is it ja jv ka kk km kn ko ku ky la lo lt lv mg mk ml mn mr ms my nb ne nl no "
    "om or pa pl ps pt ro ru sa sd si sk sl so sq sr su sv sw ta te th tl tr ug uk ur uz vi xh "
    "yi zh"
)
# The same languages as some tools write them: ISO 639-2 and 639-3, and withdrawn codes.
_OTHER_CODES = (
    "afr amh ara arb asm aze bel bul ben bre bos cat ces cze cym wel dan deu ger ell gre eng epo "
    "spa est eus baq fas per pes fin fra fre fry gle gla glg guj hau heb hin hrv hun hye arm ind "
    "isl ice ita jpn jav kat geo kaz khm kan kor kur kmr kir lat lao lit lav lvs mlg mkd mac mal "
    "mon mar msa may zsm mya bur nob nep npi nld dut nor orm ori pan pol pus por ron rum rus san "
    "snd sin slk slo slv som sqi alb srp sun swe swa swh tam tel tha tgl fil tur uig ukr urd uzb "
    "vie xho yid zho chi cmn iw in ji mo und"
)
COVERED = frozenset(f"{_TWO_LETTER_CODES} {_OTHER_CODES}".split())
_UNKNOWN_SHARE = 0.3


def language_warnings(side: str, language: str | None, subwords: Subwords) -> list[str]:
    if language and re.split("[-_@.]", language.strip().lower())[0] not in COVERED:
        return [f"The encoder does not cover the {side}'s language, {language}: expect errors."]
    if subwords.ids.count(UNKNOWN) > max(1, _UNKNOWN_SHARE * len(subwords.ids)):
        return [f"The encoder does not cover much of the {side}'s script: expect errors."]
    return []
