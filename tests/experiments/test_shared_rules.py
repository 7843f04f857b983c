"""`compare` and `evaluate` agree on what a group is, and on which rule to beat."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

import minisampler as ms

y = np.arange(120) % 4 == 0
X = np.random.default_rng(0).normal(y)[:, None]
SCORES = 1 / (1 + np.exp(-X[:, 0]))
compare = partial(
    ms.compare, X, y, {"none": DummyClassifier()}, cv=2, random_state=0, progress=False
)


def report(folder, **settings):
    ms.evaluate(y, SCORES, threshold=0.5, **settings).save(folder / "report.html")
    return (folder / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    "kind",
    [list, pd.Index, pd.Categorical, pd.DataFrame, partial(pd.Series, dtype="string")],
)
def test_every_kind_of_blank_id_is_a_group_of_its_own(kind):
    ids = [None, np.nan, "", " "] * 5 + [f"c{row // 5}" for row in range(100)]
    numbers = np.r_[20 + np.arange(20), np.arange(100) // 5]
    np.testing.assert_array_equal(compare(groups=kind(ids)).groups, numbers)
    ours, plain = (
        ms.evaluate(y, SCORES, threshold=0.5, groups=groups).table
        for groups in (kind(ids), numbers)
    )
    pd.testing.assert_frame_equal(ours, plain)


@pytest.mark.parametrize(
    ("miss", "limits", "everybody"),
    [
        (3, {}, False),  # a tie
        (4, {}, True),
        (1, {"min_recall": 0.5}, True),
        (9, {"min_recall": 0.0, "max_flagged": 0.9}, False),
    ],
)
def test_the_same_rule_is_the_one_to_beat(tmp_path, miss, limits, everybody):
    goal = {"fp_cost": 1, "fn_cost": miss, **limits}
    entered = compare(**goal).means().index[-1]
    assert entered == ("flag everybody" if everybody else "flag nobody")
    rule = "flagging every row" if everybody else "flagging nothing"
    assert f"{rule}.</h2>" in report(tmp_path, **goal)
