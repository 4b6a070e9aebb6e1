"""Assertions for pytest, or any other test runner."""

from typing import Any

from ._campaign import Campaign, campaign
from ._model import Model
from ._subjects import Solver
from ._verify import Report, verify

__all__ = ["assert_passes", "assert_sound"]


def assert_sound(solver: Solver, cases: int | None = None, **options: Any) -> Campaign:
    """Runs `lpmap.campaign`, and raises AssertionError unless it passes.

    The message has each failing check with its step, and the smallest model as code. An
    inconclusive campaign fails too. `require="reaches-lp"` and the like demand more than soundness.
    """
    __tracebackhide__ = True
    result = campaign(solver, cases, **options)
    if not result:
        raise AssertionError(repr(result))
    return result


def assert_passes(model: Model, solver: Solver, **options: Any) -> Report:
    """The same for `lpmap.verify` on one model, such as a shrunk one that is kept as a test."""
    __tracebackhide__ = True
    report = verify(model, solver, **options)
    if not report:
        raise AssertionError(repr(report))
    return report
