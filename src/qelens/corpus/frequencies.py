"""How often each word occurs, from a corpus or a frequency list."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from qelens.errors import QelensError
from qelens.formats.base import read_lines
from qelens.text.words import split_words

_ENTRY = re.compile(r'("?)(?P<word>\S+?)\1[\s,;|]+"?(?P<count>\d+)"?[,;]*')
_SAMPLED_LINES = 50


def count_words(sentences: Iterable[str]) -> Counter[str]:
    return Counter(word for sentence in sentences for word in sentence.lower().split())


def read_counts(path: Path) -> Counter[str]:
    """From a list with a word and its count on each line, or else from running text."""

    def lines() -> Iterable[tuple[int, str]]:
        numbered = enumerate(read_lines(path, "utf-8-sig", "", "strict"), start=1)
        return ((number, line.strip()) for number, line in numbered if line.strip(",; \t\r\n"))

    are_entries = [bool(_ENTRY.fullmatch(line)) for _, line in islice(lines(), _SAMPLED_LINES)]
    if not are_entries:
        raise QelensError(f"{path} has no words.")
    if 2 * sum(are_entries) < len(are_entries) and path.suffix.lower() not in (".tsv", ".csv"):
        return count_words(" ".join(split_words(line).pieces) for _, line in lines())
    counts: Counter[str] = Counter()
    for number, line in lines():
        if entry := _ENTRY.fullmatch(line):
            word, count = entry["word"].lower(), int(entry["count"])
            if not (word.rstrip(":") in ("total", "sum") and count == counts.total()):
                counts[word] += count
        elif counts or not any(are_entries):  # above the first entry are a title and a header
            raise QelensError(f"{path}, line {number}: expected a word and then its count.")
    return counts
