"""The plain spelling of a text, which is all that the encoder was pretrained to read."""

import html
import json
import re
from itertools import groupby, pairwise
from unicodedata import normalize

import regex

from qelens.text.language_tags import language_code

# Joiners are invisible too, but part of how Sinhala and Persian are spelt.
INVISIBLE = "\xad\u061c\u200b\u200e\u200f\u2060\ufeff"
INVISIBLE += "".join(map(chr, [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]))
_OPTIONAL_MARK = re.compile(
    f"[{INVISIBLE}]|[\u0640\u064b-\u0652\u0670]"  # Arabic's stretching and vowels
    "|[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7]|(?<=[а-яА-ЯіїєІЇЄ])\u0301"  # Hebrew's, and stress
)
_ESCAPE = re.compile(r"\\[nrt]")
_PATH = re.compile(r"""\b[A-Za-z]:\\|\\(?![nrt"']|u[0-9A-Fa-f]{4})|\\[rt][a-z]""")
# What marks a menu's key, as in Sa_ve, &Open and E&xit, but not R&D.
_MNEMONIC = regex.compile(r"(?!&#?\w++;)(?:_(?=[\p{L}\d])|(?<!\w)&(?=[\p{L}\d])|&(?=\p{Ll}))")
UNICODE_ESCAPE = r"\\u[Dd][89ABab]\w\w\\u[Dd][C-Fc-f]\w\w|\\u\w{4}".replace(r"\w", "[0-9A-Fa-f]")
_ENCODED = regex.compile(
    rf"{UNICODE_ESCAPE}|" r"""&#?\w{1,31};|@-@|\\(?=["'])|'(?<=\p{L}')(?='\p{L})"""
)
_VISIBLE = regex.compile(r"[[\p{L}\p{M}\p{P}\p{S}\xad]--[<>\ufffd]]", regex.V1)
_NOT_A_CAPITAL = regex.compile(r"[\p{L}--\p{Lu}--ß]", regex.V1)
_SHOUTED_WORDS, _SHOUTED_LETTERS = 4, 4  # in a part of a text, and in a whole one


def plain_piece(piece: str) -> str:
    # The tokenizer would do this too, but drops the marks of decomposed and half-width letters.
    return _OPTIONAL_MARK.sub("", normalize("NFKC", piece)) or piece


def without_escapes(text: str) -> str:
    r"""Of the same length, with white space for a typed \n or \t, unless it is in a path."""
    if "\\" not in text or _PATH.search(text):
        return text
    return _ESCAPE.sub(lambda escape: " \n" if escape[0] == r"\n" else "  ", text)


def spelt_character(code: str) -> str | None:
    r"""What "&eacute;" or "\u2026" stands for, unless it is a space, a digit or part of a tag."""
    character = "-" if code == "@-@" else unescaped(code)  # as Moses writes a hyphen
    return character if _VISIBLE.fullmatch(character) else None


def unescaped(code: str) -> str:
    return json.loads(f'"{code}"') if code.startswith(r"\u") else html.unescape(code)


def decoded(text: str, is_label: bool) -> tuple[str, list[int] | None]:
    r"""Without a menu key's mark and the codes in "l\'&eacute;t&eacute;".

    If that changes it, also the offset in `text` of each place between characters.
    """
    marks = list(_MNEMONIC.finditer(text)) if is_label else []
    codes = [*_ENCODED.finditer(text), *(marks if len(marks) == 1 else [])]
    if not codes:
        return text, None
    # A dropped character goes with the next one, as it is the start of that one's code.
    letters = list(text)
    for code in codes:
        letter = spelt_character(code[0]) or code[0]
        if len(code[0]) == 1 or letter != code[0]:
            letters[code.start() : code.end()] = [""] * len(code[0])
            letters[code.end() - 1] = letter if len(code[0]) > 1 else ""
    return "".join(letters), [0, *(at for at, letter in enumerate(letters, start=1) if letter)]


def without_shouting(pieces: list[str], language: str | None) -> list[str]:
    """In sentence case where they are all capitals, but for acronyms among other words."""
    if sum(map(str.isupper, pieces)) < min(_SHOUTED_WORDS, sum(map(str.isalpha, pieces))):
        return pieces
    is_turkish = language_code(language) in ("tr", "az") or {"İ", "Ğ"} & set("".join(pieces))
    calm: list[str] = []
    for is_quiet, group in groupby(pieces, lambda piece: bool(_NOT_A_CAPITAL.search(piece))):
        run = list(group)
        letters = sum(map(len, filter(str.isupper, run)))
        is_whole = len(run) == len(pieces) and letters >= _SHOUTED_LETTERS
        joins = sum(a.isupper() and b.isupper() for a, b in pairwise(run))  # a list has commas
        if is_quiet or not (is_whole or joins + 1 >= _SHOUTED_WORDS):
            calm += run
            continue
        opens = not calm
        for piece in run:
            lower = (piece.replace("I", "ı").replace("İ", "i") if is_turkish else piece).lower()
            calm.append(piece[0] + lower[1:] if opens else lower)
            opens = piece in ".!?" or (opens and not piece.isupper())
    return calm
