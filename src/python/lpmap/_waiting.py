"""Long calls. C works on another thread or in another process, and never needs the GIL there.

The calling thread meanwhile shows progress, hears Ctrl-C, and runs the user's Python solvers, so
that those behave as any other code of the user's does.
"""

import gc
import math
import os
import pickle
import queue
import signal
import sys
import tempfile
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, NoReturn, TypeAlias, TypeVar

from ._library import CData, Error, ffi, lib, make, text

Result = TypeVar("Result")

POLL_SECONDS = 0.1
QUIET_SECONDS = 1.0  # before progress is first printed
STOP_SECONDS = 3.0  # for C to notice a stop; after that it ends in the background
PR_SET_PDEATHSIG = 1


@dataclass(frozen=True)
class Progress:
    """What a `progress` function gets, ten times a second."""

    stage: str
    iteration: int
    seconds: float
    bound: float
    energy: float

    def __str__(self) -> str:
        parts = [f"{self.stage}: {self.seconds:.0f} s"]
        parts += [f"{self.iteration} done"] * (self.iteration > 0)
        parts += [f"bound {self.bound:.9g}"] * math.isfinite(self.bound)
        parts += [f"energy {self.energy:.9g}"] * math.isfinite(self.energy)
        return ", ".join(parts)


# None prints progress in a terminal or a notebook, True prints it anywhere, and False nowhere.
ProgressOption: TypeAlias = bool | Callable[[Progress], object] | None


class Watch:
    """The two ends of one long call: `monitor` is for C, and the rest for the calling thread."""

    def __init__(self, progress: ProgressOption) -> None:
        self._beacon = ffi.gc(make("lpmap_beacon", lib.lpmap_beacon_new), lib.lpmap_beacon_free)
        self.monitor: CData = lib.lpmap_beacon_monitor(self._beacon)
        if progress is None:
            progress = "ipykernel" in sys.modules or (
                sys.stderr is not None and sys.stderr.isatty()
            )
        self._progress = progress
        self._began, self._width = time.monotonic(), 0
        self._is_stopped = False
        self.errands: queue.SimpleQueue[Callable[[], None] | None] | None = None

    def show(self) -> None:
        stage = ffi.new("char[]", 128)
        now = lib.lpmap_beacon_read(self._beacon, stage)
        report = Progress(text(stage), now.iteration, now.seconds, now.bound, now.energy)
        if report.stage and callable(self._progress):
            self._progress(report)
        elif report.stage and self._progress and time.monotonic() > self._began + QUIET_SECONDS:
            print(f"\r{report!s:{self._width}}", end="", file=sys.stderr, flush=True)
            self._width = len(str(report))

    def stop(self) -> None:
        self._is_stopped = True
        lib.lpmap_beacon_stop(self._beacon)
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)

    def on_calling_thread(self, task: Callable[[], Result]) -> Result | None:
        """For a callback from C. None if the call was stopped first."""
        if self.errands is None:
            return task()
        answer: Future[Result] = Future()
        self.errands.put(lambda: answer.set_result(task()))
        is_done = threading.Event()
        answer.add_done_callback(lambda _: is_done.set())
        while not is_done.wait(POLL_SECONDS):
            if self._is_stopped:
                return None
        return answer.result()


def wait_for(work: Callable[[Watch], Result], progress: ProgressOption) -> Result:
    """`work` must hold on to all that it gives to C, since it may outlast this call."""
    watch = Watch(progress)
    errands = watch.errands = queue.SimpleQueue()
    outcome: Future[Result] = Future()

    def labour() -> None:
        try:
            outcome.set_result(work(watch))
        except BaseException as failure:
            outcome.set_exception(failure)
        errands.put(None)

    worker = threading.Thread(target=labour, name="lpmap")
    try:
        worker.start()
        while not outcome.done():
            try:
                errand = errands.get(timeout=POLL_SECONDS)
            except queue.Empty:
                errand = watch.show
            if errand:
                errand()
    finally:
        watch.stop()
        if worker.is_alive():
            worker.join(STOP_SECONDS)
    return outcome.result()


def _serve(work: Callable[[Watch], object], watch: Watch, answer: IO[bytes]) -> NoReturn:
    try:
        lib.prctl(PR_SET_PDEATHSIG, ffi.cast("unsigned long", signal.SIGKILL))
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        gc.freeze()  # or a collection in any child would copy all of its pages
        with open(os.devnull, "w") as sys.stdout:
            sys.stderr = sys.stdout
            try:
                outcome = work(watch)
            except Exception as failure:
                outcome = failure
        pickle.dump(outcome, answer)
        answer.flush()
    finally:
        os._exit(0)


def _has_ended(process: int, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    with suppress(ChildProcessError):  # a host that ignores SIGCHLD
        while os.waitpid(process, os.WNOHANG)[0] == 0:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.005)
    return True


def wait_for_process(work: Callable[[Watch], Result], progress: ProgressOption) -> Result:
    """For work in which C forks, and then calls Python.

    Such a child would wait for ever for a GIL that another thread had at the fork. So the work
    runs in a copy of this process that has no other thread, and its result is pickled.
    """
    watch = Watch(progress)
    with tempfile.TemporaryFile() as answer:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # of threads, which the copy drops
            process = os.fork()
        if process == 0:
            _serve(work, watch, answer)
        try:
            while not _has_ended(process, POLL_SECONDS):
                watch.show()
        finally:
            watch.stop()
            if not _has_ended(process, STOP_SECONDS):
                os.kill(process, signal.SIGKILL)
                os.waitpid(process, 0)
        if answer.seek(0, os.SEEK_END) == 0:
            raise Error("lpmap's own process was killed, perhaps for lack of memory")
        answer.seek(0)
        outcome: Result | Exception = pickle.load(answer)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
