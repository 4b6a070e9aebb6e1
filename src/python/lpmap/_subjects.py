"""The kinds of solver that can be judged, as C's subjects."""

import inspect
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeAlias

from ._arguments import PathName, as_choice, as_number, c_text
from ._library import CData, Error, call, ffi, lib
from ._model import Model
from ._run import Run, Stop
from ._snapshot import Builder
from ._solving import built_in
from ._waiting import Watch

TRACEBACK_BYTES = 480  # that fit into every message of the library


@dataclass(frozen=True)
class Plugin:
    """A solver in a shared object, as for `--plugin`."""

    path: PathName


@dataclass(frozen=True)
class Command:
    """A program that reads the model {} and prints a trace, as for `--exec`."""

    command: str
    values: str = "cost"


@dataclass(frozen=True)
class Trace:
    """A saved trace, as for `--trace`."""

    path: PathName


Function: TypeAlias = Callable[[Model, Run], object]
Solver: TypeAlias = str | Function | Plugin | Command | Trace
Requirements: TypeAlias = str | Iterable[str]


def _describe(failure: BaseException, most_bytes: int | None = None) -> str:
    """Without lpmap's own frames. If it is too long, the outermost ones go first."""
    report = traceback.TracebackException.from_exception(failure)
    own = __file__.rpartition("/")[0] + "/"
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(own)]
    if most_bytes is None:
        return "".join(report.format()).rstrip()
    while len(report.stack) > 1 and len("".join(report.format(chain=False))) > most_bytes:
        del report.stack[0]
    whole = "".join(report.format(chain=False)).rstrip().encode(errors="replace")
    return whole[:most_bytes].decode(errors="ignore")


def _name_of(function: object) -> str:
    inner = getattr(function, "func", function)  # of functools.partial
    return str(getattr(inner, "__name__", type(inner).__name__))


class Caller:
    """Lets C call one Python solver."""

    def __init__(self, function: Function, watch: Watch) -> None:
        self._function, self._watch = function, watch
        self.traceback: str | None = None
        self._failure = ffi.new("char[]", TRACEBACK_BYTES + 1)
        self._own_failure = ffi.new("char[]", b"lpmap could not call it")
        kind = "const char *(void *, const lpmap_model *, lpmap_sink *)"
        self.callback: CData = ffi.callback(kind, self._call_back, error=self._own_failure)

    def _call_back(self, _: CData, lent: CData, sink: CData) -> CData:
        model = Model._of(Builder(lent).finish())  # the solver may keep it, or views of it
        failure = self._watch.on_calling_thread(lambda: self._solve(model, sink))
        if failure is None:
            return ffi.NULL
        self.traceback = _describe(failure)
        short = _describe(failure, TRACEBACK_BYTES).encode().replace(b"\0", b" ") + b"\0"
        ffi.memmove(self._failure, short, len(short))
        return self._failure

    def _solve(self, model: Model, sink: CData) -> BaseException | None:
        def put(lines: bytes) -> bool:
            return bool(lib.lpmap_put_trace(sink, lines, len(lines)))

        run = Run(model._snapshot().labels, put)
        has_returned = False
        try:
            run.name(_name_of(self._function))
            result = self._function(model, run)
            if inspect.isgenerator(result) or inspect.iscoroutine(result):
                result.close()
                raise Error("a solver must be a plain function, not a generator or a coroutine")
            has_returned = True
        except Stop:
            pass
        except BaseException as failure:
            if isinstance(failure, KeyboardInterrupt) and self._watch.errands is not None:
                raise
            return failure
        finally:
            run._close(has_returned)
        return None


def declared_subject(
    require: Requirements, monotone: bool, tighter: bool, precision: float
) -> CData:
    subject = ffi.new("lpmap_subject *")
    subject.traits.not_monotone, subject.traits.tighter = not monotone, bool(tighter)
    subject.traits.precision = as_number(precision, "precision")
    if not 0 <= subject.traits.precision <= 0.01:
        raise Error(f"precision must be from 0 to 0.01, not {precision}")
    is_one = isinstance(require, str) or not isinstance(require, Iterable)
    for words in [require] if is_one else require:
        if not isinstance(words, str):
            raise Error(f"require takes texts such as 'reaches-lp', not {words!r}")
        required = ffi.addressof(subject, "required")
        call(lib.lpmap_parse_requirement, c_text(words, "require"), required)
    return subject


def flattened(solvers: Iterable[Solver | Iterable[Solver]]) -> list[Solver]:
    found: list[Solver] = []
    for item in solvers:
        found += item if isinstance(item, list | tuple) else [item]  # type: ignore[list-item]
    for solver in found:
        if not (callable(solver) or isinstance(solver, str | Plugin | Command | Trace)):
            raise Error(
                "a solver is a function, a built-in one's name, a Plugin, a Command or a Trace, "
                f"not {solver!r}"
            )
    return found


class Subjects:
    """An array of subjects, and all that it points to. C may use it while this is kept."""

    def __init__(self, solvers: list[Solver], declared: CData, watch: Watch) -> None:
        self.array: CData = ffi.new("lpmap_subject[]", [declared[0]] * len(solvers))
        self.callers: dict[int, Caller] = {}
        self._texts: list[CData] = []
        for index, (solver, subject) in enumerate(zip(solvers, self.array, strict=True)):
            if isinstance(solver, str):
                subject.solver = built_in(solver)
            elif isinstance(solver, Plugin):
                subject.plugin = self._keep(solver.path)
            elif isinstance(solver, Trace):
                subject.trace = self._keep(solver.path)
            elif isinstance(solver, Command):
                subject.command = self._keep(solver.command)
                values = as_choice(solver.values, "lpmap_values", "LPMAP_VALUES_", "values")
                subject.command_values = 0 if values == lib.LPMAP_VALUES_COST else values
            else:
                self.callers[index] = Caller(solver, watch)
                subject.function.solve = self.callers[index].callback

    def _keep(self, words: PathName) -> CData:
        self._texts.append(c_text(words, "a solver's path or command"))
        return self._texts[-1]
