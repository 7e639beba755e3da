"""TMX translation memories. Findings go back as properties."""

from collections import Counter
from collections.abc import Collection, Iterator, Set
from dataclasses import replace
from pathlib import Path

from lxml import etree

from qelens.errors import QelensError
from qelens.formats import findings
from qelens.formats.base import UNTRANSLATED, Document, ReadOptions, Scored, Unit, read_whole
from qelens.formats.inline import InlineReader
from qelens.formats.xml_files import XML_LANG, Element, XmlFile, insert_before, local_name, remove
from qelens.records import Segment
from qelens.text.language_tags import base_language, matching_tags, normal_tag

_PROPERTY = f"x-{findings.TOOL}-"


class Tmx(Document):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        super().__init__(path, options)
        self._xml = XmlFile(path.name, read_whole(path))
        root, self._ns = self._xml.root, self._xml.namespace
        if local_name(root) != "tmx":
            raise QelensError(f"{path.name} is not TMX: it starts with <{local_name(root)}>.")
        # How many units have each set of languages.
        sets = Counter(
            frozenset(map(_language, unit.iterchildren(f"{self._ns}tuv")))
            for unit in root.iter(f"{self._ns}tu")
        )
        present = {tag for tags in sets for tag in tags}
        declared = {e.get("srclang") for e in root.iter(f"{self._ns}header", f"{self._ns}tu")}
        stated = {normal_tag(tag) for tag in declared if tag} - {"*all*"}
        wanted = options.source_lang or (stated.pop() if len(stated) == 1 else None)
        others = present - matching_tags(options.target_lang or "", present)
        self._source_lang = self._choose("source", wanted, others)
        # Memories that were merged tag one language in several ways.
        self._source_tags = _alike(self._source_lang, options.source_lang, others, sets)
        rest = present - self._source_tags
        self._target_lang = self._choose(
            "target", options.target_lang or _variety(rest, sets), rest
        )
        self._target_tags = _alike(self._target_lang, options.target_lang, rest, sets)
        if left_out := sum(count for tags, count in sets.items() if not self._is_read(tags)):
            self.notices.append(f"left out {left_out:,} unit(s) with no {self._source_lang} text")

    def _is_read(self, tags: Set[str]) -> bool:
        """Or else it is a unit of another pair."""
        return bool(tags & self._source_tags) or tags <= self._target_tags

    def _choose(self, side: str, wanted: str | None, present: set[str]) -> str | None:
        matches = matching_tags(wanted, present, side == "source") if wanted else present
        if len(matches) == 1 or not present:
            return next(iter(matches), None)
        choices = ", ".join(sorted(matches or present)) + ("" if matches else f", not {wanted}")
        raise QelensError(
            f"{self.path.name}: the {side} language could be {choices}. Choose with --{side}-lang."
        )

    def _read(self) -> Iterator[Unit]:
        for unit in self._xml.root.iter(f"{self._ns}tu"):
            texts = unit.findall(f"{self._ns}tuv/{self._ns}seg")
            tags = [_language(text.getparent()) for text in texts]
            sources, targets = (
                [text for text, tag in zip(texts, tags, strict=True) if tag in wanted]
                for wanted in (self._source_tags, self._target_tags)
            )
            if self._is_read(set(tags)):
                yield from self._variants(unit, sources, targets)

    def _variants(
        self, unit: Element, sources: list[Element], targets: list[Element]
    ) -> Iterator[Unit]:
        """Each translation in the unit, against its first source."""
        # x matches a code across languages, but some tools number only one side.
        codes = (code for text in sources[:1] + targets for code in text.iter(f"{self._ns}ph"))
        read = InlineReader(ph_id="x" if all(code.get("x") for code in codes) else "id").read
        source = read(sources[0]).text if sources else ""
        segment = Segment(source, "", unit.get("tuid"), self._source_lang, self._target_lang)
        if sources and not targets:
            yield Unit(segment, unit.sourceline, UNTRANSLATED, unit)
        for number, target in enumerate(targets, start=1):
            text = read(target).text
            id_ = segment.id and (segment.id if len(targets) == 1 else f"{segment.id}#{number}")
            problem = None if text.strip() else UNTRANSLATED
            yield Unit(replace(segment, translation=text, id=id_), target.sourceline, problem, unit)

    def annotate(self, scored: Scored, out: Path) -> None:
        # Each target language keeps its own findings.
        remove(
            earlier
            for earlier in self._xml.root.iter(f"{self._ns}prop")
            if earlier.get("type", "").startswith(_PROPERTY)
            and earlier.get("type", "").endswith(f":{self._target_lang}")
        )
        for unit, result in scored:
            values = [] if result["score"] is None else [("score", findings.cells(result)[0])]
            for name, value in values + [("finding", line) for line in findings.describe(result)]:
                added = etree.Element(
                    f"{self._ns}prop", type=f"{_PROPERTY}{name}:{self._target_lang}"
                )
                added.text = value
                insert_before(unit.anchor.find(f"{self._ns}tuv"), added)
        self._xml.write(out)


def _alike(
    tag: str | None, asked: str | None, tags: set[str], sets: Collection[Set[str]]
) -> set[str]:
    """The tag, and others for the language that share no unit with it as a translation would."""
    if tag is None:
        return set()
    apart = tags.difference(*(together for together in sets if tag in together))
    return {tag, *(other for other in apart if matching_tags(asked or base_language(tag), [other]))}


def _variety(tags: set[str], sets: Collection[Set[str]]) -> str | None:
    """The longer of two tags, if they are as "de" and "de-DE" and share no unit."""
    longer = max(tags, key=len, default="")
    is_one = tags == {longer, base_language(longer)} and not any(tags <= own for own in sets)
    return longer if is_one else None


def _language(variant: Element) -> str:
    return normal_tag(variant.get(XML_LANG) or variant.get("lang") or "")  # `lang` before TMX 1.3
