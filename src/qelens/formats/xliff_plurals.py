"""The ways in which tools put plural forms into XLIFF, which has none of its own."""

import re
from dataclasses import replace

from qelens.formats.xml_files import Element
from qelens.records import Segment
from qelens.text.language_tags import language_code
from qelens.text.placeholders import find_placeholders

_MOST_FORMS = 6  # in Arabic
_XCODE_FORM = re.compile(r"\bplural\.(?:zero|one|two)$|/(?:zero|one|two):dict/:string$")


def implies_count(unit: Element, language: str | None) -> bool:
    """Whether it may be a form for so few counts that it need not show which."""
    if unit.getparent().get("restype") != "x-gettext-plurals":
        return bool(_XCODE_FORM.search(unit.get("id", "")))
    before, after = (next(unit.itersiblings(unit.tag, preceding=p), None) for p in (True, False))
    # The last of several serves every other count, but in Latvian it is for zero.
    return before is None or after is not None or language_code(language) == "lv"


def plural_forms(segment: Segment) -> list[Segment]:
    """Symfony and Laravel keep a message's forms in one string: "%n% apple|%n% apples"."""
    sources = segment.source.split("|")
    # With no translation it has both forms too, so that systems can be compared.
    forms = segment.translation.split("|") if segment.translation.strip() else ["", ""]
    if len(sources) != 2 or len(forms) > _MOST_FORMS or not _are_forms(*sources):
        return [segment]
    if len(forms) == 1:
        return [replace(segment, source=sources[1], plural=True)]
    return [
        replace(
            segment,
            source=sources[min(n, 1)],
            translation=form,
            id=f"{segment.id}[{n}]",
            plural=n < len(forms) - 1,
        )
        for n, form in enumerate(forms)
    ]


def _are_forms(one: str, many: str) -> bool:
    """A bar between unlike texts, with spaces round it, or with no count, is just a bar."""
    words, others = set(one.split()), set(many.split())
    alike = len(words & others) >= len(words) / 2 and len(words) > 1
    has_count = bool(find_placeholders(many) or words & {"1", "one", "One"})
    return alike and has_count and one == one.strip() and many == many.strip()
