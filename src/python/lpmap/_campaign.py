"""Judging one solver on many small models."""

import os
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path

from ._arguments import PathName, as_choice, as_count, as_seconds, c_text, known
from ._explain import Page, explain
from ._files import read
from ._library import CData, Error, ffi, filled, lib, text
from ._model import Model
from ._subjects import Requirements, Solver, Subjects, Trace, declared_subject, flattened
from ._verify import VERDICT_WORDS, Claim, Violation, claim_of, violation_of
from ._waiting import ProgressOption, Watch, wait_for, wait_for_process


@dataclass(frozen=True, eq=False, repr=False)
class Failure:
    """One check that failed in `cases` cases, with the smallest model found on which it does."""

    violation: Violation
    model: Model
    trace: str | None
    cases: int
    first_case: int
    original_variables: int

    @property
    def check(self) -> str:
        """The name of the check."""
        return self.violation.check

    @property
    def step(self) -> int:
        """The step at which it fails on `model`, counted from 1."""
        return self.violation.step

    @property
    def message(self) -> str:
        """What went wrong there."""
        return self.violation.message

    def explain(self) -> Page:
        """The solver's run on the model, open at the failing step."""
        if self.trace is None:
            return explain(self.model, title=self.check)
        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
            print(self.trace, file=file, flush=True)
            return explain(self.model, Trace(file.name), step=max(self.step, 1), title=self.check)

    def __repr__(self) -> str:
        return (
            f"{self.violation}\nIt failed in {self.cases} of the cases, "
            f"first in case {self.first_case}, "
            f"which shrank from {self.original_variables} variables to {len(self.model.labels)}:\n"
            + textwrap.indent(self.model.code(), "    ")
        )


@dataclass(frozen=True, eq=False, repr=False)
class Campaign:
    """`passed` is False if a check failed, and None if it is inconclusive. Only True is true.

    `cases` counts the models that the solver took, and `unsuited` those that it declined.
    `standings` compares a sound solver with the built-in ones, in rows that pandas takes.
    """

    name: str
    passed: bool | None
    failures: list[Failure]
    cases: int
    unsuited: int
    inconclusive: int
    incomplete: int
    undecided: list[Claim]
    confirmed: list[str]
    caveat: str | None
    standings: list[dict[str, str | float | None]]
    seconds: float

    def __bool__(self) -> bool:
        return self.passed is True

    def __repr__(self) -> str:
        others = {
            "unsuited": self.unsuited,
            "inconclusive": self.inconclusive,
            "stopped": self.incomplete,
        }
        tally = "".join(f", {what} {count}" for what, count in others.items() if count)
        lines = [
            f"{self.name or 'the solver'}: {VERDICT_WORDS[self.passed]}; cases {self.cases}{tally}"
        ]
        lines += map(repr, self.failures)
        lines += map(str, self.undecided) if self.passed is None else []
        lines += [f"Confirmed: {', '.join(self.confirmed)}."] if self.passed else []
        lines += [f"But it {self.caveat}."] if self.caveat and self.passed else []
        return "\n".join(lines)


def _failure_of(found: CData) -> Failure:
    model, trace = (os.fsdecode(ffi.string(it)) if it else "" for it in (found.model, found.trace))
    return Failure(
        violation_of(found.violation),
        read(model),
        Path(trace).read_text(encoding="utf-8", errors="replace") if trace else None,
        found.cases,
        found.first_case,
        found.original_variables,
    )


def _standing_of(found: CData) -> dict[str, str | float | None]:
    figures = ("reached", "mean_shortfall", "median_steps", "median_updates", "optimal")
    return {"solver": text(found.name), **{name: known(getattr(found, name)) for name in figures}}


def _campaign_of(found: CData) -> Campaign:
    failures = [_failure_of(found.failures[k]) for k in range(found.failure_count)]
    tallies = list(enumerate(found.claims))
    return Campaign(
        text(found.name),
        False if failures else lib.lpmap_campaign_passed(found) or None,
        failures,
        found.cases - found.unsuited,
        found.unsuited,
        found.inconclusive,
        found.incomplete,
        [claim_of(check, tally.first) for check, tally in tallies if tally.undecided],
        [text(lib.lpmap_check_name(check)) for check, tally in tallies if tally.confirmed],
        text(lib.lpmap_caveat_text(found.caveat)) if found.caveat else None,
        [_standing_of(found.standings[k]) for k in range(found.standing_count)],
        found.seconds,
    )


def _twists(solver: Solver, forbidden: bool | None, higher_order: bool | None) -> int:
    asked = {lib.LPMAP_TWIST_FORBIDDEN: forbidden, lib.LPMAP_TWIST_HIGHER_ORDER: higher_order}
    return sum(bit for bit, on in asked.items() if (isinstance(solver, str) if on is None else on))


def campaign(
    solver: Solver,
    cases: int | None = None,
    *,
    seed: int = 1,
    require: Requirements = (),
    forbidden: bool | None = None,
    higher_order: bool | None = None,
    only: str = "mixed",
    graph: str | None = None,
    costs: str | None = None,
    labels: int | None = None,
    models: PathName | None = None,
    shrink: bool = True,
    output: PathName | None = None,
    jobs: int | None = None,
    iterations: int | None = None,
    time_limit: float | None = None,
    monotone: bool = True,
    tighter: bool = False,
    precision: float = 0,
    progress: ProgressOption = None,
) -> Campaign:
    """Judges a solver on 100 models that are made to break it, and shrinks each failure.

    Each case has a process of its own, so the solver may crash or hang, what it prints is dropped,
    and what it changes is lost. Its models are pairwise and finite, unless `higher_order` or
    `forbidden` is set. Files are kept only if `output` names a folder. The other options are those
    of `lpmap campaign`.
    """
    chosen = flattened([solver])
    if len(chosen) != 1:
        raise Error("a campaign takes one solver")
    declared = declared_subject(require, monotone, tighter, precision)
    options = ffi.new("lpmap_campaign_options *")
    options.cases, options.seed = (
        as_count(cases, "cases", most=10**9),
        as_count(seed, "seed", 0, 2**63),
    )
    setattr(options, "with", _twists(chosen[0], forbidden, higher_order))
    options.only = as_choice(only, "lpmap_case_kind", "LPMAP_CASES_", "only")
    within = options.within
    within.has_graph, within.has_costs = graph is not None, costs is not None
    within.graph = as_choice(graph or "chain", "lpmap_graph_family", "LPMAP_GRAPH_", "graph")
    within.costs = as_choice(costs or "dense", "lpmap_cost_family", "LPMAP_COSTS_", "costs")
    within.labels = as_count(labels, "labels", most=64)
    options.no_shrinking, options.jobs = not shrink, as_count(jobs, "jobs", most=1024)
    options.iterations = as_count(iterations, "iterations")
    options.time_limit = options.proof_seconds = as_seconds(time_limit, "time_limit")

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folders = c_text(models, "models"), c_text(scratch if output is None else output, "output")

        def work(watch: Watch) -> Campaign:
            subjects = Subjects(chosen, declared, watch)
            options.subject, options.monitor = subjects.array[0], watch.monitor
            options.models, options.output = folders
            with filled("lpmap_campaign", lib.lpmap_run_campaign, options) as found:
                return _campaign_of(found)

        return (wait_for_process if callable(chosen[0]) else wait_for)(work, progress)
