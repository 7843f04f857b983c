"""A control: the positions that it offers, and the other values that it takes."""

import math
import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from numbers import Real
from typing import Any

import numpy as np

_LIMITS = {
    "above": operator.gt,
    "at_least": operator.ge,
    "below": operator.lt,
    "at_most": operator.le,
}


def _plain(value: Any) -> str:
    return value if isinstance(value, str) else f"{value:,.10g}"


def percent(value: float) -> str:
    """Write 0.005 as 0.5%."""
    return f"{100 * value:g}%"


class Numbers:
    """The finite numbers within some limits: above, at_least, below or at_most."""

    def __init__(self, *, whole: bool = False, **limits: float) -> None:
        self.whole, self.limits = whole, limits

    def __contains__(self, value: Any) -> bool:
        return (
            isinstance(value, Real)
            and math.isfinite(value)
            and not (self.whole and value % 1)
            and all(_LIMITS[kind](value, end) for kind, end in self.limits.items())
        )

    def __str__(self) -> str:
        limits = " and ".join(
            f"{kind.replace('_', ' ')} {end:,.7g}" for kind, end in self.limits.items()
        )
        return f"a {'whole ' * self.whole}number" + f" that is {limits}" * bool(limits)


SHARES = Numbers(at_least=0, at_most=1)
INNER_SHARES = Numbers(above=0, below=1)


class Control(ABC):
    """One input of an experiment. `name` is the keyword that its drawing receives.

    A page offers the `values` alone. With a kernel, it takes any number in `takes` too.
    """

    def __init__(
        self,
        name: str,
        label: str,
        values: Iterable[Any],
        *,
        start: Any,
        text: Callable[[Any], str] = _plain,
        takes: Numbers | None = None,
    ) -> None:
        self.name, self.label, self.values = name, label, tuple(values)
        self._text, self.takes = text, takes
        self.start = self.checked(start)

    def checked(self, value: Any) -> Any:
        """Return the value to draw, forgiving the rounding in such as 0.1 + 0.2."""
        for known in self.values if np.ndim(value) == 0 else ():
            numeric = isinstance(value, Real) and isinstance(known, float)
            if math.isclose(value, known) if numeric else value == known:
                return known
        if self.takes and value in self.takes:
            return int(value) if self.takes.whole else float(value)
        listed = ", ".join(map(repr, self.values))
        cure = f"Give {self.takes}" if self.takes else f"Choose from {listed}"
        raise ValueError(f"{self.name}={value!r} is not allowed. {cure}.")

    def text(self, value: Any) -> str:
        """Write a value as the control shows it, and a bad one as it was given."""
        try:
            return self._text(self.checked(value))
        except ValueError:
            return str(value)

    def read(self, typed: str) -> Any:
        """Turn what a reader typed into a value. What is no number stays as text."""
        typed = typed.strip().replace("−", "-")
        for value in self.values:
            if typed == self.text(value):
                return value
        digits, per_cent, _ = typed.partition("%")
        if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?", digits):
            digits = digits.replace(",", "")
        try:
            number = float(digits.strip() + "e-2" * bool(per_cent))
        except ValueError:
            return typed
        return int(number) if number.is_integer() else number

    def html(self, value: Any, *, movable: bool) -> str:
        """Draw the control switched off; the page's script switches it on."""
        label = escape(self.label)
        attributes = f"data-control='{self.name}' aria-label='{label}' disabled"
        return (
            f"<label class='ms-control'><span>{label}</span>"
            f"<b>{escape(self.text(value))}</b>"
            + (self._field(attributes, self.values.index(value)) if movable else "")
            + "</label>"
        )

    @abstractmethod
    def _field(self, attributes: str, position: int) -> str: ...


class Slider(Control):
    """A control for values that have an order."""

    def _field(self, attributes: str, position: int) -> str:
        return (
            f"<input type='range' {attributes} autocomplete='off' min='0' "
            f"max='{len(self.values) - 1}' value='{position}'>"
        )


class Choice(Control):
    """A control for values that have no order."""

    def _field(self, attributes: str, position: int) -> str:
        options = "".join(
            f"<option value='{i}'{' selected' * (i == position)}>"
            f"{escape(self.text(value))}</option>"
            for i, value in enumerate(self.values)
        )
        return f"<select {attributes} autocomplete='off'>{options}</select>"


def prevalence_slider(shares: Iterable[float]) -> Slider:
    """Make the slider that takes the positives from half of the rows to a few."""
    return Slider(
        "prevalence", "Prevalence", shares, start=0.5, text=percent, takes=INNER_SHARES
    )


def whole_state(
    controls: Sequence[Control], state: Mapping[str, Any]
) -> dict[str, Any]:
    """Put every control that a state leaves out at its start."""
    starts = {control.name: control.start for control in controls}
    if unknown := sorted(set(state) - set(starts)):
        raise ValueError(
            f"There is no control named {unknown[0]!r}. "
            f"Choose from {', '.join(starts)}."
        )
    return starts | dict(state)
