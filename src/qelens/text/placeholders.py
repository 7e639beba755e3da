"""Variables and markup, which a translation must carry over but which are not words."""

import math
import re
from collections.abc import Iterator
from html.entities import html5
from typing import NamedTuple

from qelens.text.spelling import UNICODE_ESCAPE, spelt_character

# Quantifiers are possessive or bounded, and none runs past the next opening bracket, so a search
# takes linear time whatever the text.
_ATTRIBUTE = r"""
    [\w:@.-]++ \s*+ = \s*+ (?: "[^"<]*+" | '[^'<]*+' | [^\s"'<>]++ )
    | (?: checked|controls|disabled|download|hidden|open|readonly|required|selected ) \b
"""
_PRINTF_TYPE = r"(?:hh?|ll?|[Lzjt])?[sdiufFgGeExXocprm@]"
_HTML = (
    "a abbr b big blockquote br button cite code dd del div dl dt em font h1 h2 h3 h4 h5 h6 hr i "
    "img ins kbd li mark ol p pre q s samp small span strike strong sub sup td th tr tt u ul wbr"
)
_NAMED_FORMAT = rf"[-+\#0]?\d{{0,2}}(?:\.\d{{1,2}})?{_PRINTF_TYPE}"
_SPACED_DATE = r"(?=[^{}]{0,40}(?:yy|MMM|\bMM\b|[hH]:mm))[^{}\n]{1,40}"  # .NET's {0:MMM d}
_PHRASE_TAG = r"(?:\d{1,3}|[biu_^]{1,4})"  # Phrase writes {1>Save<1} and {b>Save<b}
_PAIRED = rf"(?P<paired>\{{{_PHRASE_TAG}>|<{_PHRASE_TAG}\}})"
_COMMON = rf"""
    (?P<escape> %% | (?:%[0-9A-F]{{2}}){{2,}}+ | %[1-9]\d[a-zA-Z]{{2}} )  # also %20 in an address
    | (?P<tag> < (?P<closing>/?) (?P<name> [A-Za-z][\w:.-]*+ | \d{{1,2}} )
        (?: = (?: "[^"<]*+" | [^\s"<>]++ ) )?  # a game's <color=red>
        (?P<attributes> (?: \s++ (?:{_ATTRIBUTE}) )*+ ) \s*+ (?P<void>/?) > )
    | (?P<entity> & (?: \#\d{{1,7}} | \#[xX][0-9a-fA-F]{{1,6}} | [A-Za-z]\w{{1,30}} ) ; )
    | (?P<unicode> {UNICODE_ESCAPE} )
    | (?P<styling> \x1b \[ [\d;]{{0,20}} m | [(（] [_&][A-Z\d] [)）] )  # a colour, or a menu's key
    | (?P<statement> \{{% [^{{}}%]++ %\}} | <% [^<>%]++ %> )
    | (?P<mustache> \{{\{{\{{ [^{{}}]++ \}}\}}\}} | \{{\{{ [^{{}}]++ \}}\}} )
    | (?P<named>
        [$%]? \{{ (?: \ ?[$-]?\w[\w.\[\]]*+\ ? | \ [$-][\w-]++[ ] )?
            (?:![rsa])? (?: :[^{{}}\s]{{1,20}} | (?<=\{{\d) : {_SPACED_DATE} )?
            (?: ,\ ?(?:number|date|time|spellout|ordinal) [^{{}}]{{0,40}} )? \}}
        | \$\( \w++ \) | \$ [A-Za-z_]\w++ \$ | \$ (?![mb]illion) [a-z][A-Za-z0-9_]{{2,}}+
        | % [A-Za-z_][A-Za-z0-9_.]{{2,}}+ % (?![A-Za-z(])
        | \$t\( [\w.:-]++ \)? | (?<!\d) % L?n (?![A-Za-z])
        | %\( [\w.]++ \) {_NAMED_FORMAT}
        | %< (?!(?:{_HTML.replace(" ", "|")})>) \w++ > {_NAMED_FORMAT}
        | % L?[1-9] (?![\d$]|[.,]\d|(?!m){_PRINTF_TYPE}) )  # Qt's %1m is minutes
    | (?P<colon> (?<![^\s"“„«(\[]) : (?:[A-Za-z][a-z_]{{2,}}+|to|id) (?![:A-Za-z0-9_À-ɏ]) )
    | (?P<printf> % (?P<position>\d{{1,2}}\$)? (?:(?<!\d%)[',](?=\.|[lz]*[du]\b))?
        [-+\#0]? (?:\d{{1,2}}|\*)? (?:\.(?:\d{{1,3}}|\*))? (?P<type>{_PRINTF_TYPE})
        (?P<variable> (?<=\#@) \w++@ )? )  # Apple's %#@files@
"""
# ICU's {n, plural, one {# file} other {# files}}: the branches are text, and the rest is not.
_CHOICE = r"""
    \{ \s*+ (?P<subject>\w++) \s*+ , \s*+ (?P<kind>plural|selectordinal|select) \s*+ , \s*+
    (?:offset:\d++\s*+)? (?P<first>=?\w++) \s*+ \{
"""
_PLAIN = re.compile(rf"(?=[%<&{{$\#\x1b(（:\\])(?:{_COMMON}|{_PAIRED})", re.VERBOSE)
_HAS_CHOICE = re.compile(_CHOICE, re.VERBOSE)
# By how many of a message's braces are open: none, an odd number or an even one.
_OUTSIDE, _BETWEEN_BRANCHES, _IN_BRANCH = (
    re.compile(rf"(?P<choice>{_CHOICE}) | {_COMMON} {more}", re.VERBOSE)
    for more in (
        "",
        r"| (?P<branch>\})",
        r"| (?P<branch> \} (?: \s*+ (?P<next>=?\w++) \s*+ \{ )? ) | (?P<count>\#)",
    )
)
_CLOSING_TAG = re.compile(r"</([\w:.-]++)\s*+>")
_TAG_ID = re.compile(r"""\sid\s*=\s*["']?([^\s"'>]*)""")
_LINK = re.compile(r"""\s(href|src)\s*=\s*["']?((?:[a-z]++:[^\s"']*)?)""", re.IGNORECASE)
# 100%ige, 50 %ige, {n}%iger and 20%-os.
_PERCENTAGE = re.compile(
    r"(?<=\d)%[a-z][a-z'’]|(?:(?<=[\d}])|(?<=\d\s))%[-a-z][a-z]{2}|(?<=\d)%-[a-z]"
)
_DATE_PATTERN = re.compile(
    r"(?:(?<=,date|,time)|(?<=, date|, time)) ?,[^}]*|:(?=[^}]*(?:yy|MM|dd|[hH]:m|%[a-zA-Z]))[^}]*"
)
# What is translated inside braces: Liquid's and Jinja's default, and MediaWiki's forms.
_TEMPLATE_TEXT = re.compile(
    r"""\| ?default[:(] ?(?:"[^"]*+"|'[^']*+')"""
    r"|(?P<magic>^\{\{(?i:plural|gender):[^|]*+)[^}]*+"
)
_HTML_TAGS = frozenset(_HTML.split())


class Placeholder(NamedTuple):
    start: int
    end: int
    is_markup: bool  # Markup wraps words; a variable stands in for one.
    # Equal for two spellings of one placeholder. None if a translation is free to drop it.
    key: str | None = None
    inner_keys: tuple[str, ...] = ()  # a tag's link and variables, or an argument's name
    subject: str | None = None  # of an ICU choice
    selector: str | None = None  # of the ICU branch that it opens
    counted: str | None = None  # the subject that a # shows
    is_usual: bool = True  # outside every ICU branch but `other`
    is_text: bool = False  # an entity or escape that is read as the character that it spells

    @property
    def has_colon(self) -> bool:
        """Laravel's :name, which may also be a word after a colon with no space."""
        return (self.key or "").startswith(":")


def find_placeholders(text: str) -> list[Placeholder]:
    """In text order, and never overlapping."""
    closed = set(_CLOSING_TAG.findall(text))
    if _HAS_CHOICE.search(text):
        return list(_in_message(text, closed))
    return [found for match in _PLAIN.finditer(text) if (found := _interpret(match, closed))]


def _in_message(text: str, closed: set[str]) -> Iterator[Placeholder]:
    pattern, position, depth = _OUTSIDE, 0, 0
    plurals: list[tuple[int, str]] = []  # those still open: the depth outside each, and its subject
    special = math.inf  # the depth of the outermost open branch that is not `other`
    while match := pattern.search(text, position):
        found = _interpret(match, closed)
        if match.lastgroup == "count":
            found = Placeholder(*match.span(), False, counted=plurals[-1][1] if plurals else None)
        if found:
            yield found._replace(is_usual=depth < special)
        if match.lastgroup == "choice" and match["kind"] != "select":
            plurals.append((depth, match["subject"]))
        position = match.end()
        depth += match[0].count("{") - match[0].count("}")
        if found and found.selector and depth <= special:
            special = math.inf if found.selector == "other" else depth
        elif depth < special:
            special = math.inf
        while plurals and plurals[-1][0] >= depth:
            plurals.pop()
        pattern = _OUTSIDE if depth <= 0 else _BETWEEN_BRANCHES if depth % 2 else _IN_BRANCH


def _interpret(match: re.Match[str], closed: set[str]) -> Placeholder | None:
    start, end = match.span()
    match match.lastgroup:
        case "tag" if _is_tag(match, closed):
            id_ = _TAG_ID.search(match["attributes"])
            label = match["name"].lower() + (f" {id_[1]}" if id_ else "")
            key = f"<{match['closing']}{label}>"
            return Placeholder(start, end, True, key, _inner_keys(match["attributes"]))
        case "entity" if match[0][1] == "#" or match[0][1:] in html5:
            return Placeholder(start, end, True, is_text=bool(spelt_character(match[0])))
        case "unicode" if match[0].lower() not in (r"\u0026", r"\u003d"):  # & and = in an address
            return Placeholder(start, end, True, is_text=bool(spelt_character(match[0])))
        case "paired":
            return Placeholder(start, end, True, f"<{'/' * (match[0][0] == '<')}{match[0][1:-1]}>")
        case "styling":
            return Placeholder(start, end, True)
        case "statement" | "mustache":
            is_markup = match[0][1] == "%" and match[0][2] != "="
            key = "".join(_TEMPLATE_TEXT.sub(r"\g<magic>", match[0]).split())
            return Placeholder(start, end, is_markup, key)
        case "named":
            key = _DATE_PATTERN.sub(_date_fields, match[0]).removesuffix(")")
            return Placeholder(start, end, False, key)
        case "colon":  # :Name shows the same value with a capital
            return Placeholder(start, end, False, match[0].lower())
        case "printf" if not _PERCENTAGE.match(match.string, start):
            kind = match["type"].replace("i", "d")
            position = match["position"] if kind != "m" else None  # %m takes no argument
            variable = tuple(filter(None, [match["variable"]]))
            return Placeholder(start, end, False, f"%{position or ''}{kind}", variable)
        case "choice":
            # A language with no plural forms may show the bare count.
            subject = match["subject"]
            key = f"{{{subject},}}" if match["kind"] == "select" else f"{{{subject}}}"
            return Placeholder(start, end, True, key, (), subject, match["first"])
        case "branch":
            return Placeholder(start, end, True, selector=match.groupdict().get("next"))
    return None


def _date_fields(pattern: re.Match[str]) -> str:
    """A locale has its own order, separators and clock, but may not translate the letters."""
    fields = re.sub(r"""'[^']*'|"[^"]*"|\\.""", "", pattern[0])  # these are shown as they are
    letters = set(re.findall("[A-Za-z]", fields.replace("H", "h")))
    return ":" + "".join(sorted(letters - {"a", "t"}))


def _inner_keys(attributes: str) -> tuple[str, ...]:
    # A relative link often has the language in it, so only its presence counts.
    links = [
        f"{name.lower()}={address.removesuffix('/')}"
        for name, address in _LINK.findall(_PLAIN.sub(_without_variable, attributes))
    ]
    variables = (_interpret(match, set()) for match in _PLAIN.finditer(attributes))
    return (*links, *(found.key for found in variables if found and found.key))


def _without_variable(match: re.Match[str]) -> str:
    return match[0] if match.lastgroup in ("escape", "entity") else "{}"


def _is_tag(match: re.Match[str], closed: set[str]) -> bool:
    """A lone <none> or <file> is a word in brackets, which translators translate."""
    name = match["name"]
    return bool(match["attributes"] or match["void"] or name in closed) or (
        name.lower() in _HTML_TAGS
    )
