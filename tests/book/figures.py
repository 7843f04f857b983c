"""The study's findings, and a way to hold a page's typed figures to their sources."""

import re
from functools import cache

import pandas as pd

from minisampler import datasets
from minisampler.experiments.study import MARGINS, by_source, effects

AP = "average_precision"
NOT_RESULTS = r"(?s)```.*?```|\]\(.*?\)|Chapter \d+|\bF1\b|stuck at 0\.5|\n\d\. "
PARTS = {
    "small": "part == 'small'",
    "large": "part == 'large'",
    "extreme": "part == 'grid' and minority == 30 and rows == 30 + 30 * 500",
}


@cache
def study_rows(part):
    return datasets.study_results().query(PARTS[part])


@cache
def scores(part):
    return by_source(study_rows(part))


def remedies(part, measure, learner):
    """Each remedy's effect on one learner."""
    own = scores(part)[measure, learner]
    return effects(own.drop(columns="none").sub(own["none"], axis=0), MARGINS[measure])


def every_pair(measure, prefix=""):
    """Each remedy's effect on each learner, on small and on large tables."""
    return pd.concat(
        remedies(part, measure, prefix + learner)
        for part in ("small", "large")
        for learner in ("logistic", "forest", "boosting")
    )


def lead(part, first, second):
    """One (measure, learner, method) less another."""
    gains = (scores(part)[first] - scores(part)[second]).to_frame()
    return effects(gains, MARGINS[first[0]]).iloc[0]


def tuning(part, measure, learner):
    return lead(part, (measure, f"tuned {learner}", "none"), (measure, learner, "none"))


def usi_over_smote():
    return lead("small", ("f1", "forest", "USI"), ("f1", "forest", "SMOTE"))


def spelt(row, places=3):
    ends = (f"{row[name]:z.{places}f}" for name in ("effect", "low", "high"))
    return "{} ({} to {})".format(*ends).replace("-", "−")


def faults(text, phrases):
    """List the phrases that the text lacks, and the figures that no phrase holds."""
    text, missing = re.sub(r"\s+(?!\d\. \*\*)", " ", text), []
    for phrase in phrases:
        text, times = re.subn(rf"(?<![\d.]){re.escape(phrase)}(?!\d)", "", text)
        missing += [phrase] * (times != 1)
    return missing + re.findall(r"\d+", re.sub(NOT_RESULTS, "", text))
