from qelens.highlight.rules import check_rules
from qelens.records import Segment

FILES = "{n, plural, one {# file} other {# files}}"


def spans(source, translation, **fields):
    sides = check_rules(Segment(source, translation, **fields))
    return [[(s["text"], s["kind"], s["severity"]) for s in side.spans] for side in sides]


def major(kind, lost, added):
    return [[(text, kind, "major") for text in side] for side in (lost, added)]
