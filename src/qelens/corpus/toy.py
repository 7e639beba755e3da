"""The paper's toy task: human translations, half of them spoilt with easy errors."""

from collections.abc import Sequence
from random import Random

# The classifier is a sentence model whose two targets are these scores.
CLEAN_SCORE, SPOILT_SCORE = 90.0, 40.0
_OPERATIONS = ("insert", "delete", "replace", "swap")


def toy_columns(rows: Sequence[tuple[str, str]], rate: float, random: Random) -> dict[str, list]:
    """A corpus table in which every second translation is spoilt."""
    vocabulary = [word for _, translation in rows for word in translation.split()]
    columns: dict[str, list] = {"source": [source for source, _ in rows]}
    for number, (source, translation) in enumerate(rows):
        clean, is_spoilt = translation.split(), number % 2 == 1
        words, tags = spoil(clean, rate, vocabulary, random) if is_spoilt else (clean, [])
        row = {
            "translation": " ".join(words),
            "tags": tags or [0] * len(words),
            "source_tags": [0] * len(source.split()),
            "da": SPOILT_SCORE if is_spoilt else CLEAN_SCORE,
            "hter": sum(tags) / len(words),
        }
        for name, value in row.items():
            columns.setdefault(name, []).append(value)
    return columns


def spoil(
    clean: list[str], rate: float, vocabulary: Sequence[str], random: Random
) -> tuple[list[str], list[int]]:
    """The words after `rate` operations a word, and which are errors. A deletion tags none."""
    tagged = [(word, 0) for word in clean]
    while [word for word, _ in tagged] == clean:
        tagged = [(word, 0) for word in clean]
        for _ in range(max(1, round(rate * len(clean)))):
            at, other = (random.randrange(len(tagged)) for _ in range(2))
            stray = random.choice(vocabulary)
            match random.choice(_OPERATIONS):
                case "insert":
                    tagged.insert(at, (stray, 1))
                case "delete" if len(tagged) > 1:
                    del tagged[at]
                case "replace" if stray != tagged[at][0]:
                    tagged[at] = (stray, 1)
                case "swap" if tagged[at][0] != tagged[other][0]:
                    tagged[at], tagged[other] = (tagged[other][0], 1), (tagged[at][0], 1)
    return [word for word, _ in tagged], [tag for _, tag in tagged]
