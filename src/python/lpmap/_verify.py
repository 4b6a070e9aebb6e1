"""Judging solvers on one model."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass

from ._arguments import Indices, as_count, as_seconds, copy_labeling, known
from ._library import NONE, CData, call, ffi, lib, text
from ._model import Model, snapshot_of
from ._snapshot import Snapshot
from ._solving import LP, built_in, lp_of, solvers
from ._subjects import Caller, Requirements, Solver, Subjects, declared_subject, flattened
from ._waiting import ProgressOption, Watch, wait_for

DEFAULT_LP_SECONDS = 60.0
VERDICT_WORDS = {True: "PASSED", False: "FAILED", None: "INCONCLUSIVE"}


@dataclass(frozen=True)
class Violation:
    """The first failure of one check. Steps count from 1, and `count` is how often it failed."""

    check: str
    step: int
    message: str
    place: str | None
    expected: float | None
    found: float | None
    count: int

    def __str__(self) -> str:
        return f"FAILED {self.check} at step {self.step}:\n{textwrap.indent(self.message, '    ')}"


@dataclass(frozen=True)
class Claim:
    """`state` is "confirmed", "refuted", or "undecided" with a `remedy`."""

    claim: str
    state: str
    reason: str
    remedy: str | None

    def __str__(self) -> str:
        remedy = f". To decide, {self.remedy}" if self.remedy else ""
        return f"{self.claim} is {self.state}: {self.reason}{remedy}"


def violation_of(found: CData, place: str | None = None, traceback: str | None = None) -> Violation:
    message = text(found.message)
    if traceback and found.check == lib.LPMAP_CHECK_RUNS:
        message = f"the solver broke off:\n{traceback}"
    return Violation(
        text(lib.lpmap_check_name(found.check)),
        found.step,
        message,
        place,
        known(found.expected),
        known(found.found),
        found.count,
    )


def claim_of(check: int, found: CData) -> Claim:
    is_open = found.state == lib.LPMAP_CLAIM_UNDECIDED
    return Claim(
        text(lib.lpmap_check_name(check)),
        text(lib.lpmap_claim_state_name(found.state)),
        text(found.reason),
        text(lib.lpmap_need_text(found.need)) if is_open else None,
    )


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    """On one solver. `passed` is None if a claim is undecided, and only True counts as true.

    The bound and the energy are the judge's own. `caveat` says why a pass means little.
    """

    name: str
    passed: bool | None
    outcome: str
    bound: float
    energy: float
    labeling: Indices | None
    steps: int
    violations: list[Violation]
    claims: list[Claim]
    caveat: str | None

    def __bool__(self) -> bool:
        return self.passed is True

    def __repr__(self) -> str:
        lines = [
            f"{self.name}: {VERDICT_WORDS[self.passed]}, {self.outcome}; "
            f"bound {self.bound:.12g}, energy {self.energy:.12g}, {self.steps} steps"
        ]
        lines += map(str, self.violations)
        lines += [str(claim) for claim in self.claims if claim.remedy]
        lines += [f"But it {self.caveat}."] if self.caveat and self.passed else []
        return "\n".join(lines).replace("\n", "\n  ")


def _verdict_of(found: CData, snapshot: Snapshot, caller: Caller | None) -> Verdict:
    violations = []
    for violation in found.violations[0 : found.violation_count]:
        place = None if violation.term == NONE else lib.lpmap_name_place(found, violation.term)
        name = text(place.text) if place is not None else None
        violations.append(violation_of(violation, name, caller.traceback if caller else None))
    return Verdict(
        text(found.name),
        False if violations else found.complete or None,
        text(lib.lpmap_outcome_name(found.outcome)),
        found.bound,
        found.energy,
        copy_labeling(found.labeling, snapshot.own_count),
        found.steps,
        violations,
        [claim_of(check, claim) for check, claim in enumerate(found.claims) if claim.state],
        text(lib.lpmap_caveat_text(found.caveat)) if found.caveat else None,
    )


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """The truth about a model, and a verdict on each solver. `map` is None if it is unknown."""

    lp: LP
    map: float | None
    verdicts: list[Verdict]

    @property
    def passed(self) -> bool | None:
        """True if every claim was confirmed, False if one was refuted, and otherwise None."""
        return False if self.violations else all(self.verdicts) or None

    @property
    def violations(self) -> list[Violation]:
        """Of all the solvers."""
        return [violation for verdict in self.verdicts for violation in verdict.violations]

    def __bool__(self) -> bool:
        return self.passed is True

    def __repr__(self) -> str:
        lp, least = (
            "unknown" if it is None else f"{it:.12g}" for it in (self.lp.optimum, self.map)
        )
        lines = [f"LP {lp}, MAP {least}", *map(repr, self.verdicts), VERDICT_WORDS[self.passed]]
        return "\n".join(lines)


def suitable_solvers(snapshot: Snapshot) -> list[Solver]:
    def suits(table: CData) -> bool:
        return not (table.runs_on_request or (table.refuses and table.refuses(snapshot.model)))

    return [name for name in solvers() if suits(built_in(name))]


def verify(
    model: Model,
    *solver: Solver | Iterable[Solver],
    require: Requirements = (),
    iterations: int | None = None,
    time_limit: float | None = None,
    proof_time: float | None = None,
    monotone: bool = True,
    tighter: bool = False,
    precision: float = 0,
    progress: ProgressOption = None,
) -> Report:
    """Holds every step and claim of each solver to the model's LP, and where needed to its MAP.

    A solver is a function of a model and a `Run`, a built-in one's name, a `Plugin`, a `Command`
    or a `Trace`. With none, it judges the built-in solvers that suit the model. A function runs on
    the calling thread, and is stopped at its first step after `time_limit`, or 60 seconds. The
    options are those of `lpmap verify`.
    """
    snapshot = snapshot_of(model)
    chosen = flattened(solver) or suitable_solvers(snapshot)
    declared = declared_subject(require, monotone, tighter, precision)
    options, evidence = ffi.new("lpmap_verify_options *"), ffi.new("lpmap_evidence_options *")
    options.solving.iterations = as_count(iterations, "iterations")
    options.solving.time_limit = as_seconds(time_limit, "time_limit")
    options.lp.time_limit = options.solving.time_limit or DEFAULT_LP_SECONDS
    options.jobs = 1 if any(map(callable, chosen)) else 0
    evidence.proof_seconds = as_seconds(proof_time, "proof_time") or options.solving.time_limit

    def work(watch: Watch) -> Report:
        options.lp.monitor = options.solving.monitor = evidence.monitor = watch.monitor
        subjects, count = Subjects(chosen, declared, watch), len(chosen)
        truth, verdicts = ffi.new("lpmap_truth *"), ffi.new("lpmap_verdict[]", count)
        call(lib.lpmap_verify_all, snapshot.model, subjects.array, count, options, truth, verdicts)
        try:
            call(lib.lpmap_pool_evidence, snapshot.model, truth, verdicts, count, evidence)
            return Report(
                lp_of(truth.lp, snapshot),
                truth.map if truth.map_known else None,
                [
                    _verdict_of(verdicts + k, snapshot, subjects.callers.get(k))
                    for k in range(count)
                ],
            )
        finally:
            for k in range(count):
                lib.lpmap_verdict_free(verdicts + k)
            lib.lpmap_truth_free(truth)

    return wait_for(work, progress)
