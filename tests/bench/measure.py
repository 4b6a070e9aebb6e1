"""What every table of the benchmark needs: running a command, and printing a row."""

import json
import os
import resource
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

LPMAP = os.environ.get("LPMAP", "build/lpmap")
SHARED = Path(__file__).resolve().parents[3] / "shared"
STOPPED = (128 + signal.SIGKILL, 128 + signal.SIGXCPU)


@dataclass(frozen=True)
class Run:
    """One whole process. `code` is None if it ran into its time limit."""

    code: int | None
    seconds: float
    megabytes: float
    output: str

    def json(self) -> dict[str, Any]:
        return dict(json.loads(self.output))


def run(command: Sequence[object], limit: float = 600) -> Run:
    """GNU time measures the peak memory, since a child of ours would inherit our own."""
    with tempfile.NamedTemporaryFile("r") as kilobytes:
        measured = ["time", "-q", "-f", "%M", "-o", kilobytes.name, "timeout", "--foreground"]
        words = [*measured, str(limit), *map(str, command)]
        began = time.perf_counter()
        child = subprocess.run(words, stdout=subprocess.PIPE, errors="replace", check=False)
        seconds = time.perf_counter() - began
        code = None if seconds >= limit else child.returncode
        return Run(code, seconds, int(kilobytes.read()) / 1024, child.stdout)


def timed(command: Sequence[object], most_seconds: int) -> tuple[Run, float]:
    """A run and its seconds of CPU. Its code is in STOPPED if it took `most_seconds` of them."""

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    result = run(["sh", "-c", f'ulimit -t {most_seconds}; exec "$@"', "sh", *command])
    return result, spent() - before


def lpmap(*arguments: object, limit: float = 600) -> Run:
    """Runs lpmap, which must end with an answer or at a limit."""
    result = run([LPMAP, *arguments], limit)
    if result.code not in (0, 3, None):
        raise SystemExit(f"lpmap {arguments} ended with status {result.code}")
    return result


def peer(variable: str, default: str = "") -> list[str] | None:
    """The command in an environment variable, or None, with a notice, if it cannot be run."""
    words = shlex.split(os.environ.get(variable, default))
    if words and shutil.which(words[0]):
        return words
    print(f"Skipped: {variable} names no program that is installed.")
    return None


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    print("|" + "---|" * len(columns))


def row(*cells: object) -> None:
    texts = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("| " + " | ".join(texts) + " |", flush=True)
