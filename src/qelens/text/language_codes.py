"""The languages that the shipped encoders were pretrained on."""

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
PARAPHRASE_CODES = frozenset(_IN_BOTH.split())
XLM_R_CODES = PARAPHRASE_CODES.union(_IN_XLM_R_ALONE.split())
