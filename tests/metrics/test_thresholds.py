"""Limits and costs in best_threshold, against a loop over every threshold."""

import re

import numpy as np
import pandas as pd
import pytest

import minisampler as ms

Y, SCORES = [1, 0, 1, 0, 0], [0.9, 0.8, 0.8, 0.3, 0.1]


def by_loop(y, scores, w, goal, min_precision=0, min_recall=0, max_flagged=1.0):
    most = max_flagged * (w.sum() if isinstance(max_flagged, float) else 1)
    found = []
    for t in [np.inf, *sorted(set(scores[w > 0]), reverse=True)]:
        flagged = scores >= t
        tp, n = w[flagged & y].sum(), w[flagged].sum()
        if (
            (tp / n if n else 0) >= min_precision
            and tp / w[y].sum() >= min_recall
            and n <= most + 1e-9
        ):
            found.append((round(goal(flagged), 10), t))
    return max(found)[1] if found else None


@pytest.mark.parametrize("seed", range(150))
def test_limits_and_costs_agree_with_a_loop(seed):
    rng = np.random.default_rng(seed)
    y = np.r_[True, False, rng.random(28) < 0.3]
    scores = (rng.normal(size=30) + y).round(1)
    w = np.r_[1, 1, rng.integers(0, 4, 28)] if seed % 2 else np.ones(30)
    drawn = {
        "min_precision": rng.random(),
        "min_recall": rng.random(),
        "max_flagged": [int(rng.integers(0, 30)), rng.random()][rng.integers(2)],
    }
    limits = {name: value for name, value in drawn.items() if rng.random() < 0.5}
    fp, fn = (rng.integers(1, 9, [None, 30][rng.integers(2)]) for _ in range(2))
    goals = [
        ({}, lambda f: 2 * w[f & y].sum() / (w[f].sum() + w[y].sum())),
        ({"metric": "recall"}, lambda f: w[f & y].sum()),
        (
            {"fp_cost": fp, "fn_cost": fn},
            lambda f: -np.sum(w * (fp * (f & ~y) + fn * (~f & y))),
        ),
    ]
    for goal, objective in goals:
        options = goal | limits | {"sample_weight": w if seed % 2 else None}
        if (expected := by_loop(y, scores, w, objective, **limits)) is not None:
            assert ms.best_threshold(y, scores, **options) == expected
            continue
        with pytest.raises(ValueError, match="No threshold meets") as refusal:
            ms.best_threshold(y, scores, **options)
        advice = str(refusal.value).split("nearest")[1]
        others = {} if "on its own" in advice else limits
        cures = re.findall(r"(\w+)=(\d+(?:\.\d+)?)", advice)
        assert cures
        for name, value in cures:
            cure = others | {name: float(value) if "." in value else int(value)}
            assert by_loop(y, scores, w, objective, **cure) is not None


def test_a_tie_is_not_split_to_fill_the_budget():
    assert ms.best_threshold(Y, SCORES, metric="recall", max_flagged=2) == 0.9
    assert ms.best_threshold(Y, SCORES, metric="recall", max_flagged=0.6) == 0.8
    assert ms.best_threshold(Y, SCORES, max_flagged=0) == np.inf


def test_a_share_is_not_lost_to_rounding():
    y, scores = np.arange(100) < 50, -np.arange(100)
    assert ms.best_threshold(y, scores, metric="recall", max_flagged=0.29) == -28


def test_a_cheap_miss_is_not_worth_a_false_alarm():
    assert ms.best_threshold(Y, SCORES, fp_cost=1, fn_cost=[5, 0, 0.5, 0, 0]) == 0.9
    assert ms.best_threshold(Y, SCORES, fp_cost=1, fn_cost=[5, 0, 1.5, 0, 0]) == 0.8


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"min_precision": 0.9, "min_recall": 0.9},
            "min_precision=0.6666 or min_recall=0.5",
        ),
        ({"min_recall": 90}, "min_recall=90.*from 0 to 1"),
        ({"max_flagged": 3.0}, "share.*count"),
        ({"max_flagged": -1}, "max_flagged=-1"),
        ({"max_flagged": "5%"}, "max_flagged='5%'"),
        ({"fp_cost": 1}, "fn_cost is missing"),
        ({"fp_cost": 0, "fn_cost": 0}, "both zero"),
        ({"fp_cost": "1", "fn_cost": 1}, "fp_cost='1'"),
        ({"fp_cost": 1, "fn_cost": [1, 2]}, "differ in length"),
        ({"fp_cost": 1, "fn_cost": [1, 2, -3, 4, 5]}, "negative in 1"),
        ({"fp_cost": 1, "fn_cost": [1, 2, None, 4, 5]}, "fn_cost is missing"),
        ({"fp_cost": 1, "fn_cost": pd.Series(range(5))[::-1]}, "another order"),
        ({"fp_cost": 1, "fn_cost": 2, "metric": "mcc"}, "not both"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(ValueError, match=message):
        ms.best_threshold(pd.Series(Y), SCORES, **options)
