"""Which rule that needs no model a model must beat, in `compare` and in a report."""

from collections.abc import Iterable


def rules_to_beat(nobody: float, everybody: float, limits: Iterable[str]) -> list[str]:
    """List which of flagging ``"none"`` and ``"all"`` suit the limits, cheaper first.

    The two numbers are their costs. Flagging all meets a floor on recall. Any other
    limit is there to hold the alerts down.
    """
    if limits := set(limits):
        return ["all"] if limits == {"min_recall"} else ["none"]
    return ["all", "none"] if everybody < nobody else ["none", "all"]
