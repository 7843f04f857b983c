"""One model on one test set: its metrics, and how sure each of them is."""

from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from minisampler._support.checks import as_weights, check_aligned, check_scores
from minisampler._support.types import Floats, Rows, Seed
from minisampler.experiments.evaluation._arguments import (
    decided,
    shared_groups,
    subgroups,
)
from minisampler.experiments.evaluation._calibration import calibration_of
from minisampler.experiments.evaluation._evaluation import Evaluation
from minisampler.experiments.evaluation._held_out import Estimate, HeldOut
from minisampler.experiments.evaluation._tables import (
    costs_of,
    difference,
    limits_of,
    metrics_of,
    net_benefits,
    table_of,
)
from minisampler.metrics._confusion import count_cells
from minisampler.metrics._goals import as_costs


def evaluate(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    threshold: float | str,
    pos_label: Any = None,
    groups: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    by: ArrayLike | None = None,
    against: ArrayLike | None = None,
    against_threshold: float | str | None = None,
    fp_cost: ArrayLike | None = None,
    fn_cost: ArrayLike | None = None,
    min_precision: float | None = None,
    min_recall: float | None = None,
    min_specificity: float | None = None,
    max_flagged: float | None = None,
    level: float = 0.95,
    random_state: Seed = None,
) -> Evaluation:
    """Measure one model on its test rows, with an interval for every metric.

    An interval allows for the luck of which rows were tested. It does not allow for a
    threshold chosen on these rows, for retraining, or for a future unlike the test.

    Parameters
    ----------
    y_true, y_score, pos_label
        As for `roc_curve`.
    threshold : float or "expected cost"
        A row is flagged when ``score >= threshold``. Choose it on other rows.
        ``"expected cost"`` gives each row its own, ``fp_cost / (fp_cost + fn_cost)``.
    groups : array-like of shape (n,), optional
        The customer, patient or other source of each row, where rows from one source
        are alike. Groups, not rows, are then taken to be independent. A row whose
        group is missing or blank is a group of its own.
    sample_weight : array-like of shape (n,), optional
        For a test set that was sampled: how many rows of the population each stands
        for. Estimates are then the population's, and intervals reflect the rows in
        hand. Rows of weight zero are left out.
    by : array-like of shape (n,), optional
        Each row's subgroup, such as its region, for `Evaluation.by`.
    against : array-like of shape (n,), optional
        A rival model's scores for the same rows, for `Evaluation.difference`.
    against_threshold : float or "expected cost", optional
        The rival's threshold. By default, `threshold`.
    fp_cost, fn_cost : float or array-like of shape (n,), optional
        What a false alarm and a miss cost, for all rows or for each. Give both.
    min_precision, min_recall, min_specificity, max_flagged : float, optional
        The limits for which the threshold was chosen, as in `best_threshold`. They
        move no threshold: `Evaluation.limits` says whether these rows kept to them.
    level : float, default 0.95
        The share of test sets whose interval should hold the true value, from 0.5 to
        0.999.
    random_state : optional
        Has no effect, since every interval is a formula.

    Returns
    -------
    Evaluation
        A `table` of metrics and more, with `plot()` and `save(path)`.

    Notes
    -----
    Precision, recall and specificity have Clopper and Pearson's interval, at Korn and
    Graubard's effective sample size if there are weights or groups. F1 has that of
    TP / (TP + FP + FN), of which it is a function, and G-mean combines recall's and
    specificity's by the method of variance estimates recovery (MOVER). The Brier score,
    cost and net benefit extend it to a mean, allowing for one more dear mistake much
    as Fay and Feuer do.

    ROC AUC has DeLong's interval on the logit scale, with Student's t, and average
    precision the delta method's. A small test may lack the hardest cases, so we add
    two allowances of our own: ROC AUC's low end is at most what it would be were 3/n
    of the n positives ranked at random, and average precision's allows for one more
    negative on top. Differences have Wald's interval, paired as DeLong's is, with like
    allowances. Calibration has Wald's, with the larger of the model's and the HC3
    variance. With groups, a variance is the larger of the cluster-robust one and that
    of independent rows.

    Examples
    --------
    >>> from minisampler import evaluate
    >>> y, scores = [1] * 10 + [0] * 90, [0.9] * 15 + [0.1] * 85
    >>> result = evaluate(y, scores, threshold=0.5)
    >>> result.table.loc["recall"].round(2).to_dict()
    {'estimate': 1.0, 'low': 0.69, 'high': 1.0}
    """
    actual, _, weights = check_scores(y_true, y_score, pos_label, sample_weight)
    check_aligned(
        y_true=y_true,
        y_score=y_score,
        sample_weight=sample_weight,
        groups=groups,
        by=by,
        against=against,
        fp_cost=None if np.isscalar(fp_cost) else fp_cost,
        fn_cost=None if np.isscalar(fn_cost) else fn_cost,
    )
    if not (isinstance(level, Real) and 0.5 <= float(level) <= 0.999):
        raise ValueError(f"level={level!r} must be from 0.5 to 0.999, as 0.95 is.")
    given = as_weights(sample_weight)
    kept = np.ones(len(actual), bool) if given is None else given > 0
    costs = [c[kept] if c.ndim else c for c in as_costs(fp_cost, fn_cost, y_true)]

    fields, cut = decided(y_score, "y_score", threshold, costs, kept)
    rows = HeldOut(
        actual=actual,
        weights=np.ones(len(actual)) if weights is None else weights.copy(),
        groups=shared_groups(groups, kept),
        prices=np.where(actual, costs[1], costs[0]) if costs else None,
        level=float(level),
        **fields,
    )
    models, cuts = {"model": rows}, {"model": cut}
    if against is not None:
        rule = threshold if against_threshold is None else against_threshold
        fields, cuts["rival"] = decided(against, "against", rule, costs, kept)
        models["rival"] = replace(rows, **fields)
        alike = fields["are_probabilities"] == rows.are_probabilities
        if against_threshold is None and not alike:
            raise ValueError(
                "Only one of y_score and against lies from 0 to 1, so one threshold "
                "cannot serve both. Pass against_threshold, on the rival's own scale."
            )
    elif against_threshold is not None:
        raise ValueError("against_threshold needs against, the rival model's scores.")

    counts, ours = count_cells(actual, rows.flagged, weights), metrics_of(rows)
    rival = gaps = by_subgroup = sizes = None
    if "rival" in models:
        rival = table_of(theirs := metrics_of(models["rival"]))
        gaps = table_of({m: difference(rows, ours[m], theirs[m]) for m in ours})
    if by is not None:
        by_subgroup, sizes = _by_subgroup(rows, subgroups(by, kept))
    if not rows.flagged.any():  # 0/0 is 0 with a warning, as for every metric
        ours["precision"] = Estimate(counts.precision, 0, 1)
    limits = {
        "min_precision": min_precision,
        "min_recall": min_recall,
        "min_specificity": min_specificity,
        "max_flagged": max_flagged,
    }
    return Evaluation(
        table=table_of(ours),
        counts=counts,
        threshold=threshold if isinstance(threshold, str) else cut,
        level=rows.level,
        calibration=table_of(calibration_of(rows)),
        net_benefit=net_benefits(models, cut),
        by=by_subgroup,
        difference=gaps,
        limits=limits_of(rows, ours, limits),
        _rows={name: vars(each) for name, each in models.items()},
        _cuts=cuts,
        _rival=rival,
        _costs=None if rows.prices is None else table_of(costs_of(rows, rows.prices)),
        _prices={} if rows.prices is None else _mean_prices(rows, rows.prices),
        _sizes=sizes,
        _label=None if pos_label is None else str(pos_label),
    )


def _by_subgroup(
    rows: HeldOut, members: dict[Any, Rows]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Tabulate each subgroup's metrics, and its size."""
    parts = [rows.only(some) for some in members.values()]
    names = pd.Index(list(members), tupleize_cols=False)
    tables = [table_of(metrics_of(part)) for part in parts]
    sizes = [
        (len(p.actual), p.actual.sum(), np.average(p.flagged, weights=p.weights))
        for p in parts
    ]
    index = pd.MultiIndex.from_product([names, tables[0].index])
    return (
        pd.concat(tables).set_axis(index).rename_axis(["subgroup", "metric"]),
        pd.DataFrame(sizes, names, ["rows", "positives", "flagged"]),
    )


def _mean_prices(rows: HeldOut, prices: Floats) -> dict[str, tuple[float, bool]]:
    """Give the mean price of each mistake, and whether it is the same in every row."""
    found = {}
    for name, own in {"miss": rows.actual, "false alarm": ~rows.actual}.items():
        mean = np.average(prices[own], weights=rows.weights[own])
        found[name] = float(mean), not np.ptp(prices[own])
    return found
