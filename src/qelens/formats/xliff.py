"""XLIFF 1.2 and 2.x, and dialects such as SDLXLIFF. Findings go back as notes."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from qelens.errors import QelensError
from qelens.formats import findings
from qelens.formats.base import UNTRANSLATED, Document, ReadOptions, Scored, Unit, read_whole
from qelens.formats.inline import Content, InlineReader
from qelens.formats.xliff_dialects import FINISHED, NOT_STARTED, segment_states, unit_state
from qelens.formats.xliff_plurals import implies_count, plural_forms
from qelens.formats.xml_files import (
    XML_LANG,
    Element,
    XmlFile,
    insert_after,
    insert_before,
    local_name,
    remove,
)
from qelens.records import Segment

# A segment's own id, its source, its target if it has one, its state and its line.
_Part = tuple[str | None, Content, Content | None, str | None, int]


class Xliff(Document):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        super().__init__(path, options)
        self._xml = XmlFile(path.name, read_whole(path))
        root, self._ns = self._xml.root, self._xml.namespace
        if local_name(root) != "xliff":
            raise QelensError(f"{path.name} is not XLIFF: it starts with <{local_name(root)}>.")
        self._is_version_2 = root.get("version", "").startswith("2") or ":document:2" in self._ns

    def _read(self) -> Iterator[Unit]:
        root = self._xml.root
        for file in root.iterchildren(f"{self._ns}file"):
            source_lang = file.get("source-language") or root.get("srcLang")
            target_lang = file.get("target-language") or root.get("trgLang")
            for unit in file.iter(f"{self._ns}unit", f"{self._ns}trans-unit"):
                target = unit.find(f"{self._ns}target")
                own_lang = None if target is None else target.get(XML_LANG)
                yield from self._units_of(unit, source_lang, own_lang or target_lang)

    def _units_of(
        self, unit: Element, source_lang: str | None, target_lang: str | None
    ) -> Iterator[Unit]:
        settings = (element.get("translate") for element in (unit, *unit.iterancestors()))
        translate = next(filter(None, settings), "yes") != "no"
        parts = list((self._parts_2 if self._is_version_2 else self._parts_1)(unit, translate))
        for position, (own_id, source, target, state, line) in enumerate(parts, start=1):
            if not source.translatable:
                continue
            id_ = unit.get("id")
            if len(parts) > 1:
                id_ = f"{id_}#{own_id or position}"
            text = target.text if target else ""
            plural = implies_count(unit, target_lang)
            segment = Segment(
                source.text, text, id_, source_lang, target_lang, plural, source.protected
            )
            forms = plural_forms(segment)
            # Tools fill a new target with a copy of the source. An empty, finished one is a fault.
            waiting = state in NOT_STARTED and text == source.text
            if waiting or not (text.strip() or (target and state in FINISHED)):
                if not source.is_only_codes:  # which need no translation
                    yield from (Unit(form, line, UNTRANSLATED, unit) for form in forms)
            else:
                yield from (Unit(form, line, None, unit) for form in forms)

    def _parts_1(self, unit: Element, translate: bool) -> Iterator[_Part]:
        source, segmented, target = (
            unit.find(f"{self._ns}{name}") for name in ("source", "seg-source", "target")
        )
        sources, targets = self._marks(segmented), self._marks(target)
        has_whole_target = not targets and target is not None and "".join(target.itertext()).strip()
        if not sources or has_whole_target:
            sources, targets = {None: source}, {None: target}
        read, states = InlineReader(translate).read, segment_states(unit)
        for mid, element in sources.items():
            if element is not None:
                found = targets.get(mid)
                state = states.get(mid) or unit_state(unit, target)
                line = (element if found is None else found).sourceline
                yield mid, read(element), None if found is None else read(found), state, line

    def _marks(self, element: Element | None) -> dict[str | None, Element]:
        marks = [] if element is None else element.iter(f"{self._ns}mrk")
        return {mark.get("mid"): mark for mark in marks if mark.get("mtype") == "seg"}

    def _parts_2(self, unit: Element, translate: bool) -> Iterator[_Part]:
        sources, targets = InlineReader(translate), InlineReader()
        for part in unit.iterchildren(f"{self._ns}segment", f"{self._ns}ignorable"):
            source, target = part.find(f"{self._ns}source"), part.find(f"{self._ns}target")
            if source is None:
                continue
            content = sources.read(source)  # an ignorable's too, for its markers
            if local_name(part) == "segment":
                translation = None if target is None else targets.read(target)
                line = (source if target is None else target).sourceline
                yield part.get("id"), content, translation, part.get("state"), line

    def annotate(self, scored: Scored, out: Path) -> None:
        owner = "category" if self._is_version_2 else "from"
        notes = [
            (unit.anchor, text, findings.status(result))
            for unit, result in scored
            if (text := findings.note(result, _label(unit)))
        ]
        root = self._xml.root
        remove(note for note in root.iter(f"{self._ns}note") if note.get(owner) == findings.TOOL)
        remove(group for group in root.iter(f"{self._ns}notes") if not len(group))
        for unit, text, status in reversed(notes):  # each goes in above the one before
            note = etree.Element(f"{self._ns}note", {owner: findings.TOOL})
            note.set("priority", "1" if status == "major" else "5")
            note.text = text
            (self._place_2 if self._is_version_2 else self._place_1)(unit, note)
        self._xml.write(out)

    def _place_1(self, unit: Element, note: Element) -> None:
        texts = (f"{self._ns}{name}" for name in ("source", "seg-source", "target"))
        insert_after(next(unit.iterchildren(*texts, reversed=True)), note)

    def _place_2(self, unit: Element, note: Element) -> None:
        if (group := unit.find(f"{self._ns}notes")) is not None:
            insert_before(group[0], note)
        else:
            group = etree.Element(f"{self._ns}notes")
            group.append(note)
            # The schema wants notes after other namespaces' elements, and before XLIFF's own.
            insert_before(next(unit.iterchildren(f"{self._ns}*")), group)


def _label(unit: Unit) -> str:
    """Which of its unit's segments or plural forms a note is about, if there are several."""
    own = (unit.segment.id or "").removeprefix(unit.anchor.get("id", ""))
    return own and f"(segment {own.removeprefix('#')})"
