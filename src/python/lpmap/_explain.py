"""The page of `lpmap explain`."""

import html
import os
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ._arguments import PathName, as_count, as_seconds, c_text
from ._library import call, ffi, filled, lib, make
from ._model import Model, snapshot_of
from ._subjects import Requirements, Solver, Subjects, declared_subject, flattened
from ._verify import DEFAULT_LP_SECONDS
from ._waiting import ProgressOption, Watch, wait_for


@dataclass(frozen=True, repr=False)
class Page:
    """A web page that needs no other file. A notebook shows it inline."""

    html: str

    def save(self, path: PathName) -> None:
        """Writes it, whole or not at all."""
        target = Path(path).resolve()
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            Path(folder, "page").write_text(self.html, encoding="utf-8")
            os.replace(Path(folder, "page"), target)

    def _repr_html_(self) -> str:
        frame = 'title="lpmap" sandbox="allow-scripts" style="width:100%; height:760px; border:0"'
        return f'<iframe {frame} srcdoc="{html.escape(self.html)}"></iframe>'

    def __repr__(self) -> str:
        return "<lpmap.Page: a notebook shows it, and .save(path) keeps it>"


def explain(
    model: Model,
    *solver: Solver | Iterable[Solver],
    step: int | None = None,
    title: str = "model",
    require: Requirements = (),
    iterations: int | None = None,
    time_limit: float | None = None,
    monotone: bool = True,
    tighter: bool = False,
    precision: float = 0,
    progress: ProgressOption = None,
) -> Page:
    """Shows why a labeling is optimal or where its gap is, and each solver's steps with a slider.

    The page opens at `step`, or else at the first failure. The rest is as for `verify`.
    """
    snapshot, chosen, heading = snapshot_of(model), flattened(solver), c_text(str(title), "title")
    declared = declared_subject(require, monotone, tighter, precision)
    options, lp = ffi.new("lpmap_explain_options *"), ffi.new("lpmap_lp_options *")
    options.step = as_count(step, "step")
    options.solving.iterations = as_count(iterations, "iterations")
    options.solving.time_limit = options.proof_seconds = as_seconds(time_limit, "time_limit")
    lp.time_limit = options.solving.time_limit or DEFAULT_LP_SECONDS

    def work(watch: Watch) -> Page:
        lp.monitor = options.solving.monitor = watch.monitor
        subjects = Subjects(chosen, declared, watch)
        with (
            filled("lpmap_truth", lib.lpmap_find_truth, snapshot.model, lp) as truth,
            tempfile.TemporaryDirectory() as folder,
        ):
            arguments = (snapshot.model, truth, subjects.array, len(chosen), options)
            found, path = (
                make("lpmap_explanation", lib.lpmap_explain, *arguments),
                Path(folder, "page"),
            )
            try:
                call(lib.lpmap_write_page, found, heading, c_text(path, "the page"))
            finally:
                lib.lpmap_explanation_free(found)
            return Page(path.read_text(encoding="utf-8"))

    return wait_for(work, progress)
