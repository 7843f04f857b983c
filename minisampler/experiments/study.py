"""Read the study's results as book/protocol.md lays down: a source counts once."""

import numpy as np
import pandas as pd
from scipy import stats

#: For each measure, the largest gain that we would not bother with.
MARGINS = {"roc_auc": 0.01, "average_precision": 0.02, "brier": 0.005}
MARGINS |= dict.fromkeys(["skill", "skill_calibrated", "f1", "f1_tuned"], 0.02)
MARGINS |= dict.fromkeys(["g_mean", "g_mean_tuned"], 0.02)
VERDICTS = ["better", "no gain that matters", "worse", "could not tell"]


def by_source(results: pd.DataFrame) -> pd.DataFrame:
    """Give each source a row, with a column for each measure, learner and method.

    Higher is better throughout, so the Brier score's sign is turned. A fit that failed
    takes the untreated scores.
    """
    fold = ["source", "table", "fold", "learner"]
    scores = results.set_index([*fold, "method"])[list(MARGINS)]
    untreated = scores.xs("none", level="method").loc[scores.index.droplevel("method")]
    scores = scores.fillna(untreated.set_axis(scores.index))
    scores["brier"] *= -1
    sources = scores.groupby(["source", "learner", "method"]).mean()
    return sources.unstack(["learner", "method"]).sort_index(axis=1)


def effects(gains: pd.DataFrame, margin: float) -> pd.DataFrame:
    """Give each column's mean over sources, its 95% interval and its verdict."""
    effect, reach = gains.mean(), stats.t.isf(0.025, len(gains) - 1) * gains.sem()
    low, high = effect - reach, effect + reach
    better, small, worse, unknown = VERDICTS
    tests = [high < 0, high < margin, low > 0]
    verdict = np.select(tests, [worse, small, better], unknown)
    return effect.to_frame("effect").assign(low=low, high=high, verdict=verdict)
