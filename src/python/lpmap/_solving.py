"""The built-in solvers, the LP, and proofs."""

import itertools
import math
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import (
    Floats,
    Indices,
    PathName,
    as_count,
    as_floats,
    as_number,
    as_scope,
    as_seconds,
    c_array,
    c_text,
    copy_floats,
    copy_labeling,
    known,
)  # fmt: skip
from ._library import NONE, CData, Error, call, ffi, filled, lib, make, text
from ._model import Model, as_labeling, snapshot_of
from ._snapshot import Snapshot
from ._waiting import ProgressOption, Watch, wait_for


def solvers() -> list[str]:
    """The names of the built-in solvers."""
    tables = itertools.takewhile(bool, map(lib.lpmap_solver_at, itertools.count()))
    return [text(table.name) for table in tables]


def built_in(name: object) -> CData:
    if not isinstance(name, str):
        raise Error(f"a built-in solver's name is needed, not {name!r}; verify takes any solver")
    return make("lpmap_solver", lib.lpmap_find_solver, c_text(name, "the solver"))


@dataclass(frozen=True, eq=False)
class Solution:
    """The bound is under every energy. `stop` is "gap-closed" if the labeling is optimal."""

    solver: str
    bound: float
    energy: float
    labeling: Indices | None
    stop: str
    iterations: int
    seconds: float
    phi: Floats | None = field(repr=False)


def solve(
    model: Model,
    solver: str = "trws",
    *,
    iterations: int | None = None,
    time_limit: float | None = None,
    until_bound: float | None = None,
    single: bool = False,
    threads: int = 1,
    local_search: bool = True,
    warm_start: ArrayLike | None = None,
    keep_phi: bool = False,
    progress: ProgressOption = None,
) -> Solution:
    """Runs a built-in solver until its gap closes, it stalls, or it meets a limit.

    `iterations` is 2000, or unlimited with a `time_limit`. `single` takes the solver's form in
    single precision, if it has one for this model. With `keep_phi` the result has `phi`, which a
    later call takes as `warm_start`.
    """
    snapshot, table = snapshot_of(model), built_in(solver)
    if single and table.single and not table.single.refuses(snapshot.model):
        table = table.single
    options = ffi.new("lpmap_solve_options *")
    options.time_limit = as_seconds(time_limit, "time_limit")
    options.iterations = as_count(iterations, "iterations") or (NONE if time_limit else 0)
    options.threads = as_count(threads, "threads", most=1024)
    options.no_local_search, options.discard_phi = not local_search, not keep_phi
    target, start, phi_size = ffi.NULL, ffi.NULL, lib.lpmap_phi_size(snapshot.model)
    if until_bound is not None:
        target = ffi.new("double *", as_number(until_bound, "until_bound"))
    if (keep_phi or warm_start is not None) and (table.has_regions or table.traits.tighter):
        raise Error(f"the bound of {solver} is not that of a phi alone, so it keeps and takes none")
    if warm_start is not None:
        start = c_array(as_floats(warm_start, "warm_start").flatten())
        if len(start) != phi_size:
            raise Error(f"warm_start has {len(start)} numbers, but this model's phi has {phi_size}")

    def work(watch: Watch) -> Solution:
        options.until_bound, options.warm_start, options.monitor = target, start, watch.monitor
        with filled("lpmap_solution", lib.lpmap_solve, snapshot.model, table, options) as found:
            return Solution(
                text(table.name),
                found.bound,
                found.energy,
                copy_labeling(found.labeling, snapshot.own_count),
                text(lib.lpmap_stop_name(found.stop)),
                found.iterations,
                found.seconds,
                copy_floats(found.phi, phi_size) if found.phi else None,
            )

    return wait_for(work, progress)


WEIGHT = np.dtype([("term", np.uintp), ("entry", np.uintp), ("weight", np.float64)], align=True)


@dataclass(frozen=True, eq=False)
class LP:
    """`status` is "optimal", "infeasible", or "limit" with a `reason` and no optimum."""

    status: str
    optimum: float | None
    integral: bool
    labeling: Indices | None
    lower: float = field(repr=False)
    upper: float = field(repr=False)
    reason: str | None = field(repr=False)
    _snapshot: Snapshot = field(repr=False)
    _weights: NDArray[np.void] = field(repr=False)
    _terms: Indices = field(repr=False)
    _phi: Floats | None = field(repr=False)

    def _factor(self, scope: tuple[int, ...]) -> int:
        factor = NONE
        if len(scope) > 1:
            factor = lib.lpmap_find_factor(self._snapshot.model, len(scope), sorted(scope))
        if factor == NONE:
            raise Error(f"the model has no factor over {scope}")
        return int(factor)

    def mu(self, scope: ArrayLike) -> Floats:
        """The optimal weights on a variable or a factor, with axes in the scope's order."""
        count = self._snapshot.variable_count
        variables = as_scope(scope, self._snapshot.own_count)
        if self.status != "optimal":
            raise Error(f"the LP has no mu, since its status is {self.status}")
        term = variables[0] if len(variables) == 1 else count + self._factor(variables)
        used = self._weights[slice(*np.searchsorted(self._terms, [term, term + 1]))]
        table = np.zeros([self._snapshot.labels[i] for i in sorted(variables)])
        table.flat[used["entry"].astype(np.intp)] = used["weight"]
        return table.transpose(np.argsort(np.argsort(variables)))

    def phi(self, variable: int, scope: ArrayLike) -> Floats:
        """The optimal dual vector that is added to the variable and taken from the factor."""
        (i,) = as_scope([variable], self._snapshot.own_count)
        variables = as_scope(scope, self._snapshot.own_count)
        if self._phi is None or i not in variables:
            raise Error(f"the LP has no phi for variable {i} in {variables}")
        position = sorted(variables).index(i)
        start = lib.lpmap_factor_link(
            self._snapshot.model, self._factor(variables), position
        ).offset
        return self._phi[start : start + self._snapshot.labels[i]].copy()


def lp_of(found: CData, snapshot: Snapshot) -> LP:
    weights = np.zeros(0, WEIGHT)
    if found.mu:
        weights = np.frombuffer(
            ffi.buffer(found.mu, found.mu_count * WEIGHT.itemsize), WEIGHT
        ).copy()
    return LP(
        ffi.string(ffi.cast("lpmap_lp_status", found.status)).removeprefix("LPMAP_LP_").lower(),
        known(found.optimum),
        found.integral,
        copy_labeling(found.labeling if found.integral else ffi.NULL, snapshot.own_count),
        found.lower,
        found.upper,
        text(found.reason) or None,
        snapshot,
        weights,
        weights["term"].astype(np.intp),
        copy_floats(found.phi, lib.lpmap_phi_size(snapshot.model)) if found.phi else None,
    )


def lp(
    model: Model,
    *,
    exact: bool = False,
    time_limit: float | None = None,
    progress: ProgressOption = None,
) -> LP:
    """Solves the local-polytope LP, and checks the answer. `exact` ends in rational arithmetic."""
    snapshot = snapshot_of(model)
    options = ffi.new("lpmap_lp_options *")
    options.exact, options.time_limit = bool(exact), as_seconds(time_limit, "time_limit")

    def work(watch: Watch) -> LP:
        options.monitor = watch.monitor
        with filled("lpmap_lp_solution", lib.lpmap_solve_lp, snapshot.model, options) as found:
            return lp_of(found, snapshot)

    return wait_for(work, progress)


@dataclass(frozen=True, eq=False)
class Proof:
    """What the exact checker found: "optimal", "infeasible", "bounded", or "rejected" for `reason`.

    `lower` and `upper` enclose the least energy. They are rounded outwards, and `exact` is not.
    """

    status: str
    lower: float
    upper: float
    labeling: Indices | None
    exact: tuple[Fraction | float, Fraction | float] = field(repr=False)
    reason: str | None = field(repr=False)
    best: list[tuple[float, Indices | None]] = field(repr=False)  # energies and labelings
    decided: dict[int, int] = field(repr=False)  # if bounded: labels that some optimum has


def _exactly(number: CData, otherwise: float) -> Fraction | float:
    digits = text(number)
    return (float(digits) if "inf" in digits else Fraction(digits)) if digits else otherwise


def _take_proof(verdict: CData, snapshot: Snapshot) -> Proof:
    try:
        starts = (verdict.best_labelings + k * snapshot.variable_count for k in itertools.count())
        best = [
            (verdict.best_energies[k], copy_labeling(next(starts), snapshot.own_count))
            for k in range(verdict.best_count)
        ]
        decided = ffi.unpack(verdict.decided, snapshot.own_count) if verdict.decided else []
        return Proof(
            text(lib.lpmap_proof_status_name(verdict.status)),
            verdict.lower,
            verdict.upper,
            copy_labeling(verdict.labeling, snapshot.own_count),
            (_exactly(verdict.exact_lower, -math.inf), _exactly(verdict.exact_upper, math.inf)),
            text(verdict.reason) or None,
            best,
            {i: label for i, label in enumerate(decided) if label != NONE},
        )
    finally:
        lib.lpmap_proof_verdict_free(verdict)


def certify(
    model: Model,
    path: PathName | None = None,
    *,
    labeling: ArrayLike | None = None,
    best: int | None = None,
    time_limit: float | None = None,
    progress: ProgressOption = None,
) -> Proof:
    """Finds an optimal labeling with a proof, and checks that. `path` keeps the certificate.

    It starts from `labeling`, and keeps that if it is optimal. With `best` it lists that many.
    """
    snapshot, file = snapshot_of(model), c_text(path, "path")
    options, result = ffi.new("lpmap_certify_options *"), ffi.new("lpmap_certify_result *")
    options.time_limit = as_seconds(time_limit, "time_limit")

    options.best = as_count(best, "best")
    start = ffi.NULL if labeling is None else c_array(as_labeling(labeling, snapshot))

    def work(watch: Watch) -> Proof:
        options.path, options.labeling, options.monitor = file, start, watch.monitor
        call(lib.lpmap_certify, snapshot.model, options, result)
        return _take_proof(ffi.addressof(result, "verdict"), snapshot)

    return wait_for(work, progress)


def check(model: Model, path: PathName) -> Proof:
    """Checks a saved certificate in exact arithmetic."""
    if path is None:
        raise Error("check needs the path of a certificate")
    snapshot, file = snapshot_of(model), c_text(path, "path")

    def work(_: Watch) -> Proof:
        verdict = ffi.new("lpmap_proof_verdict *")
        call(lib.lpmap_check_certificate, snapshot.model, 0, file, verdict)
        return _take_proof(verdict, snapshot)

    return wait_for(work, False)
