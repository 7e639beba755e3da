from dataclasses import replace

import numpy as np
import pytest

from qelens.errors import QelensError
from qelens.highlight.team_calibration import Judged, calibrate, judge_by_post_edit
from qelens.model.manifest import Thresholds
from qelens.records import Segment, unscored


def judged(n, score, bad, risk=0.0):
    segment = Segment(f"source {n}", f"word {n}")
    words = [{"text": "word", "start": 0, "end": 4, "risk": risk}]
    result = unscored(segment, None, "") | {"score": score, "words": words}
    return Judged(segment, result, bad, 1 - bad)


def test_the_error_rate_holds_on_the_held_back_part():
    random = np.random.default_rng(0)
    scores = random.uniform(0, 100, 3000).round(2)
    items = [judged(n, s, bool(s + random.normal(0, 10) < 50)) for n, s in enumerate(scores)]
    found = calibrate(items, 0.05, Thresholds())
    assert 50 < found.thresholds.min_score < 60
    assert found.fitted.error_rate_bound <= 0.05
    assert found.held_back.bad_skipped / found.held_back.skipped < 0.06
    assert 0.4 < found.held_back.skipped / found.held_back.segments < 0.5


def test_nothing_skips_review_when_scores_say_nothing():
    found = calibrate([judged(n, n % 97, n % 2 == 0) for n in range(400)], 0.05, Thresholds())
    assert (found.thresholds.min_score, found.held_back.skipped) == (100, 0)


def test_span_thresholds_follow_the_teams_edits():
    items = [judged(n, 80, n % 2 == 0, risk=0.2 if n % 2 else 0.3) for n in range(200)]
    items = [replace(item, edited=[item.bad]) for item in items]
    found = calibrate(items, 0.05, Thresholds(major_slope=0.01))
    assert found.thresholds.major_slope == 0
    assert found.agreement.pearson is None  # every score is 80
    assert 0.2 < found.thresholds.minor <= found.thresholds.major <= 0.3
    assert found.held_back.skipped == found.held_back.segments - found.held_back.bad


def test_agreement_averages_the_ratings_of_a_repeat():
    items = [replace(judged(n, n / 2, n < 100), rating=n**2) for n in range(200)]
    items += [replace(items[5], rating=25 + slip) for slip in (-9000, 9000)]
    found = calibrate(items, 0.05, Thresholds()).agreement
    assert (found.segments, found.spearman) == (200, 1)
    assert found.pearson == pytest.approx(15**0.5 / 4, abs=1e-3)  # of x and x² on [0, 1]


def test_repeats_are_not_evidence():
    with pytest.raises(QelensError, match="There are 10,"):
        calibrate([judged(n % 10, 50, n % 3 == 0) for n in range(500)], 0.05, Thresholds())


def test_a_post_edit_marks_the_words_that_changed(highlighter):
    segment = Segment("Pisica doarme.", "The dog sleeps.")
    [result] = highlighter.highlight_segments([segment])
    item = judge_by_post_edit(segment, result, "The cat sleeps.", 0, False)
    assert (item.bad, item.rating, item.edited) == (True, 0.75, [False, True, False, False])
    assert not judge_by_post_edit(segment, result, "The cat sleeps.", 0.25, False).bad
    assert not judge_by_post_edit(segment, result, "The dog  sleeps. ", 0, False).bad
