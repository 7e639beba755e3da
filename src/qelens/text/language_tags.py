"""Languages as files and people name them."""

import re
from collections.abc import Iterable
from functools import lru_cache

_NAMES = (
    "af:afrikaans am:amharic ar:arabic az:azerbaijani be:belarusian bg:bulgarian bn:bengali "
    "bs:bosnian ca:catalan cs:czech cy:welsh da:danish de:german de:deutsch el:greek en:english "
    "es:spanish es:español et:estonian eu:basque fa:persian fi:finnish fr:french fr:français "
    "ga:irish gl:galician gu:gujarati he:hebrew hi:hindi hr:croatian hu:hungarian hy:armenian "
    "id:indonesian is:icelandic it:italian ja:japanese ka:georgian kk:kazakh km:khmer kn:kannada "
    "ko:korean lo:lao lt:lithuanian lv:latvian mk:macedonian ml:malayalam mn:mongolian mr:marathi "
    "ms:malay mt:maltese my:burmese nb:bokmål ne:nepali nl:dutch no:norwegian pa:punjabi pl:polish "
    "ps:pashto pt:portuguese ro:romanian ru:russian si:sinhala sk:slovak sl:slovenian sq:albanian "
    "sr:serbian sv:swedish sw:swahili ta:tamil te:telugu th:thai tl:tagalog tr:turkish "
    "fil:filipino nn:nynorsk uk:ukrainian ur:urdu uz:uzbek vi:vietnamese zh:chinese zu:zulu "
    "fa:farsi sl:slovene si:sinhalese pt:português it:italiano nl:nederlands pl:polski da:dansk "
    "sv:svenska fi:suomi cs:čeština tr:türkçe ru:русский ja:日本語 ko:한국어 zh:中文 "
    "ja:jp ko:kr cs:cz da:dk uk:ua"  # countries, as people often write them
)
_CODES = {name: code for code, name in (entry.split(":") for entry in _NAMES.split())}
_TAG = re.compile(r"([a-z]{2,3})(?:-(?:hans|hant|latn|cyrl))?(?:-(?:[a-z]{2}|\d{3}))?")
_VARIETIES = {
    "simplified": "hans", "traditional": "hant", "brazilian": "br", "european": "", "swiss": "ch",
    "british": "gb", "american": "us", "us": "us", "uk": "gb", "mexican": "mx", "canadian": "ca",
    "brazil": "br", "portugal": "pt", "mexico": "mx", "spain": "es", "canada": "ca", "france": "fr",
    "switzerland": "ch", "austria": "at", "germany": "de", "taiwan": "tw", "china": "cn",
    "br": "br",
}  # fmt: skip
_LONG_NAMES = {
    "norwegian bokmål": ["nb"], "norwegian nynorsk": ["nn"], "latin american spanish": ["es-419"],
    "zh-chs": ["zh-hans"], "zh-cht": ["zh-hant"], "cn": ["zh-cn"],
}  # fmt: skip
# As a column's whole name, these mean an identifier, a row number and a machine translation.
_NOT_LANGUAGES = ("id", "no", "mt")
_REMARKS = re.compile(r"(?i)(?:\) *|\()(?:comment|note|status|context|description)s?\)?$")
_CHINESE_SCRIPTS = {"cn": "hans", "sg": "hans", "tw": "hant", "hk": "hant", "mo": "hant"}


@lru_cache(maxsize=256)
def normal_tag(tag: str) -> str:
    """One spelling of a tag, or of a language's name: "pt-br" for "pt_BR", "de" for "German"."""
    return language_named(tag) or _plain(tag)


def _plain(tag: str) -> str:
    return tag.strip().lower().replace("_", "-")


def base_language(tag: str) -> str:
    """Without its script and region."""
    return re.split("[-@.]", normal_tag(tag))[0]


def language_code(tag: str | None) -> str | None:
    """The base language, unless it is neither a code nor a name known here."""
    code = re.match(r"[a-z]{2,3}\b", base_language(tag or ""))
    return code and code[0]


def language_named(name: str) -> str | None:
    """The tag for "de", "pt_BR", "German", "Swiss German" or "German (de-AT)", and else None."""
    words = re.findall(r"[\w-]+", _plain(name))
    words = _LONG_NAMES.get(" ".join(words), words)
    if not words or (len(words) == 1 and words[0] in _NOT_LANGUAGES) or _REMARKS.search(name):
        return None
    tag = _TAG.fullmatch(words[-1])
    if tag and tag[1] in _CODES.values() and (len(words) == 1 or _CODES.get(words[0]) == tag[1]):
        return words[-1]
    for language, variety in (words, words[::-1]) if len(words) == 2 else ():
        if language in _CODES and variety in _VARIETIES:
            return f"{_CODES[language]}-{_VARIETIES[variety]}".rstrip("-")
    return _CODES.get(words[0]) if len(words) == 1 or "(" in name else None


def is_tag_of(text: str, language: str | None) -> bool:
    """True of "de" and "de_AT" for any German, and not of its names."""
    tag = _TAG.fullmatch(_plain(text))
    return bool(tag and language and base_language(tag[1]) == base_language(language))


def matching_tags(wanted: str, tags: Iterable[str], any_variety: bool = False) -> set[str]:
    """The tag itself if it is there, or else those that name no other script or region.

    `any_variety` takes another as a last resort, which does for a source.
    """
    wanted, present = normal_tag(wanted), set(tags)
    varieties = {tag for tag in present if base_language(tag) == base_language(wanted)}

    def agrees(tag: str) -> bool:
        own, other = _parts(tag), _parts(wanted)
        return all(own[part] == other[part] for part in own.keys() & other.keys())

    return (
        present & {wanted}
        or set(filter(agrees, varieties))
        or (varieties if any_variety else set())
    )


def _parts(tag: str) -> dict[str, str]:
    parts = {}
    for subtag in re.split("[@.]", normal_tag(tag))[0].split("-")[1:3]:
        if subtag.isalpha():  # 419 is all of Latin America
            parts["script" if len(subtag) == 4 else "region"] = subtag
    if base_language(tag) == "zh" and parts.get("region") in _CHINESE_SCRIPTS:
        parts.setdefault("script", _CHINESE_SCRIPTS[parts["region"]])
    return parts
