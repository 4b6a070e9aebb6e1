"""What a Python solver reports to. Each method writes one record of a trace."""

import math
import re
import threading
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import as_array, as_indices, as_number, as_scope
from ._library import Error

LINES_AT_A_TIME = 256
WORD = re.compile(r"[^\s#:()\[\],]+")


class Stop(BaseException):
    """Ends a solver's function early. It is no Exception, so that the solver lets it pass."""


def _line(words: object) -> str:
    """A text that stays within its record."""
    printable = (it if it.isprintable() and it != "#" else " " for it in str(words))
    return " ".join("".join(printable).split())[:300]


class Run:
    """Takes a solver's work and its claims, which lpmap then checks.

    φ starts at 0. It is added to a variable and taken from its factor, so the bound D(φ) is the
    sum of the minima of θ_i + Σφ and of θ_f − Σφ. A scope is a variable, or a tuple of them in any
    order, and a table has its axes in that order. Arrays are copied at once.
    """

    __module__ = "lpmap"

    def __init__(self, labels: tuple[int, ...], put: Callable[[bytes], bool]) -> None:
        """lpmap makes one for each call of a solver."""
        self._labels = labels
        self._put: Callable[[bytes], bool] | None = put
        self._lock = threading.Lock()
        self._lines = ["lpmap-trace 2"]
        self._scopes: dict[object, tuple[str, tuple[int, ...]]] = {}
        self._has_begun = self._has_ended = False

    def _flush(self) -> bool:
        with self._lock:
            lines, self._lines = self._lines, []
            return self._put is not None and self._put("\n".join([*lines, ""]).encode())

    def _close(self, has_returned: bool) -> None:
        if has_returned and not self._has_ended:
            self._lines.append("end")
        self._flush()
        with self._lock:
            self._put, self._has_ended = None, True

    def _write(self, line: str, is_urgent: bool = False) -> None:
        if self._has_ended:
            raise Error("this run has ended")
        self._has_begun = True
        self._lines.append(line)
        if (is_urgent or len(self._lines) >= LINES_AT_A_TIME) and not self._flush():
            raise Stop

    def _declare(self, line: str) -> None:
        if self._has_begun:
            raise Error(f"run.{line.split()[0]} must come before the first step or claim")
        self._lines.append(line)

    def _leave(self, line: str) -> None:
        self._write(line)
        self._has_ended = True
        raise Stop

    def _scope(self, scope: object) -> tuple[str, tuple[int, ...]]:
        """Its words, and the shape of its tables."""
        try:
            return self._scopes[scope]
        except (KeyError, TypeError):
            variables = as_scope(scope, len(self._labels))
        if not variables:
            raise Error("a scope needs a variable")
        found = " ".join(map(str, variables)), tuple(self._labels[i] for i in variables)
        self._scopes[variables] = self._scopes[
            variables[0] if len(variables) == 1 else variables
        ] = found
        return found

    def _table(self, head: str, shape: tuple[int, ...], values: object) -> None:
        is_plain = type(values) is np.ndarray and values.dtype.char == "d"
        array = np.asarray(values) if is_plain else as_array(values, "values").astype(float)
        if array.shape != shape and array.shape != (math.prod(shape),):
            raise Error(f"'{head}' needs values of the shape {shape}, not {array.shape}")
        self._write(f"{head} : {' '.join(map(repr, array.ravel().tolist()))}")

    def _claim(self, keyword: str, *numbers: object) -> None:
        words = (repr(as_number(number, keyword)) for number in numbers)
        self._write(" ".join([keyword, *words]))

    def _amount(self, keyword: str, amount: object) -> str:
        number = as_number(amount, keyword)
        if not 0 <= number < np.inf:
            raise Error(f"{keyword} must be finite and at least 0, not {number}")
        return repr(number)

    # ---- Declarations, which come first

    def name(self, name: str) -> None:
        """The solver's name in reports. By default it is the function's."""
        self._declare(f"name {_line(name) or 'function'}")

    def monotone(self, is_monotone: bool | str) -> None:
        """False or "no" declares that the bound may fall, as with subgradients."""
        self._declare(f"monotone {'no' if not is_monotone or is_monotone == 'no' else 'yes'}")

    def relaxation(self, kind: str) -> None:
        """With "tighter", the bound is held to MAP, and not to D(φ) or the LP."""
        if kind not in ("local", "tighter"):
            raise Error(f"a relaxation is 'local' or 'tighter', not {kind!r}")
        self._declare(f"relaxation {kind}")

    def precision(self, relative: float) -> None:
        """Declares fewer digits than a double has, such as 1e-6 for float32."""
        self._declare(f"precision {self._amount('precision', relative)}")

    def offset(self, constant: float) -> None:
        """Is added to each claimed bound, energy and primal value."""
        self._declare(f"offset {as_number(constant, 'offset')!r}")

    # ---- The state

    def phi(self, term: ArrayLike, holder: ArrayLike, values: ArrayLike) -> None:
        """Sets the φ that is added to `term` and taken from `holder`: `run.phi(i, (i, j), v)`.

        A scope that the model lacks is a cluster, which starts at zero.
        """
        (inner, shape), (outer, _) = self._scope(term), self._scope(holder)
        self._table(f"phi {inner} in {outer}", shape, values)

    def part(self, name: str, scope: ArrayLike, values: ArrayLike, fixed: bool = False) -> None:
        """The subproblem `name` now holds these costs, taken from the term; for ever if `fixed`."""
        if not WORD.fullmatch(str(name)):
            raise Error(f"a part's name is one word without any of # : , ( ) [ ], not {name!r}")
        words, shape = self._scope(scope)
        self._table(f"part {name} {words}{' fixed' if fixed else ''}", shape, values)

    def mu(self, scope: ArrayLike, values: ArrayLike) -> None:
        """Sets the primal iterate on a variable or a factor."""
        words, shape = self._scope(scope)
        self._table(f"mu {words}", shape, values)

    def labeling(self, labels: ArrayLike) -> None:
        """Offers one label for each variable. The best labeling counts."""
        array = as_array(labels, "the labeling").astype(float).ravel()
        if array.size != len(self._labels):
            raise Error(f"the labeling has {array.size} labels, for {len(self._labels)} variables")
        self._write(" ".join(["labeling", *map(repr, array.tolist())]))

    def start(self) -> None:
        """Before the first step: φ so far is a warm start, which may be under D(0)."""
        self._write("start")

    def note(self, words: str) -> None:
        """Describes the current step, for the report of a failure."""
        self._write(f"note {_line(words)}")

    def step(self) -> None:
        """Ends a step, over which the bound must not fall."""
        self._write("step", is_urgent=True)

    def iteration(self) -> None:
        """Ends a step that also ends an iteration."""
        self._write("iteration", is_urgent=True)

    def time(self, seconds: float) -> None:
        """How long the solver has worked so far, by its own clock."""
        self._write(f"time {self._amount('time', seconds)}")

    # ---- Claims

    def bound(self, value: float) -> None:
        """This is D(φ), now or at the end of this step."""
        self._claim("bound", value)

    def lower(self, value: float) -> None:
        """This is a lower bound on MAP and no more, such as the best bound so far."""
        self._claim("lower", value)

    def energy(self, value: float) -> None:
        """This is the energy of the last labeling."""
        self._claim("energy", value)

    def costs(self, scope: ArrayLike, values: ArrayLike) -> None:
        """This is the solver's own θ^φ of a variable or a factor."""
        variables = as_scope(scope, len(self._labels))
        words, shape = self._scope(tuple(sorted(variables)))
        array = as_array(values, "values")
        if array.size == math.prod(shape) and array.ndim == 1:
            array = array.reshape(self._scope(variables)[1])
        if array.ndim == len(variables):
            array = array.transpose(np.argsort(variables))
        self._table(f"costs {words}", shape, array)

    def primal(self, value: float, epsilon: float | None = None) -> None:
        """μ is in the local polytope, to rounding or to `epsilon`, and has this value."""
        self._claim("primal", value, *([] if epsilon is None else [epsilon]))

    def lp_optimal(self, part: float = 1e-6) -> None:
        """The last bound or primal value is within this part of the way from D(0) to its LP."""
        self._write(f"lp-optimal {self._amount('the part', part)}")

    def converged(self, kind: str | float | None = None, epsilon: float | None = None) -> None:
        """The final φ is a fixed point of ascent, to `epsilon`, which may also come first.

        With "bp" it is one of min-sum belief propagation. With "local", no change of one label
        improves the last labeling.
        """
        if not isinstance(kind, str):
            return self.converged("", epsilon if kind is None else kind)
        if kind not in ("", "local", "bp"):
            raise Error(f"converged takes an epsilon, 'local' or 'bp', not {kind!r}")
        amount = "" if epsilon is None else self._amount("epsilon", epsilon)
        return self._write(f"converged {kind} {amount}")

    def optimal(self) -> None:
        """The final labeling has zero slack under φ."""
        self._write("optimal")

    def exact(self) -> None:
        """The last labeling is a MAP labeling."""
        self._write("exact")

    def exclude(self, variable: int, labels: ArrayLike) -> None:
        """Some optimal labeling avoids these labels, and all that were excluded before."""
        if isinstance(labels, set | frozenset):
            labels = sorted(labels)
        if as_array(labels, "labels").dtype == bool:
            labels = np.flatnonzero(labels)
        numbers = map(str, as_indices(labels, "labels").ravel().tolist())
        self._write(" ".join(["exclude", self._scope((variable,))[0], ":", *numbers]))

    # ---- Each of these ends the solver's function

    def unsuited(self, reason: str = "") -> None:
        """Declines this model, which is no failure. A campaign draws another."""
        self._leave(f"unsuited {_line(reason)}")

    def failed(self, reason: str = "") -> None:
        """Says that the run broke off."""
        self._leave(f"failed {_line(reason)}")

    def end(self) -> None:
        """The same as returning."""
        self._leave("end")
