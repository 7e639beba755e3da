"""Variables and markup, which a translation must carry over but which are not words."""

import re
from html.entities import html5
from typing import NamedTuple

# Quantifiers are possessive or bounded, and none runs past the next opening bracket, so a search
# takes linear time whatever the text.
_ATTRIBUTE = r"""
    [\w:@.-]++ \s*+ = \s*+ (?: "[^"<]*+" | '[^'<]*+' | [^\s"'<>]++ )
    | (?: checked|controls|disabled|download|hidden|open|readonly|required|selected ) \b
"""
_PRINTF_TYPE = r"(?:hh?|ll?|[zjt])?[sdiufFgGeExXocpr@]"
_COMMON = rf"""
    (?P<escape> %% | (?:%[0-9A-F]{{2}}){{2,}}+ | %[1-9]\d[a-zA-Z]{{2}} )  # also %20 in an address
    | (?P<tag> < (?P<closing>/?) (?P<name> [A-Za-z][\w:.-]*+ | \d{{1,2}} )
        (?P<attributes> (?: \s++ (?:{_ATTRIBUTE}) )*+ ) \s*+ (?P<void>/?) > )
    | (?P<entity> & (?: \#\d{{1,7}} | \#[xX][0-9a-fA-F]{{1,6}} | [A-Za-z]\w{{1,30}} ) ; )
    | (?P<statement> \{{% [^{{}}%]++ %\}} )
    | (?P<mustache> \{{\{{\{{ [^{{}}]++ \}}\}}\}} | \{{\{{ [^{{}}]++ \}}\}} )
    | (?P<named>
        [$%\#]? \{{ (?: \ ?[$-]?[\w.\[\]]++\ ? )? (?:![rsa])? (?: :[^{{}}\s]{{1,20}} )?
            (?: ,\ ?(?:number|date|time|spellout|ordinal) [^{{}}]{{0,40}} )? \}}
        | \$\( \w++ \) | \$ [A-Za-z_]\w++ \$
        | % [A-Za-z_][A-Za-z0-9_.]{{2,}}+ % (?![A-Za-z(])
        | %\( [\w.]++ \) [-+\#0]?\d{{0,2}}(?:\.\d{{1,2}})? {_PRINTF_TYPE}
        | % L?[1-9] (?![\d$]|[.,]\d|{_PRINTF_TYPE}) )
    | (?P<printf> % (?P<position>\d{{1,2}}\$)? [-+\#0]?(?:\d{{1,2}}|\*)?(?:\.(?:\d{{1,2}}|\*))?
        (?P<type>{_PRINTF_TYPE}) )
"""
# ICU's {n, plural, one {# file} other {# files}}: the branches are text, and the rest is not.
_CHOICE = r"""
    \{ \s*+ (?P<subject>\w++) \s*+ , \s*+ (?:plural|selectordinal|select) \s*+ , \s*+
    (?:offset:\d++\s*+)? =?\w++ \s*+ \{
"""
_PLAIN = re.compile(rf"(?=[%<&{{$\#])(?:{_COMMON})", re.VERBOSE)
_HAS_CHOICE = re.compile(_CHOICE, re.VERBOSE)
_WITH_CHOICES = re.compile(
    rf"(?P<choice>{_CHOICE}) | {_COMMON} | (?P<branch>\}}(?:\s*+=?\w++\s*+\{{)?) | (?P<count>\#)",
    re.VERBOSE,
)
_CLOSING_TAG = re.compile(r"</([\w:.-]++)\s*+>")
_TAG_ID = re.compile(r"""\sid\s*=\s*["']?([^\s"'>]*)""")
_PERCENTAGE = re.compile(r"(?<=\d)%[a-z][a-z'’]|(?<=\d\s)%[a-z]{3}")  # 100%ige, 50 %ige
_HTML = (
    "a abbr b big blockquote br button cite code dd del div dl dt em font h1 h2 h3 h4 h5 h6 hr i "
    "img ins kbd li mark ol p pre q s samp small span strike strong sub sup td th tr tt u ul wbr"
)
_HTML_TAGS = frozenset(_HTML.split())


class Placeholder(NamedTuple):
    start: int
    end: int
    is_markup: bool  # Markup wraps words; a variable stands in for one.
    # Equal for two spellings of one placeholder. None if a translation is free to drop it.
    key: str | None = None


def find_placeholders(text: str) -> list[Placeholder]:
    """In text order, and never overlapping."""
    closed = set(_CLOSING_TAG.findall(text))
    pattern = _WITH_CHOICES if _HAS_CHOICE.search(text) else _PLAIN
    return [found for match in pattern.finditer(text) if (found := _interpret(match, closed))]


def _interpret(match: re.Match[str], closed: set[str]) -> Placeholder | None:
    start, end = match.span()
    match match.lastgroup:
        case "tag" if _is_tag(match, closed):
            id_ = _TAG_ID.search(match["attributes"])
            label = match["name"].lower() + (f" {id_[1]}" if id_ else "")
            return Placeholder(start, end, True, f"<{match['closing']}{label}>")
        case "entity" if match[0][1] == "#" or match[0][1:] in html5:
            return Placeholder(start, end, True)
        case "statement" | "mustache":
            return Placeholder(start, end, match[0][1] == "%", "".join(match[0].split()))
        case "named":
            return Placeholder(start, end, False, match[0])
        case "printf" if not _PERCENTAGE.match(match.string, start):
            return Placeholder(start, end, False, f"%{match['position'] or ''}{match['type']}")
        case "choice":
            return Placeholder(start, end, True, f"{{{match['subject']},}}")
        case "branch" | "count":
            return Placeholder(start, end, match.lastgroup == "branch")
    return None


def _is_tag(match: re.Match[str], closed: set[str]) -> bool:
    """A lone <none> or <file> is a word in brackets, which translators translate."""
    name = match["name"]
    return bool(match["attributes"] or match["void"] or name in closed) or (
        name.lower() in _HTML_TAGS
    )
