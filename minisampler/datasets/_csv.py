"""Read a table with pandas, and say which option cures what goes wrong."""

import re
import warnings
from functools import partial
from io import BytesIO
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from pandas.errors import DtypeWarning, EmptyDataError, ParserError, ParserWarning
from pandas.io.common import get_handle

from minisampler._support.messages import check_choice, listing, warn
from minisampler._support.spelling import find, key, respell
from minisampler.datasets._columns import (
    as_features,
    as_labels,
    declared_types,
    misgrouped,
    whole,
)

_NAMELESS = re.compile(r"Unnamed: \d+|\s*").fullmatch
_HEADER_ONLY = {
    "usecols": None,
    "dtype": None,
    "converters": None,
    "parse_dates": False,  # left out, date_format would switch it on
    "skipfooter": 0,
}


def load_csv(
    path: str | PathLike[str],
    *,
    target: str | int | None = None,
    positive: Any = None,
    unlabelled: str = "raise",
    like: pd.DataFrame | None = None,
    **options: Any,
) -> Any:
    """Read a table of your own into the form that `load` returns.

    Commas, semicolons and tabs all separate fields, and empty rows are skipped.
    What cannot be read without a guess raises a ``ValueError`` that names the
    option to pass: a column of numbers never silently becomes categories.

    Parameters
    ----------
    path : str or path
        A text file whose first row names the columns.
    target : str, optional
        The column of labels. Leave it out for new rows, which have none.
    positive : label or list of labels
        The class to find. Here and in `target`, case and spaces do not matter.
    unlabelled : {"raise", "skip"}, default "raise"
        Refuse rows that have no label, or leave them out.
    like : DataFrame, optional
        The `X` of the training file, or just ``X.head(0)``. New rows get its
        columns, their types and its spelling of each category. Other columns are
        left out.
    **options
        Options of `pandas.read_csv`, such as ``encoding``, ``skiprows``,
        ``decimal`` and ``na_values``. Columns named in ``index_col`` are kept but
        are not features. Columns named in a ``dtype`` dictionary are not checked.

    Returns
    -------
    X : DataFrame
        The features. Text columns are categories, and missing values are NaN.
    y : Series
        1 where the label is `positive`, else 0. With no `target`, `X` comes alone.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from minisampler.datasets import load_csv
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "claims.csv")
    ...     _ = path.write_text("amount;Status\\n12,5;ok\\n900,0; FRAUD\\n")
    ...     X, y = load_csv(path, target="status", positive="fraud", decimal=",")
    >>> X["amount"].tolist(), y.tolist()
    ([12.5, 900.0], [0, 1])
    """
    if not isinstance(path, str | PathLike):
        raise ValueError(f"Pass the path of a file, not a {type(path).__name__}.")
    if (target is None) != (positive is None):
        raise ValueError("Pass both target and positive, or neither for new rows.")
    if not isinstance(like, pd.DataFrame | None):
        raise ValueError("like must be the X that load_csv gave for the training file.")
    check_choice("unlabelled", unlabelled, ["raise", "skip"])
    aside = options.pop("index_col", None)
    aside = aside if isinstance(aside, list | tuple) else [aside]
    aside = [name for name in aside if name is not None and name is not False]
    if options.get("parse_dates", bool(options.get("date_format"))) is True:
        options["parse_dates"] = aside  # to pandas, True means the index
    how = {"compression": options.pop("compression", "infer")}
    how["storage_options"] = options.pop("storage_options", None)
    how["memory_map"] = options.pop("memory_map", False)
    with get_handle(path, "rb", is_text=False, **how) as file:
        parse = partial(_parse, file.handle.read(), skipinitialspace=True)
    options = _fit_to_header(parse, options, target)
    parse = partial(parse, **options)
    declared = {*(options.get("converters") or ()), *declared_types(options)}
    table = _cells(parse, options, declared)
    aside = [_find(table, name) for name in aside]
    if target is not None:
        y = as_labels(table, target, positive, unlabelled)
        table = table.loc[y.index].drop(columns={y.name} - {*aside})
    ids = [
        _identifiers(table.pop(name), parse, declared) for name in dict.fromkeys(aside)
    ]
    table = table.set_index(ids) if ids else table.reset_index(drop=True)
    last = table.columns[-1:]
    if like is not None:
        table = table[[_find(table, str(name)) for name in like]]
    if target is None:
        _warn_of_new_rows(table, last if "names" in options else [])
    X = as_features(table, options, like)
    return X if target is None else (X, y.set_axis(X.index).rename(str(target).strip()))


def _parse(content: bytes, **options: Any) -> pd.DataFrame:
    """Call pandas, and add the cure to its complaints."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "Length of header", ParserWarning)
            warnings.simplefilter("ignore", DtypeWarning)  # as_features says it better
            # Without index_col=False, a spare separator shifts every column by one.
            return pd.read_csv(BytesIO(content), index_col=False, **options)
    except EmptyDataError as error:
        raise ValueError("The file is empty. It needs a header and rows.") from error
    except UnicodeError as error:
        raise ValueError(
            f"The file is not {options.get('encoding') or 'UTF-8'} text. Name its "
            'encoding, such as encoding="cp1252" (Windows), "gb18030" or "utf-16".'
        ) from error
    except (ParserError, ParserWarning) as error:
        raise ValueError(
            "Some rows have more fields than the header, or leave a quote open. Quote "
            f"values that hold the separator, or pass skiprows. pandas says: {error}"
        ) from error


def _fit_to_header(parse: Any, options: dict[str, Any], target: Any) -> dict[str, Any]:
    """Add the header's row and separator, and spell the columns' names as it does."""
    given = options.pop("delimiter", None) or options.pop("sep", None)
    peek = options | _HEADER_ONLY
    for skip in range(1 if options.keys() & {"skiprows", "header", "names"} else 30):
        start = {"skiprows": skip} if skip else {}
        seps = [given] if given else ",;\t"
        tops = {sep: parse(**peek | start | {"sep": sep, "nrows": 0}) for sep in seps}
        named = {s: [key(n) for n in tops[s] if not _NAMELESS(str(n))] for s in seps}
        if all(named.values()):  # or else it is a row of bare separators
            break
    sep = max(seps, key=lambda sep: (key(target) in named[sep], len(named[sep])))
    header, types = tops[sep], options.get("dtype")
    if target is not None and (key(target) not in named[sep] or len(named[sep]) < 2):
        raise ValueError(
            f"Expected the target {target!r} and at least one feature, but the columns "
            f"are {listing(header, 40)}. If that is a title, pass skiprows=1 or more. "
            "If not, check target, or pass sep, or names for a file without a header."
        )
    if target is None:  # the training file's options may name its target
        there = {*range(header.shape[1]), *map(key, header)}
        if isinstance(types, dict):
            types = {n: types[n] for n in types if key(n) in there}
        if isinstance(used := options.get("usecols"), list | tuple):
            options["usecols"] = [n for n in used if key(n) in there]
    if isinstance(types, dict):
        # As in pandas, a number here is a name first; in index_col it is a place.
        names = [name if name in header else _find(header, name) for name in types]
        options["dtype"] = dict(zip(names, types.values(), strict=True))
    return options | start | {"sep": sep}


def _find(table: pd.DataFrame, wanted: Any) -> Any:
    """Return the file's name for the column at that place, or of that name."""
    places = [wanted] if wanted in range(table.shape[1]) else []
    if places := places or find(wanted, [str(name).strip() for name in table]):
        return table.columns[places[0]]
    raise ValueError(
        f"There is no column {wanted!r} among {listing(table, 40)}. Check its name "
        "in the file and in the options, and check sep and skiprows."
    )


def _cells(parse: Any, options: dict[str, Any], declared: set[Any]) -> pd.DataFrame:
    """Parse the rows, drop what is blank, and catch what pandas would misread."""
    table = parse()
    if mark := options.get("thousands"):
        # pandas drops the mark wherever it stands: 05.03.2024 would become 5032024.
        undated = table.select_dtypes(exclude=["datetime", "datetimetz"]).columns
        for name, column in parse(dtype=str, converters=None)[undated].items():
            wrong = (
                misgrouped(text.strip(), mark) for text in column.dropna().unique()
            )
            if name not in declared and any(wrong):
                table[name] = column
    elif options["sep"] == ";" and "decimal" not in options:
        top = parse(dtype=str, converters=None, nrows=1000, skipfooter=0)
        for name in table.select_dtypes("float").columns.intersection(top.columns):
            text = respell(top[name]).dropna()
            grouped = text.str.fullmatch(r"0|-?[1-9]\d{0,2}(\.\d{3})?").all()
            if grouped and text.str.contains(".", regex=False).any():
                warn(
                    f"The points in {name!r}, as in {max(text, key=len)}, were read as "
                    'decimal points. Pass decimal=".", or thousands=".", decimal=",".'
                )
    for name in table.select_dtypes(exclude=["number", "datetime"]):
        markers = options.get("na_values", [])
        markers = markers.get(name, []) if isinstance(markers, dict) else markers
        markers = markers if pd.api.types.is_list_like(markers) else [markers]
        text = respell(table[name])  # so that " " is blank, and "? " is the marker "?"
        table[name] = table[name].mask(text.isna() | text.isin(markers))
        cells = map(str, table[name].dropna().unique())
        if any("\n" in cell and cell.count(options["sep"]) > 1 for cell in cells):
            warn(f"A stray quote in {name!r} may have swallowed rows: try quoting=3.")
    filled = table.notna()
    if not filled.any(axis=None):
        raise ValueError("The file has column names but no rows. Check its export.")
    kept = [name for name in table if filled[name].any() or not _NAMELESS(str(name))]
    return table.loc[filled.any(axis=1), kept]


def _warn_of_new_rows(table: pd.DataFrame, named_last: Any) -> None:
    """Catch the slips that a missing label gives away in a training file."""
    if any(name in table and table[name].isna().all() for name in named_last):
        warn("The last of names has no values. Does names still list the target?")
    numbers = table.select_dtypes("number")
    last, rest = numbers.iloc[-1].dropna(), numbers.iloc[:-1].sum()
    if len(table) > 3 and last.any() and np.allclose(last, rest[last.index]):
        warn("The last row is the sum of the others. If it is a total, pass nrows.")


def _identifiers(column: pd.Series, parse: Any, declared: set[Any]) -> pd.Series:
    """Give back the leading zeros, or last digits, that an id loses as a number."""
    if column.dtype.kind not in "iuf" or column.name in declared:
        return whole(column)
    text = respell(parse(dtype=str, converters=None).loc[column.index, column.name])
    if text.str.fullmatch(r"0|[1-9]\d{0,18}", na=False).all():
        return pd.to_numeric(text)
    spoilt = text.str.fullmatch(r"0\d+", na=False) | (column.abs() >= 2**53)
    return text if spoilt.any() else whole(column)
