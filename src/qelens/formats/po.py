"""gettext PO. Findings go back as translator comments, and no other line changes."""

import codecs
import gettext
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import polib

from qelens.errors import QelensError
from qelens.formats import findings
from qelens.formats.base import (
    MAX_LINE,
    UNTRANSLATED,
    Document,
    ReadOptions,
    Scored,
    Unit,
    check_nodes,
    read_whole,
)
from qelens.records import Segment

_MAX_ENTRY_LINES = 5000
_COUNTS, _MANY_COUNTS = range(200), 5  # a form for that many must show which one it means
_EARLIER = re.compile(rf"# {findings.TOOL}(?: \(form \d+\))?: (?:score \d|error:|\.\.\. )".encode())
_COMMENT = re.compile(rb"(?m)^[ \t]*+#(?!~[ |])[^\r\n]*+")  # but for an obsolete entry
_HEADER = re.compile(rb'msgid\s*+""\s++msgstr(?:\s*+"[^\r\n]*+)++')
_BYTES = re.compile(r"\\\\|(?:\\(?:[0-3]?[0-7]{1,2}|x[0-9a-fA-F]{2}|a))++")  # \\033 is none
_UNCLOSED = re.compile(rb'(?m)^[ \t]*+(?:msg\S++[ \t]++)?"(?![^\r\n]*"[ \t\f]*+(?:\r|$))')
# Editors wrap a longer comment, and its later lines would then pass for a translator's own.
_WRAPPER = textwrap.TextWrapper(
    76, initial_indent="# ", subsequent_indent=f"# {findings.TOOL}: ... ", break_on_hyphens=False
)
# GNOME's and KDE's entries for the translators' names, which translate nothing.
_CREDITS = (
    "translator-credits",
    "translator_credits",
    "NAME OF TRANSLATORS",
    "EMAIL OF TRANSLATORS",
)


class Po(Document):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        super().__init__(path, options)
        self._content = read_whole(path)
        check_nodes(path.name, self._content, b"\n")
        # polib joins an entry's lines one at a time, in quadratic time.
        for entry in re.split(rb"(?m)^(?:#~ )?msgid\s", self._content):
            if entry.count(b"\n") > _MAX_ENTRY_LINES or len(entry) > MAX_LINE:
                raise QelensError(
                    f"{path.name} has an entry of over {_MAX_ENTRY_LINES:,} lines or "
                    f"{MAX_LINE:,} bytes."
                )
        if unclosed := _UNCLOSED.search(self._content):  # polib would drop its last character
            line = self._content.count(b"\n", 0, unclosed.start()) + 1
            raise QelensError(
                f"{path.name}, line {line}: a string does not end in a quotation mark."
            )
        try:
            self._catalogue = _parse(self._content)
        except UnicodeError as error:
            raise QelensError(
                f"{path.name} is not in the charset that its header names."
            ) from error
        except (OSError, ValueError, IndexError) as error:
            reason = re.sub(r" in po file .*(?= \(line)", "", str(error))
            raise QelensError(f"{path.name} is not a valid PO file: {reason}") from error

    def _read(self) -> Iterator[Unit]:
        header = self._catalogue.metadata
        languages = header.get("X-Source-Language"), header.get("Language")
        form_of = _forms_of_counts(header.get("Plural-Forms", ""))
        general = {form for form in form_of if form_of.count(form) >= _MANY_COUNTS}
        stated = re.search(r"\bnplurals\s*=\s*([1-6])\b", header.get("Plural-Forms", ""))
        blank_forms = dict.fromkeys(range(int(stated[1]) if stated else 0), "")
        positions = map(str, count(1))
        for entry in self._catalogue:
            if entry.obsolete or not entry.msgid:
                continue
            line = max(entry.linenum, 1)
            forms = blank_forms | entry.msgstr_plural if entry.msgid_plural else {}
            for form, text in sorted(forms.items()) or [(None, entry.msgstr)]:
                is_plural = form is not None and (form != form_of[1] or len(forms) == 1)
                source = entry.msgid_plural if is_plural else entry.msgid
                implies_count = form is not None and not (is_plural and form in general)
                segment = Segment(source, text, next(positions), *languages, implies_count)
                # Pairs it with its post-edit, whose position changes when an entry is added.
                fields = {"id": (entry.msgctxt, entry.msgid, form)}
                if entry.msgid.strip() and {entry.msgid, entry.msgctxt}.isdisjoint(_CREDITS):
                    yield Unit(segment, line, None if text else UNTRANSLATED, form, fields)

    def annotate(self, scored: Scored, out: Path) -> None:
        body = self._content.removeprefix(codecs.BOM_UTF8)
        ending = b"\r\n" if b"\r\n" in body else b"\n"
        comments: dict[int, list[bytes]] = defaultdict(list)
        for unit, result in scored:
            if note := findings.note(
                result, "" if unit.anchor is None else f"(form {unit.anchor})"
            ):
                comments[unit.line] += [
                    line.encode(self._catalogue.encoding, "replace") for line in _WRAPPER.wrap(note)
                ]
        with out.open("wb") as file:
            file.write(self._content[: len(self._content) - len(body)])
            for number, line in enumerate(body.splitlines(keepends=True), start=1):
                file.writelines(comment + ending for comment in comments.get(number, []))
                if not _EARLIER.match(line):
                    file.write(line)


def _parse(content: bytes) -> polib.POFile:
    """polib knows neither bytes by number nor a comment with no space after its mark."""
    content = _COMMENT.sub(b"# -", content.removeprefix(codecs.BOM_UTF8))
    # A message may name a charset too, and a template's header names none.
    headers = (found[0] for found in _HEADER.finditer(content) if b"=CHARSET" not in found[0])
    charset = polib.detect_encoding(next(headers, b"").decode("latin-1"))
    text = _BYTES.sub(partial(_spelt, charset), content.decode(charset))
    with TemporaryDirectory() as scratch:  # from a string, it would also break lines at U+2028
        plain = Path(scratch, "plain.po")
        plain.write_bytes(text.encode(charset))
        return polib.pofile(str(plain), encoding=charset)


def _spelt(charset: str, escapes: re.Match[str]) -> str:
    content = escapes[0].encode().decode("unicode_escape").encode("latin-1")
    try:
        return polib.escape(content.decode(charset))
    except UnicodeError:  # such as a path's lone backslash, which need not stop the job
        return escapes[0]


def _forms_of_counts(plural_forms: str) -> list[int]:
    """The form for each count from 0. That for 1 need not be the first: see Arabic."""
    formula = re.search(r"\bplural\s*=([^;]+)", plural_forms)
    try:
        return list(map(gettext.c2py(formula[1].strip() if formula else "n != 1"), _COUNTS))
    except ValueError, ZeroDivisionError:  # a template's "plural=EXPRESSION"
        return [int(number != 1) for number in _COUNTS]
