"""The benchmark of `evaluate` runs, and its coverage can tell a bad interval."""

import pytest

import minisampler as ms
from benchmarks import evaluating


def test_a_small_run_prints_every_table(capsys):
    sizes = "--rows 900 --resamples 3 --scores 900 --tests 1 --population 2000"
    evaluating.main([*sizes.split(), "--positives", "10"])
    lines = capsys.readouterr().out.splitlines()
    assert sum(line.startswith("| 50% |") for line in lines) == 2
    assert sum(line.startswith("| groups of 5 | 10 |") for line in lines) == 3


@pytest.mark.parametrize("population", ["recall 0.98", "both"])
def test_intervals_hold_the_truth_with_ten_positives(population):
    shares = evaluating.coverage(population, [10], tests=100, groups=20_000)["table"]
    # In 100 tests, an interval that covers 95% shows under 89% once in 200 runs.
    assert shares.shape == (1, 9) and shares.min(axis=None) >= 0.89
    assert shares.mean(axis=None) >= 0.94


def test_intervals_that_ignore_groups_are_caught(monkeypatch):
    evaluate = ms.evaluate
    monkeypatch.setattr(ms, "evaluate", lambda *a, groups, **k: evaluate(*a, **k))
    shares = evaluating.coverage("groups of 5", [10], tests=40, groups=20_000)
    assert shares.loc[10, ("table", "precision")] < 0.85
