"""The rules on people's translations of software, and on the same under another language's name.

python benchmarks/catalogues.py /usr/share/locale
"""

import argparse
from collections import Counter
from pathlib import Path
from random import Random

import polib

from qelens.highlight.rules import check_rules
from qelens.records import Segment

_COMMON = ("cs", "de", "es", "fr", "it", "ja", "ko", "nl", "pl", "pt", "ro", "ru", "sv", "zh_CN")
_SENTENCE_WORDS = 5


def read_messages(folder: Path) -> list[tuple[str, str, str]]:
    """Sources, translations and languages, without the lists of countries and currencies."""
    messages = set()
    for path in folder.glob("*/LC_MESSAGES/*.mo"):
        try:
            entries = [] if path.name.startswith("iso") else polib.mofile(str(path))
        except OSError, UnicodeError:
            continue
        messages |= {(e.msgid, e.msgstr, path.parts[-3]) for e in entries if e.msgstr}
    return sorted(message for message in messages if message[0].strip())


def kinds(source: str, translation: str, language: str) -> set[str]:
    sides = check_rules(Segment(source, translation, None, "en", language))
    return {span["kind"] for side in sides for span in side.spans if span["severity"] == "major"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds <language>/LC_MESSAGES/*.mo")
    parser.add_argument("--rows", type=int, default=100_000)
    arguments, random = parser.parse_args(), Random(1)
    messages = read_messages(arguments.folder)
    messages = random.sample(messages, min(arguments.rows, len(messages)))
    found = Counter(kind for message in messages for kind in kinds(*message))
    print(f"Major findings in {len(messages):,} messages: {dict(found.most_common())}")
    caught: dict[str, list[bool]] = {"sentences": [], "shorter strings": []}
    for source, translation, language in messages:
        if language in _COMMON:
            other = random.choice([code for code in _COMMON if code != language])
            size = "sentences" if len(source.split()) >= _SENTENCE_WORDS else "shorter strings"
            caught[size].append("language" in kinds(source, translation, other))
    for size, outcomes in caught.items():
        print(f"Under another language, {sum(outcomes):,} of {len(outcomes):,} {size} are found")


if __name__ == "__main__":
    main()
