"""Number the groups of rows, by one rule for `compare` and for `evaluate`."""

from typing import Any

import numpy as np
import pandas as pd

from minisampler._support.types import Rows


def as_column(values: Any, name: str) -> pd.Series:
    """Return one id for each row, where text that is blank counts as missing."""
    if isinstance(values, pd.Index):
        values = values.to_series()
    if not isinstance(values, pd.Series | pd.Categorical):
        array = np.asarray(values, None if hasattr(values, "shape") else object)
        if array.shape[1:] not in [(), (1,)]:
            raise ValueError(
                f"{name} must hold one value per row, but has shape {array.shape}. To "
                'join columns, pass df[columns].astype(str).agg(", ".join, axis=1).'
            )
        values = pd.Series(array.reshape(-1)).infer_objects()
    column = pd.Series(values).reset_index(drop=True)
    texts = column.unique() if column.dtype.kind == "O" else []
    blanks = [text for text in texts if isinstance(text, str) and not text.strip()]
    return column.mask(column.isin(blanks)) if blanks else column


def as_groups(groups: Any) -> Rows:
    """Number the groups from 0. A row with no id, such as a guest's, is its own."""
    numbers, names = pd.factorize(as_column(groups, "groups"))
    blank = numbers < 0
    numbers[blank] = len(names) + np.arange(blank.sum())
    return numbers
