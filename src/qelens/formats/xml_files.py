"""XML that is read with no outside resource, and changed only by what we add."""

import re
from collections.abc import Iterable
from pathlib import Path

from lxml import etree

from qelens.errors import QelensError
from qelens.formats.base import MAX_DEPTH, check_nodes

type Element = etree._Element
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

_DECLARATION = re.compile(rb"(?:\xef\xbb\xbf)?(?:<\?xml\s[^>]*>\s*)?(?=<[^\0])")


class XmlFile:
    def __init__(self, name: str, content: bytes, nodes_so_far: int = 0) -> None:
        self.nodes = check_nodes(name, content, b"<=&", nodes_so_far)
        opening = _DECLARATION.match(content)  # None in UTF-16, where lxml writes its own
        # .NET declares UTF-16 in text that it goes on to save as UTF-8.
        is_misdeclared = opening is not None and b"utf-16" in opening[0].lower()
        # huge_tree, as Trados embeds the whole original document in one text node.
        parser = etree.XMLParser(
            encoding="utf-8" if is_misdeclared else None,
            resolve_entities=False,
            load_dtd=False,
            no_network=True,
            strip_cdata=False,
            huge_tree=True,
        )
        try:
            self.root: Element = etree.fromstring(content, parser)
        except etree.XMLSyntaxError as error:
            reason = error.msg.replace("\n", "")
            raise QelensError(f"{name} is not well-formed XML: {reason}") from error
        definitions = self.root.getroottree().docinfo.internalDTD
        declares = definitions is not None and definitions.entities()
        if declares or next(self.root.iter(etree.Entity), None) is not None:
            raise QelensError(f"{name} uses XML entities of its own, which are never loaded.")
        if self.root.xpath(f"boolean({'/*' * (MAX_DEPTH + 1)})"):
            raise QelensError(f"{name} is nested more than {MAX_DEPTH} elements deep.")
        self.namespace = self.root.tag.removesuffix(local_name(self.root))  # with its braces
        self._opening = opening[0] if opening else None
        self._ending = content[len(content.rstrip()) :]
        self._uses_crlf = (b"\r\n" if opening else b"\r\0\n") in content

    def to_bytes(self) -> bytes:
        tree = self.root.getroottree()
        encoding, own_opening = tree.docinfo.encoding, self._opening is None
        body = etree.tostring(tree, encoding=encoding, xml_declaration=own_opening)
        if self._opening is None and self._uses_crlf:
            return body.decode(encoding).replace("\n", "\r\n").encode(encoding)
        if self._opening is None:
            return body
        return (
            self._opening
            + (body.replace(b"\n", b"\r\n") if self._uses_crlf else body)
            + self._ending
        )

    def write(self, out: Path) -> None:
        out.write_bytes(self.to_bytes())


def local_name(element: Element) -> str:
    """Empty for a comment or a processing instruction."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def insert_after(previous: Element, new: Element) -> None:
    """Indented like its siblings, in such a way that `remove` undoes it exactly."""
    new.tail, previous.tail = previous.tail, _indent(previous.getparent())
    previous.addnext(new)


def insert_before(following: Element, new: Element) -> None:
    if (previous := following.getprevious()) is not None:
        insert_after(previous, new)
    else:
        new.tail = following.getparent().text
        following.addprevious(new)


def remove(elements: Iterable[Element]) -> None:
    for element in list(elements):
        if (previous := element.getprevious()) is not None:
            previous.tail = element.tail
        element.getparent().remove(element)


def _indent(parent: Element) -> str | None:
    return parent.text if parent.text and parent.text.isspace() else None
