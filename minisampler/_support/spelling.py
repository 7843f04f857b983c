"""When two spellings are one name or one label, for `load_csv` and `compare`."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd


def spell(value: Any) -> str:
    """Write a value as text, since one file's "2" is another's 2 or 2.0."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def tidy(value: Any) -> str:
    """Write a value as text without stray spaces."""
    return " ".join(unicodedata.normalize("NFC", spell(value)).split())


def key(value: Any) -> str | float:
    """Return what the spellings of one label share: " Yes" and "YES"; 1 and "1.0"."""
    blank = isinstance(value, float) and np.isnan(value)
    text = "" if blank else unicodedata.normalize("NFKC", tidy(value)).casefold()
    text = {"true": "1", "false": "0"}.get(text, text)
    return float(text) if re.fullmatch(r"[-+]?\d+(\.\d*)?", text) else text


def find(name: Any, names: Iterable[Any]) -> list[int]:
    """List the places of a name or, failing that, of its other spellings."""
    known = [(place, each) for place, each in enumerate(names) if each is not None]
    return [place for place, each in known if each == name] or [
        place for place, each in known if key(each) == key(name)
    ]


def respell(column: pd.Series, change: Callable = lambda v: tidy(v) or np.nan) -> Any:
    """Change each distinct value once; by default, into tidy text or NaN if blank."""
    codes, values = pd.factorize(column)
    changed = np.array([*map(change, values), np.nan], object)
    return pd.Series(changed[codes], column.index, object, column.name)
