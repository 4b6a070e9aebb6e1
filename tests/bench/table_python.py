"""The Python package against --exec, and against the C library. It must be installed."""

import importlib.util
import inspect
import shlex
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from measure import heading, lpmap, row, run

ROOT = Path(__file__).resolve().parents[2]
CASES, SIDE, LABELS, REPEATS = 100, 256, 16, 7

# What the same solver needs around it to be a program.
ADAPTER = """
import sys, types
import numpy as np
words = iter(open(sys.argv[1]).read().split()[1:])
def counted(kind): return [kind(next(words)) for _ in range(int(next(words)))]
labels = counted(int)
scopes = [tuple(counted(int)) for _ in range(int(next(words)))]
tables = [np.reshape(counted(float), [labels[i] for i in scope]) for scope in scopes]
class Run:
    def phi(self, i, scope, values): print("phi", i, "in", *scope, ":", *values.tolist())
    def bound(self, value): print("bound", float(value))
    def labeling(self, labels): print("labeling", *labels)
    def step(self): print("step")
    def iteration(self): print("iteration")
print("lpmap-trace 2")
mplp(types.SimpleNamespace(unary=tables[:len(labels)], factors=list(zip(scopes, tables))), Run())
print("end")
"""

IN_C = """
#include <lpmap/lpmap.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int main(int count, char **words) {
    static double costs[SIDE * SIDE + LABELS][LABELS];
    if (!fread(costs, sizeof costs, 1, fopen(words[1], "r")))
        return 1;
    struct timespec began, ended;
    clock_gettime(CLOCK_MONOTONIC, &began);
    lpmap_model *model;
    lpmap_solution found;
    lpmap_solve_options options = {.iterations = atoi(words[2]), .discard_phi = true};
    if (lpmap_make_grid(SIDE, SIDE, LABELS, costs[0], costs[SIDE * SIDE], &model, NULL) ||
        lpmap_solve(model, lpmap_default_solver(), &options, &found, NULL))
        return 1;
    clock_gettime(CLOCK_MONOTONIC, &ended);
    printf("%f", ended.tv_sec - began.tv_sec + 1e-9 * (ended.tv_nsec - began.tv_nsec));
}
"""


def seconds_of(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def campaigns(package: Any, scratch: Path) -> None:
    sys.path.append(str(ROOT / "docs/examples"))
    solver = importlib.import_module("numpy_mplp").mplp
    script = scratch / "solver.py"
    script.write_text("from __future__ import annotations\n" + inspect.getsource(solver) + ADAPTER)
    command = shlex.join([sys.executable, str(script)]) + " {}"
    outside = lpmap("campaign", "--exec", command, "--cases", CASES, "-o", scratch).seconds
    inside = seconds_of(lambda: package.testing.assert_sound(solver, CASES))
    heading(f"A campaign of {CASES} cases, seconds", "--exec", "a function", "speed-up")
    row(outside, inside, f"{outside / inside:.1f}×")


def grids(package: Any, scratch: Path) -> None:
    import numpy as np

    unary, pairwise = (
        np.random.default_rng(1).random((SIDE, SIDE, LABELS)),
        0.3 - 0.3 * np.eye(LABELS),
    )
    (scratch / "costs").write_bytes(unary.tobytes() + pairwise.tobytes())
    (scratch / "grid.c").write_text(f"enum {{ SIDE = {SIDE}, LABELS = {LABELS} }};" + IN_C)
    (scratch / "liblpmap.so.1").symlink_to(Path(str(package.__file__)).with_name("liblpmap.so"))
    linking = (scratch / "liblpmap.so.1", f"-Wl,-rpath,{scratch}", "-o", scratch / "grid")
    run(["cc", "-O2", f"-I{ROOT}/src", scratch / "grid.c", *linking])

    def race(iterations: int) -> tuple[float, float]:
        in_c = float(run([scratch / "grid", scratch / "costs", iterations]).output)
        return in_c, seconds_of(
            lambda: package.solve(package.Model.grid(unary, pairwise), iterations=iterations)
        )

    heading("Model.grid and solve, seconds", "iterations", "C", "Python", "ratio")
    for iterations in (1, 100):
        races = [race(iterations) for _ in range(REPEATS)]
        in_c, in_python = (min(times[k] for times in races) for k in (0, 1))
        row(iterations, in_c, in_python, f"{in_python / in_c:.2f}")


def table(scratch: Path) -> None:
    if not importlib.util.find_spec("lpmap"):
        print("Skipped: the Python package is not installed.")
        return
    package = importlib.import_module("lpmap")
    campaigns(package, scratch)
    grids(package, scratch)
