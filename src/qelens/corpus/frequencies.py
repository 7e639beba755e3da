"""How often each word occurs, from a corpus or a frequency list."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from qelens.errors import QelensError
from qelens.formats.base import read_lines
from qelens.text.words import split_words


def count_words(sentences: Iterable[str]) -> Counter[str]:
    return Counter(word for sentence in sentences for word in sentence.lower().split())


def read_counts(path: Path) -> Counter[str]:
    """A .tsv file has a word and its count on each line. Any other file is running text."""
    lines = read_lines(path, "utf-8-sig", errors="strict")
    if path.suffix.lower() != ".tsv":
        return count_words(" ".join(split_words(line).pieces) for line in lines)
    counts: Counter[str] = Counter()
    for number, line in enumerate(lines, start=1):
        match line.lower().split():
            case []:
                pass
            case [word, count] if count.isdecimal():
                counts[word] += int(count)
            case _:
                raise QelensError(f"{path}, line {number}: expected a word, a tab and its count.")
    return counts
