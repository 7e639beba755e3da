from contextlib import closing
from itertools import count, islice

from sample_files import score_by_rules

from qelens.formats.base import Unit
from qelens.highlight.jobs import Job
from qelens.records import Segment


def numbered(texts):
    return (Unit(Segment(str(text), "x", str(n)), n) for n, text in enumerate(texts, start=1))


def run(units, limit=None, **settings):
    """The results, and the sources that reached the scorer."""
    seen = []

    def score(segments):
        seen.extend(segment.source for segment in segments)
        return score_by_rules(segments)

    with closing(Job(score, chunk=3, **settings)) as job:
        return [result for _, result in islice(job.run(units), limit)], seen


def test_a_repeated_segment_is_scored_once_and_keeps_its_own_id():
    results, seen = run(numbered("aabcab"))
    assert seen == ["a", "b", "c"]
    assert [(r["id"], r["source"]) for r in results] == list(zip("123456", "aabcab", strict=True))


def test_results_come_before_the_input_ends():
    assert len(run(numbered(count()), limit=4)[1]) == 6


def test_a_job_resumes_only_with_the_same_model(tmp_path):
    journal = tmp_path / "journal"
    run(numbered("abcdefg"), limit=2, journal=journal)
    results, seen = run(numbered("abcdefg"), journal=journal)
    assert (results, seen) == (run(numbered("abcdefg"))[0], list("defg"))
    assert run(numbered("abc"), journal=journal, model="another")[1] == list("abc")
