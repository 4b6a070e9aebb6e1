"""Timing and judging several solvers on several models."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, overload

import numpy as np

from ._arguments import Floats, PathName, as_count, as_seconds, c_text, known
from ._explain import Page
from ._files import read_options
from ._library import CData, Error, ffi, filled, lib, text
from ._model import Model
from ._subjects import Requirements, Solver, Subjects, declared_subject, flattened
from ._verify import VERDICT_WORDS
from ._waiting import ProgressOption, Watch, wait_for, wait_for_process

Row: TypeAlias = dict[str, Any]
Models: TypeAlias = Model | PathName | Iterable[Model | PathName] | Mapping[str, Model]

USUAL_SOLVERS: list[Solver] = ["trws", "mplp", "diffusion"]


@dataclass(frozen=True, eq=False)
class Curve:
    """The best bound and energy so far, at each of these seconds and iterations."""

    seconds: Floats
    iteration: Floats
    bound: Floats
    energy: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Sequence[Row]):
    """A row for each run, which `pandas.DataFrame` takes. A notebook shows the page."""

    passed: bool | None
    runs: list[Row]
    curves: dict[tuple[str, str], Curve]
    page: Page

    def __len__(self) -> int:
        return len(self.runs)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | Sequence[Row]:
        return self.runs[index]

    def __bool__(self) -> bool:
        return self.passed is True

    def to_pandas(self) -> Any:
        """The runs as a DataFrame."""
        import pandas

        return pandas.DataFrame(self.runs)

    def plot(self, model: str | None = None, axes: Any = None) -> Any:
        """Draws each solver's bound and energy over time, on the first model or the one named."""
        runs = [run for run in self.runs if run["model"] == (model or self.runs[0]["model"])]
        if not runs:
            raise Error(f"no model is named {model!r}")
        if axes is None:
            from matplotlib import pyplot

            axes = pyplot.subplots()[1]
        for run in runs:
            curve = self.curves[run["model"], run["solver"]]
            label = run["solver"] + ("" if run["passed"] else f" ({run['status']})")
            (line,) = axes.step(curve.seconds, curve.bound, where="post", label=_plain(label))
            axes.step(curve.seconds, curve.energy, "--", where="post", color=line.get_color())
        for key, style in (("lp", ":"), ("map", "-.")):
            if runs[0][key] is not None and np.isfinite(runs[0][key]):
                axes.axhline(runs[0][key], color="grey", linestyle=style, label=key.upper())
        axes.set(xscale="log", xlabel="seconds", ylabel="bound, and energy (dashed)")
        axes.set_title(_plain(runs[0]["model"]))
        axes.legend()
        return axes

    def _repr_html_(self) -> str:
        return self.page._repr_html_()

    def __repr__(self) -> str:
        columns = ("model", "solver", "status", "bound", "energy", "seconds")
        rows = [list(columns), *([_cell(run[key]) for key in columns] for run in self.runs)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([*lines, VERDICT_WORDS[self.passed]])


def _plain(words: str) -> str:
    """matplotlib reads dollars as mathematics, and hides a label that starts with '_'."""
    return (" " if words.startswith("_") else "") + words.replace("$", r"\$")


def _cell(value: object) -> str:
    return f"{value:.9g}" if isinstance(value, float) else "" if value is None else str(value)


def _row_of(model: str, solver: str, contest: CData, entry: CData) -> Row:
    status = text(lib.lpmap_entry_status_name(entry.status))
    end = {
        key: getattr(entry.end, key) if entry.point_count else None
        for key in ("bound", "energy", "seconds")
    }
    return {
        "model": model,
        "solver": solver,
        "passed": {"passed": True, "FAILED": False}.get(status),
        "status": status,
        **end,
        "lp": known(contest.lp),
        "map": known(contest.map),
        "iterations": entry.end.iteration,
        "checked_iterations": entry.checked_iterations,
        "bound_rank": entry.bound_rank or None,
        "energy_rank": entry.energy_rank or None,
        "seconds_to_lp": entry.seconds_to_lp,
        "seconds_to_best": entry.seconds_to_best,
        "clock": text(lib.lpmap_entry_clock(entry)),
        "stop": text(entry.stop) or None,
        "reason": text(entry.reason) or None,
    }


def _curve_of(entry: CData) -> Curve:
    points = [entry.points[k] for k in range(entry.point_count)]
    keys = ("seconds", "iteration", "bound", "energy")
    return Curve(*(np.array([getattr(point, key) for point in points]) for key in keys))


def _comparison_of(found: CData, names: dict[str, str], folder: Path) -> Comparison:
    runs, curves = [], {}
    for contest in found.contests[0 : found.contest_count]:
        path = os.fsdecode(ffi.string(contest.model))
        for k in range(found.solver_count):
            key = names.get(path, path), text(found.solvers[k])
            runs.append(_row_of(*key, contest, contest.entries + k))
            curves[key] = _curve_of(contest.entries + k)
    passed = (
        False if found.tally[lib.LPMAP_ENTRY_FAILED] else lib.lpmap_comparison_passed(found) or None
    )
    return Comparison(
        passed, runs, curves, Page((folder / "index.html").read_text(encoding="utf-8"))
    )


def _named(models: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(models, Mapping):
        return ((str(name), model) for name, model in models.items())
    is_one = isinstance(models, str | bytes) or not isinstance(models, Iterable)
    return ((f"model {k}", model) for k, model in enumerate([models] if is_one else models))


def _as_files(models: Models, scratch: Path) -> tuple[list[CData], dict[str, str]]:
    """Their paths, and the names of those that had to be written."""
    paths, names = [], {}
    for name, model in _named(models):
        path = model
        if isinstance(model, Model):
            path = scratch / (
                name.replace("/", "_") + (".LG" if np.isinf(model.upper_bound) else ".cfn")
            )
            if str(path) in names:
                raise Error(f"two models would be named {name!r}")
            model.write(path)
            names[str(path)] = name
        paths.append(c_text(path or "", "a model"))
    return paths, names


def compare(
    models: Models,
    *solver: Solver | Iterable[Solver],
    output: PathName | None = None,
    time_limit: float | None = None,
    iterations: int | None = None,
    local_search: bool = True,
    threads: int = 1,
    jobs: int = 1,
    check_time: float | None = None,
    lp_time: float | None = None,
    proof_time: float | None = None,
    fresh: bool = False,
    require: Requirements = (),
    monotone: bool = True,
    tighter: bool = False,
    precision: float = 0,
    values: str = "auto",
    progress: ProgressOption = None,
) -> Comparison:
    """Times and judges every solver on every model. A run that fails is marked, and not ranked.

    `models` are files, folders or `Model`s, or a dict of `Model`s by name. `output` is a folder
    for the CSV and LaTeX files, from which a later call resumes. The other options are those of
    `lpmap compare`.
    """
    chosen = flattened(solver) or USUAL_SOLVERS
    declared = declared_subject(require, monotone, tighter, precision)
    options = ffi.new("lpmap_compare_options *")
    options.reading = read_options(values, "auto")[0]
    options.time_limit = as_seconds(time_limit, "time_limit")
    options.check_seconds = as_seconds(check_time, "check_time")
    options.lp_seconds = as_seconds(lp_time, "lp_time")
    options.proof_seconds = as_seconds(proof_time, "proof_time")
    options.iterations = as_count(iterations, "iterations")
    options.threads, options.jobs = (
        as_count(threads, "threads", most=1024),
        as_count(jobs, "jobs", most=1024),
    )
    options.no_local_search, options.fresh = not local_search, bool(fresh)

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        paths, names = _as_files(models, Path(scratch))
        folder = c_text(scratch if output is None else output, "output")

        def work(watch: Watch) -> Comparison:
            subjects, listed = Subjects(chosen, declared, watch), ffi.new("char *[]", paths)
            options.subjects, options.subject_count = subjects.array, len(chosen)
            options.models, options.model_count = listed, len(paths)
            options.folder, options.monitor = folder, watch.monitor
            with filled("lpmap_comparison", lib.lpmap_compare, options) as found:
                return _comparison_of(found, names, Path(os.fsdecode(ffi.string(folder))))

        return (wait_for_process if any(map(callable, chosen)) else wait_for)(work, progress)
