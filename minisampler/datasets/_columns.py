"""Turn a file's columns into labels, numbers and categories, or say why not."""

import re
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from pandas.api.types import is_any_real_numeric_dtype as is_real

from minisampler._support.messages import listing, warn
from minisampler._support.spelling import key, respell, tidy

_ID_NAME = r"(?i:(.*[\W_])?(uu)?id|id[\W_].*)|.*[a-z](Id|ID)|Unnamed: 0"
_NUMBER = r"[-+]?[.,]?\d[\d.,' ]*([eE][-+]?\d+)?"  # with any decimal or thousands mark
_DATE = (
    r"\d{4}[-/.年]\d\d?[-/.月]\d|(19|20)\d\d[-/][01]\d$"  # 2024-03-05, 2024-03
    r"|\d\d?([-/.])\d\d?\2(\d\d|\d{4})\b|\d\d?-[A-Za-z]{3}-\d\d"  # 5.3.2024, 5-Mar-24
    r"|(\d\d?[- ][A-Za-z]{3,9}[- ]|[A-Za-z]{3,9} \d\d?, )\d{4}"  # 5 March 2024
    r"|\d\d?:\d\d"  # 14:30
)
_RATIO = r"[1-9]\d*:[1-9]\d*"  # a column of times has a 09:30 or a 14:05 somewhere
_MONEY = r"([A-Z]{3} |[A-Z]{1,2}\$ ?)"
_UNIT = rf"\W*{_NUMBER}[^\d\s]*(m[23])?|{_MONEY}{_NUMBER}"  # 5 kg, $5, USD 5
_PHRASE = rf"(\D*\W)?{_NUMBER}\D*"  # 5 mg / dl, about 5
_ORDINAL = r"(?i)\d*(1st|2nd|3rd|\dth|1er|\d(e|ème|\.?[ºª]))\b.*"  # 3rd class
_AMOUNT = r"(?i:about|approx|ca|rs|rm|rp|kr|fr|ksh)\b"  # if there are many of them
_NUMBERED = rf"(?!{_MONEY}|{_AMOUNT})(#|[^\W\d][^\d$]*)\d+\D*"  # Store 7
_MARKS = (
    'Pass decimal="," for 12,5, thousands="," for 1,250.5, thousands=" " for 1 250, '
    'or decimal=",", thousands="." for 1.250,5'
)
_WIDE_DIGITS = str.maketrans("０１２３４５６７８９．－−", "0123456789.--")


def as_labels(
    table: pd.DataFrame, target: Any, positive: Any, unlabelled: str
) -> pd.Series:
    """Return 1 or 0 for each row that has a label, if both classes are there."""
    found = [name for name in table if key(name) == key(target)]
    found += [f"{name}.1" for name in found if f"{name}.1" in table]  # pandas' second
    if len(found) != 1:
        fault = "More than one column" if found else "There is no column"
        raise ValueError(f"{fault} {target!r}. Keep just one with usecols.")
    labels = respell(table[found[0]])
    missing = labels.isna() | (labels == "?")
    if missing.all():
        raise ValueError(f"{target!r} holds no labels. For new rows, leave target out.")
    if missing.any() and unlabelled == "raise":
        raise ValueError(
            f"The label {found[0]!r} is missing in {missing.sum()} of {len(labels)} "
            f'rows, first in data row {missing.idxmax() + 1}. Pass unlabelled="skip" '
            'to leave them out, or keep_default_na=False if "None" or "NA" is a label.'
        )
    keys = {label: key(label) for label in sorted(labels[~missing].unique())}
    wanted = positive if isinstance(positive, list | tuple | set) else [positive]
    positives = {key(label) for label in wanted}
    others = {k: label for label, k in keys.items() if k not in positives}
    if not (positives and others and positives <= {*keys.values()}):
        raise ValueError(
            f"{positive=} must name some of the labels, and leave rows in both "
            f"classes. Choose from {listing(keys)}."
        )
    if len(others) > 1:
        warn(
            f"Several labels count as negative: {listing(others.values())}. If some "
            "mean positive, give positive a list. Put any for 'unknown' in na_values."
        )
    return labels[~missing].map(keys).isin(positives).astype("int64")


def as_features(table: pd.DataFrame, options: dict[str, Any], like: Any) -> Any:
    """Return numbers and categories, or report every column that is neither."""
    names = [name.strip() if isinstance(name, str) else name for name in table]
    if not names or len(set(names)) < len(names):
        raise ValueError(f"Expected features with distinct names, but found {names}.")
    features, faults = {}, dict[str, tuple[str, list[Any]]]()
    trained = [None] * len(names) if like is None else like.dtypes
    for (name, column), kind in zip(table.items(), trained, strict=True):
        if name in declared_types(options):
            features[name] = column if is_real(column) else _as_declared(column)
        elif isinstance(kind, pd.CategoricalDtype):
            features[name] = _as_categories(column, list(kind.categories))
        elif infer_dtype(column) == "boolean" and not is_real(kind):
            features[name] = column.astype(pd.CategoricalDtype([False, True]))
        elif fault := _fault(column, numbers := _as_numbers(column, options), kind):
            alike = re.sub(r"like '.*?'", "", fault)  # one example serves for them all
            faults.setdefault(alike, (fault, []))[1].append(name)
        elif numbers.count() == column.count():
            features[name] = whole(numbers)
            if like is None:
                _warn_of_row_numbers(features[name])
        else:
            features[name] = _as_categories(column, [])
    if faults:
        lines = "".join(
            f"- {listing(own, 40)}: {why}.\n" for why, own in faults.values()
        )
        raise ValueError(
            f"Some columns are neither plain numbers nor categories.\n{lines}To keep a "
            'column as it is, pass dtype={name: "category"}, or float for a quantity.'
        )
    names = names if like is None else list(like)
    return pd.DataFrame(features).set_axis(names, axis="columns")


def _fault(column: pd.Series, numbers: pd.Series, trained: Any) -> str | None:
    """Say why a column cannot be a feature as it stands, and what cures that."""
    text = pd.Series(respell(column[numbers.isna()]).dropna().unique(), dtype=object)
    if np.isinf(numbers).any():
        return 'infinite values. If they mean missing, pass na_values=["inf", "-inf"]'
    if trained is None and re.fullmatch(_ID_NAME, str(column.name).strip()):
        codes = text.str.contains(r"\d").all() and (numbers.dropna() % 1 == 0).all()
        if codes and column.nunique() > 2:
            return "named like an identifier. Add it to index_col"
    if text.empty:
        return None
    dates = text[text.map(re.compile(_DATE).match).notna()]
    if len(dates) >= len(text) / 2 and not dates.str.fullmatch(_RATIO).all():
        return f"dates or times such as {dates.iloc[0]!r}. Add it to index_col"
    marked = text.str.fullmatch(_NUMBER)
    words = listing(text[~marked])
    markers = f"If {words} means missing, pass na_values=[{words}]"
    if marked.any() and (~marked).sum() <= max(5, marked.sum()):
        cure = _MARKS if marked.all() else f"{_MARKS}. {markers}"
        return f"numbers written like {max(text[marked], key=len)!r}. {cure}"
    amounts = text[~text.str.fullmatch(_ORDINAL) & ~text.str.fullmatch(_NUMBERED)]
    units, phrases = (amounts.str.fullmatch(form).sum() for form in (_UNIT, _PHRASE))
    dressed = max(units, phrases if phrases > 10 else 0) >= len(text) / 2
    if dressed and (len(text) > 5 or numbers.isna().all()):
        signs = amounts.str.replace(_NUMBER, "", n=1, regex=True).str.strip().unique()
        strip = f"converters={{name: lambda text: text.replace({signs[0]!r}, '')}}"
        cure = f"convert {listing(signs)} to one unit" if signs[1:].size else strip
        return f"numbers with a unit or sign, as in {text[0]!r}. For quantities: {cure}"
    if len(text) > max(10, len(column) / 2):
        return f"identifiers or free text such as {text[0]!r}. Add it to index_col"
    if numbers.notna().any() or is_real(trained):
        return f"numbers mixed with text. {markers}"
    return None


def _as_numbers(column: pd.Series, options: dict[str, Any]) -> pd.Series:
    """Return the values that are numbers, and NaN for the rest."""
    if is_real(column):
        return column
    decimal, mark = options.get("decimal", "."), options.get("thousands") or ""
    # Swapping the marks means that under decimal="," a point is not accepted.
    marks = str.maketrans("." + decimal, decimal + ".", mark)

    def plain(value: Any) -> Any:
        text = tidy(value).translate(_WIDE_DIGITS)
        written = np.nan if misgrouped(text, mark) else text.translate(marks)
        return value if type(value) in (int, float) else written

    return pd.to_numeric(respell(column, plain), errors="coerce").astype(float)


def _as_categories(column: pd.Series, known: list[Any]) -> pd.Series:
    """Spell what differs only in case as it is known, or else as is commonest."""
    text, usual = respell(column), {key(level): level for level in known}
    counts = text.value_counts(sort=False).sort_values(ascending=False, kind="stable")
    chosen = {value: usual.setdefault(key(value), value) for value in counts.index}
    chosen |= {tidy(level): level for level in known}
    merged = [value for value in chosen if tidy(chosen[value]) != value]
    if merged and infer_dtype(column) == "string":
        warn(
            f"In {text.name!r}, {listing(merged)} counted as "
            f"{listing(map(chosen.get, merged))}. If case matters, declare its dtype."
        )
    levels = pd.CategoricalDtype([*dict.fromkeys([*known, *chosen.values()])])
    return text.map(chosen).astype(levels if known else "category")


def _as_declared(column: pd.Series) -> pd.Series:
    return column.astype("category").cat.remove_unused_categories()


def _warn_of_row_numbers(column: pd.Series) -> None:
    """A row number gives the label away whenever the file is sorted by class."""
    n = len(column)
    counts = column.dtype.kind == "i" and n >= 20 and column.is_unique
    if counts and (column.is_monotonic_increasing or np.ptp(column) < 1.1 * n):
        warn(f"{column.name!r} looks like a row number: pass index_col, or its dtype.")


def declared_types(options: dict[str, Any]) -> dict[Any, Any]:
    """Return the types that the reader gave to columns by name."""
    return options["dtype"] if isinstance(options.get("dtype"), dict) else {}


def whole(column: pd.Series) -> pd.Series:
    """Undo pandas' turning of integers into floats when it meets an empty row."""
    if column.dtype.kind == "f" and ((column % 1 == 0) & (column.abs() < 2**53)).all():
        return column.astype("int64")
    return column


def misgrouped(text: str, mark: str) -> bool:
    """Say whether the thousands mark stands in a number without marking thousands."""
    m = re.escape(mark)
    grouped = rf"[-+]?[1-9]\d{{0,2}}({m}\d{{2,3}})*{m}\d{{3}}([^\d{m}][^{m}]*)?"
    marked = mark and mark in text and re.fullmatch(_NUMBER, text)
    return bool(marked) and not re.fullmatch(grouped, text)
