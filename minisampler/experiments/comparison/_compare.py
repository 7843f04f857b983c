"""Cross-validate several treatments of skew on the same folds, without leaks."""

import warnings
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from numpy.typing import ArrayLike
from pandas.api.types import is_scalar
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import FitFailedWarning
from sklearn.model_selection import TimeSeriesSplit
from sklearn.utils import check_random_state
from tqdm import tqdm

from minisampler._support.messages import check_choice
from minisampler._support.tables import as_frame
from minisampler._support.types import Seed
from minisampler.experiments.comparison._columns import SameColumns, as_rows, without
from minisampler.experiments.comparison._comparison import Comparison
from minisampler.experiments.comparison._fold import try_fold
from minisampler.experiments.comparison._methods import (
    named_methods,
    parameters,
    resolve,
    steps_for,
)
from minisampler.experiments.comparison._model import (
    TUNED,
    DecisionPipeline,
    check_threshold,
    nested_folds,
)
from minisampler.experiments.comparison._prepare import needs_of, table_notes
from minisampler.experiments.comparison._rows import (
    COSTS,
    FACTS,
    as_labels,
    names_a_column,
    read_facts,
)
from minisampler.experiments.comparison._scoring import choose_goal, trivial_rule
from minisampler.experiments.comparison._splits import FoldRule
from minisampler.experiments.comparison._summary import in_words
from minisampler.metrics._goals import Objective

PROGRESS_DELAY = 2  # seconds; a quick run shows no bar


def compare(
    X: Any,
    y: ArrayLike,
    methods: Mapping[str, Any] | Sequence[str] | None = None,
    *,
    classifier: Any = None,
    cv: Any = None,
    groups: ArrayLike | None = None,
    time: ArrayLike | None = None,
    gap: Any = None,
    metric: str | Objective | None = None,
    tune_threshold: bool = False,
    threshold: float | str | None = None,
    max_flagged: float | None = None,
    min_precision: float | None = None,
    min_recall: float | None = None,
    min_specificity: float | None = None,
    sample_weight: ArrayLike | None = None,
    fp_cost: ArrayLike | None = None,
    fn_cost: ArrayLike | None = None,
    pos_label: Any = None,
    n_jobs: int | None = None,
    random_state: Seed = None,
    progress: bool = True,
) -> Comparison:
    """Find out whether resampling helps on a table, by leak-free cross-validation.

    Every method meets the same folds, and learns everything from a fold's training
    rows alone. Unless `groups`, `time` or a splitter says otherwise, dates in the index
    of `X` put the folds in time order, rows that share a value of its index stay on one
    side, and so do exact copies. The summary's first line says what was done.

    Parameters
    ----------
    X : DataFrame, array-like or sparse matrix of shape (n, d), or n texts
        Numbers, text, categories and booleans, with or without missing values. A
        learner gets them as they are, but for what it cannot do without: see Notes.
    y : array-like of shape (n,)
        Labels of two classes, or of many. With many, F1, precision, recall and the
        two areas are plain means over the classes, each against the rest, and the
        Brier score is a sum; there is no threshold, `pos_label` or cost.
    methods : dict or list of str, optional
        Maps a name to a sampler, a classifier, None (no treatment) or a known name;
        a list picks known names. The defaults are "none", "tuned threshold", "class
        weights" (balanced), "RU", "IS", "SMOTE", "USMOTE", "RU-SMOTE" and "USI".
        Every sampler and ensemble of this package is known by its class's name too;
        an ensemble so named grows its own trees, whatever `classifier` is.
    classifier : scikit-learn classifier, optional
        What the samplers and default methods train. A forest of 100 trees unless
        given. A sampler goes just before a pipeline's last step, and inside a search,
        whose own folds follow the groups, time and gap.
    cv : int, scikit-learn splitter or list of (train, test) positions, optional
        Five stratified folds, three times over, unless given. A number asks for
        one round of that many. In time order it counts the test periods (five unless
        given), and a ``TimeSeriesSplit`` counts distinct times, not rows.
    groups : array-like of shape (n,), or the name of a column or index level, optional
        Rows of one group, such as a patient, stay on one side of every split, inner
        ones included. A blank is a group of its own. A column named here is not a
        feature.
    time : array-like of shape (n,), or the name of a column or index level, optional
        A date or number for each row, in any order. Every test row is later than
        every training row, in inner folds too. A column named here is not a feature.
        With `groups`, only groups that training never saw are tested.
    gap : duration such as "60D", or a number for numeric times, optional
        How long a label takes to become known. No split trains on a row whose label
        would not have arrived before its test period starts.
    metric : str or callable, optional
        What the summary ranks and thresholds are tuned for, as in `best_threshold`;
        or "average_precision", "roc_auc" or "brier", which only rank. By default the
        cost if there are costs, precision under `min_recall`, recall under another
        limit, balanced accuracy for many classes, and otherwise G-mean. A function's
        column in ``scores`` is called "metric".
    tune_threshold : bool, default False
        Tune every method's threshold, which is the fair contest. Three inner folds
        score the training rows, and `best_threshold` chooses among those scores.
        "tuned threshold" does the same for the plain classifier alone.
    threshold : float or "expected cost", optional
        Give every method this rule instead, as in `Comparison.model`.
    max_flagged, min_precision, min_recall, min_specificity : optional
        Limits as in `best_threshold`, within which every method's threshold is tuned.
        A count for `max_flagged` is of the whole table, and is used as a share.
    sample_weight : array-like of shape (n,), or the name of a column, optional
        How much each row counts, in fitting, tuning and scoring. A remedy that
        balances the classes sets their shares itself, so in fitting it the weights
        count only within each class. A column named here is not a feature.
    fp_cost, fn_cost : float, array-like of shape (n,) or the name of a column, optional
        What a false alarm and a miss cost. Give both. They add "cost", the mean per
        row, to ``scores``, and a method: "flag nobody" or "flag everybody", whichever
        is cheaper and within the limits. A column named here stays a feature.
    pos_label : label, optional
        The positive class. Needed unless the labels are 0 and 1, -1 and 1, or
        booleans.
    n_jobs : int, optional
        How many folds joblib runs at once; the scores do not depend on it. Inside
        ``joblib.parallel_config(backend="dask")`` they run on a Dask cluster.
    random_state : int, RandomState or Generator, optional
        Seeds the default folds, and every sampler and classifier that has no seed.
    progress : bool, default True
        Show a progress bar once the run has taken two seconds.

    Returns
    -------
    Comparison
        The scores of every method on every fold. A method that fails on a fold is
        listed in ``failures``, with one ``FitFailedWarning`` for the whole run.

    Notes
    -----
    `Comparison.model` prints each method's preparation, which is scikit-learn's own.
    Gaps get the median and a column that marks them, unless the learner takes gaps.
    Categories are one-hot encoded (past 50 levels, by their mean target), unless it
    takes categories, as histogram boosting and LightGBM do. Linear models, SVMs,
    neighbours and neural networks get standardised numbers; otherwise a sampler
    measures distances in [0, 1], and hands back rows in the table's own units. A
    pipeline of your own is never scaled, and one that holds a ``ColumnTransformer``, an
    encoder or a vectoriser gets the table untouched.

    Identical rows count as copies if they are ten times as many as independent columns
    would give, unless they are a crowd with both labels. Copies in a table of one
    column, or of a few coarse ones, look like chance: pass `groups` for those.

    Warnings raised inside folds are collected for the summary. Python shares them
    between threads, so on workers with several threads one may be lost or put down
    to the wrong method. Scores and failures are unaffected.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> from minisampler import compare, datasets
    >>> X, y = datasets.load("yeast")
    >>> linear = LogisticRegression()
    >>> result = compare(X, y, ["none", "SMOTE"], classifier=linear, random_state=0)
    >>> result.summary("g_mean").loc["SMOTE", "verdict"]
    'better'
    >>> result.summary("brier").loc["SMOTE", "verdict"]
    'worse'
    """
    X, seed = as_frame(X), _one_seed(random_state)
    table, labels = as_rows(X), as_labels(y)
    given = dict(
        zip(FACTS, (groups, time, sample_weight, fp_cost, fn_cost), strict=True)
    )
    given = {name: value for name, value in given.items() if value is not None}
    facts = read_facts(table, y, given)
    ignore = tuple(
        v for n, v in given.items() if n not in COSTS and names_a_column(n, v)
    )
    limits = {
        "max_flagged": max_flagged,
        "min_precision": min_precision,
        "min_recall": min_recall,
        "min_specificity": min_specificity,
    }
    limits = {name: limit for name, limit in limits.items() if limit is not None}
    goal = choose_goal(labels, pos_label, metric, limits, facts)
    check_choice("tune_threshold", tune_threshold, [False, True])
    if tune_threshold or limits:
        if threshold is not None:
            raise ValueError(
                "threshold fixes what tune_threshold or a limit would choose."
            )
        threshold = TUNED

    index = X.index if isinstance(X, pd.DataFrame | pd.Series) else None
    rule = FoldRule(index, without(table, ignore), labels, facts, cv, gap)
    if names_a_column("time", time):
        rule.names["time"] = repr(time)
    if names_a_column("groups", groups):
        rule.names["groups"] = f"rows that share {groups!r}"
    splits, folds, notes = rule.outer(seed, goal.positive)
    contest = {
        "positive": goal.positive,
        "tuning": goal.tuning,
        "given": {name: v if is_scalar(v) else None for name, v in given.items()},
        "mean costs": {name: facts[name].mean() for name in COSTS if name in facts},
        # Inner folds need to know only whether a splitter was given, and its gap.
        "cv": None if rule.ours else cv if isinstance(cv, TimeSeriesSplit) else (),
        "gap": gap,
        "seed": seed,
    }
    classifier = RandomForestClassifier() if classifier is None else classifier
    methods, left_out = named_methods(
        methods, classifier, goal.positive is None, threshold is not None
    )
    models, prepared = _build(
        methods, classifier, X, ignore, threshold, contest, rule.time is not None
    )
    if "fp_cost" in facts:
        name, constant = trivial_rule(labels, facts, goal)
        models.setdefault(
            name,
            DecisionPipeline(
                [("columns", SameColumns(ignore, False)), ("method", constant)],
                contest=contest,
            ),
        )

    jobs = [(name, fold) for name in models for fold in range(len(splits))]
    with warnings.catch_warnings():  # restores the filters if threads tangle them
        running = Parallel(n_jobs=n_jobs, return_as="generator")(
            delayed(try_fold)(
                models[name],
                X if index is not None else table,
                labels,
                facts,
                splits[fold],
                goal,
            )
            for name, fold in jobs
        )
        results = list(
            tqdm(
                running,
                "compare",
                len(jobs),
                leave=False,
                unit="fit",
                delay=PROGRESS_DELAY,
                disable=not progress,
            )
        )

    found = pd.DataFrame(
        results,
        pd.MultiIndex.from_tuples(jobs, names=["method", "fold"]),
        [*goal.columns, "fit_time", "failure", "warning"],
    ).reset_index()
    comparison = Comparison(
        scores=found.drop(columns=["failure", "warning"]),
        failures=_causes(found, "failure"),
        warnings=_causes(found, "warning"),
        splits=splits,
        folds=folds,
        groups=rule.groups,
        held_out={
            job: r["held_out"]
            for job, r in zip(jobs, results, strict=True)
            if "held_out" in r
        },
        _models=models,
        _notes=notes + left_out + prepared,
        _goal=goal.column,
    )
    if failed := comparison._failure_notes():
        warnings.warn(" ".join(failed), FitFailedWarning, stacklevel=2)
    return comparison


def _build(
    methods: Mapping[str, Any],
    classifier: Any,
    X: Any,
    ignore: tuple[Any, ...],
    threshold: Any,
    contest: dict[str, Any],
    timed: bool,
) -> tuple[dict[str, DecisionPipeline], list[str]]:
    """Return each method's unfitted pipeline, and notes on the tables that they get."""
    pairs = {
        name: resolve(name, method, classifier) for name, method in methods.items()
    }
    retype = any(needs_of(learner) for _, learner in pairs.values())
    table = SameColumns(ignore, retype).fit_transform(X)
    models, forced, notes = {}, list[str](), []
    for name, (sampler, learner) in pairs.items():
        steps, changed = steps_for(sampler, learner, table, ignore, contest["seed"])
        tuned = isinstance(methods[name], str) and methods[name] == "tuned threshold"
        model = DecisionPipeline(
            steps,
            threshold=TUNED if tuned else threshold,
            contest=contest | {"searches": nested_folds(steps[-1][1], timed)},
        )
        check_threshold(model)
        model, forced = clone(model), forced + [name] * changed
        unset = [
            k for k, seed in parameters(model, "random_state").items() if seed is None
        ]
        models[name] = model.set_params(**dict.fromkeys(unset, contest["seed"]))
    if forced:
        notes.append(
            f"To measure distances, {in_words(forced)} had gaps filled or categories "
            "encoded, which the learner alone does not need. Part of any difference "
            "may come from that."
        )
    if "sample_weight" in contest["given"]:
        notes.append(
            "A remedy that balances the classes was fitted with weights that count "
            "only within each class."
        )
    if contest["positive"] is None:
        notes.append(
            "y has more than two classes. F1, precision, recall and the areas are "
            "means in which every class counts alike."
        )
    return models, notes + (table_notes(without(as_rows(X), ignore)) if retype else [])


def _one_seed(random_state: Any) -> int:
    """Draw the seed once, so that no result depends on which worker runs a fold."""
    if isinstance(random_state, Integral):
        return int(random_state)
    if not isinstance(random_state, np.random.Generator):
        random_state = check_random_state(random_state)
    return int.from_bytes(random_state.bytes(4))


def _causes(found: pd.DataFrame, column: str) -> pd.DataFrame:
    causes = found[["method", "fold", column]].explode(column).dropna()
    return causes.rename(columns={column: "cause"}).reset_index(drop=True)
