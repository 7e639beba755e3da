"""The text of an XLIFF or TMX segment, with its inline codes as tags such as <g id="1">."""

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

from qelens.formats.xliff_dialects import is_deleted
from qelens.formats.xml_files import Element, local_name
from qelens.text.placeholders import find_placeholders

_WRAPPERS = ("g", "pc", "hi")
# What these hold is the original format's markup, not text.
_CODES = ("x", "bx", "ex", "ph", "bpt", "ept", "it", "ut", "sc", "ec")
_ENDS = ("ept", "ex")
_TAG = re.compile(rf'</?(?:{"|".join(_WRAPPERS + _CODES)})(?: (?:id|text)="[^"<]*")*/?>')


class Content(NamedTuple):
    text: str
    protected: tuple[str, ...]  # its parts that are not to be translated
    translatable: bool  # whether any part is

    @property
    def is_only_codes(self) -> bool:
        return not _TAG.sub("", self.text).strip()


class InlineReader:
    """Reads one side of a unit in order, as a marker may open in one segment and end in another."""

    def __init__(self, translate: bool = True, ph_id: str = "id") -> None:
        """`ph_id` is the attribute that tells one <ph> from another."""
        self._ph_id = ph_id
        self._openers: dict[str, Element] = {}
        self._copies: set[str] = set()  # by id
        self._markers: dict[str | None, bool] = {None: translate}

    def read(self, element: Element) -> Content:
        # The two ends of a pair may have an id each, and then share a `rid`.
        openers = element.iter("{*}bpt", "{*}bx")
        self._openers |= {code.get("rid"): code for code in openers if code.get("rid")}
        self._copies.update(element.xpath(".//*[@copyOf]/@id"))
        parts = list(self._parts(element, None))
        filled = [(text.strip(), translate) for text, translate in parts if text.strip()]
        return Content(
            "".join(text for text, _ in parts),
            tuple(text for text, translate in filled if not translate),
            any(translate for _, translate in filled),
        )

    def _parts(self, element: Element, inherited: bool | None) -> Iterator[tuple[str, bool]]:
        def part(text: str | None) -> tuple[str, bool]:
            marked = next(reversed(self._markers.values()))
            return text or "", marked if inherited is None else inherited

        yield part(element.text)
        for child in element:
            name = local_name(child)
            if name and self._copies and (child.get("id") or child.get("startRef")) in self._copies:
                # XLIFF 2 lets a translation repeat a code, as for a bold phrase that it splits.
                yield from [part(" ")] if name == "ph" else self._parts(child, inherited)
            elif name in _CODES:
                opener = self._openers.get(child.get("rid"), child) if name in _ENDS else child
                identity = _identity(opener, self._ph_id if name == "ph" else "id")
                yield part(f"<{name}{identity}{_variable(child)}/>")
            elif name in _WRAPPERS:
                yield part(f"<{name}{_identity(child)}>")
                yield from self._parts(child, inherited)
                yield part(f"</{name}>")
            elif name == "cp":
                yield part(_character(child.get("hex", "")))
            elif name == "sm" and child.get("translate"):
                self._markers[child.get("id", "")] = child.get("translate") != "no"
            elif name == "em":
                self._markers.pop(child.get("startRef", ""), None)
            elif name and not is_deleted(child):
                translate = "no" if child.get("mtype") == "protected" else child.get("translate")
                yield from self._parts(child, translate != "no" if translate else inherited)
            yield part(child.tail)


def _variable(code: Element) -> str:
    """A code's content goes back into the product, so the rules must see a variable there."""
    content = (code.text or "").strip()
    found = [] if re.search('["<>]', content) else find_placeholders(content)
    is_variable = found and not found[0].is_markup and found[0][:2] == (0, len(content))
    return f' text="{content}"' if is_variable else ""


def _identity(code: Element, attribute: str = "id") -> str:
    id_ = re.sub(r"""[\s<>"']""", "_", code.get(attribute) or code.get("startRef") or "")
    return id_ and f' id="{id_}"'


def _character(digits: str) -> str:
    valid = re.fullmatch(r"[0-9a-fA-F]{1,6}", digits) and int(digits, 16) <= sys.maxunicode
    return chr(int(digits, 16)) if valid else "\ufffd"
