"""Time and memory for an iteration of TRW-S and MPLP, beside the peers'.

MRFENERGY and SRMP name drivers of your own around those libraries. A driver gets the arguments
`trws|mplp grid|complete SIZE LABELS COSTS ITERATIONS`, builds such a model with random costs, and
prints the seconds for one iteration as its last line. It fails if it has no such solver.
"""

import random
from dataclasses import dataclass, replace
from pathlib import Path

from measure import heading, lpmap, peer, row, run

FEW, MANY, REPEATS = 5, 75, 7


@dataclass(frozen=True)
class Case:
    graph: str
    size: int
    labels: int
    costs: str
    coupling: float = 1

    def __str__(self) -> str:
        graph = f"{self.size}×{self.size}" if self.graph == "grid" else f"complete {self.size}"
        return f"{self.costs}, {graph}, {self.labels} labels"


POTTS = Case("grid", 256, 16, "potts")
LOOSE_POTTS = replace(POTTS, coupling=0.3)  # its gap stays open at any size
DENSE = Case("grid", 64, 16, "dense")
CASES = [
    POTTS,
    Case("grid", 256, 16, "truncated-linear"),
    Case("grid", 128, 32, "shared"),
    DENSE,
    Case("complete", 100, 20, "dense"),
    Case("grid", 512, 2, "spin-glass"),
]


def draw_shared_table(path: Path, labels: int) -> None:
    """Turns the one table of a Potts model, which is its last function, into a random one."""
    start, _, last = path.read_text().rpartition('"scope"')
    draw = random.Random(1)
    costs = [round(draw.random(), 4) for _ in range(labels * labels)]
    scope = last[: last.index("]") + 1]
    path.write_text(f'{start}"scope"{scope}, "costs": {costs}' + "}}}")


def model_file(case: Case, scratch: Path) -> Path:
    path = scratch / f"{case.graph}-{case.size}-{case.labels}-{case.costs}-{case.coupling}.cfn"
    if not path.exists():
        square = f"{case.size}x{case.size}"
        size = ("--size", square) if case.graph == "grid" else ("--nodes", case.size)
        costs = ("--costs", "potts" if case.costs == "shared" else case.costs)
        shape = ("--labels", case.labels, "--truncation", 4, "--decimals", 4)
        lpmap(
            "generate", case.graph, *size, *costs, *shape, "--coupling", case.coupling, "-o", path
        )
        if case.costs == "shared":
            draw_shared_table(path, case.labels)
    return path


@dataclass(frozen=True)
class Timing:
    """`overhead` is what a run takes beside its iterations: setting up, and the final rounding."""

    milliseconds: float
    overhead: float
    megabytes: float


def time_lpmap(path: Path, solver: str, *options: object) -> Timing:
    options = ("--solver", solver, "--no-local-search", *options)  # as the peers have none
    command = ("solve", path, "--json", *options, "--iterations")
    runs = [[lpmap(*command, count) for count in (FEW, MANY)] for _ in range(REPEATS)]
    few, many = (min(pair[k].json()["seconds"] for pair in runs) for k in (0, 1))
    done = runs[0][1].json()["iterations"]
    if done < 3 * FEW:
        raise SystemExit(f"{solver} closed the gap on {path.name}, so it cannot be timed")
    each = 1000 * (many - few) / (done - FEW)
    return Timing(each, 1000 * few - FEW * each, runs[0][1].megabytes)


def time_peer(command: list[str] | None, solver: str, case: Case) -> Timing | None:
    if not command:
        return None
    arguments = (solver, case.graph, case.size, case.labels, case.costs, 10)
    runs = [run([*command, *arguments]) for _ in range(REPEATS)]
    if any(result.code != 0 for result in runs):
        return None
    seconds = min(float(result.output.split()[-1]) for result in runs)
    return Timing(1000 * seconds, 0, runs[0].megabytes)


def compare(solver: str, peers: dict[str, list[str] | None], scratch: Path) -> None:
    columns = ["model", *peers, "lpmap", "speed-up", "set-up and last rounding", "MB, lpmap : peer"]
    threaded = solver == "trws"
    heading(f"{solver}, ms an iteration", *columns, *["two threads"] * threaded)
    for case in CASES:
        path = model_file(case, scratch)
        theirs = [time_peer(command, solver, case) for command in peers.values()]
        best = min(filter(None, theirs), key=lambda timing: timing.milliseconds, default=None)
        ours = time_lpmap(path, solver)
        two = [time_lpmap(path, solver, "--threads", 2)] if threaded else []
        row(
            case,
            *(timing.milliseconds if timing else "-" for timing in theirs),
            ours.milliseconds,
            f"{best.milliseconds / ours.milliseconds:.1f}×" if best else "-",
            round(ours.overhead),
            f"{ours.megabytes:.0f} : " + (f"{best.megabytes:.0f}" if best else "-"),
            *(f"{ours.milliseconds / timing.milliseconds:.1f}×" for timing in two),
        )


def growth(scratch: Path) -> None:
    heading("trws by size and label count", "model", "ms an iteration", "MB")
    cases = [replace(LOOSE_POTTS, size=size) for size in (160, 506)]
    cases += [replace(LOOSE_POTTS, size=160, labels=labels) for labels in (15, 17)]
    cases += [replace(DENSE, labels=labels) for labels in (15, 16, 17)]
    for case in cases:
        timing = time_lpmap(model_file(case, scratch), "trws")
        row(case, timing.milliseconds, round(timing.megabytes))


def time_checking(path: Path) -> float:
    """Milliseconds for each further iteration, so that the first and the final checks cancel."""
    command = ("verify", path, "--json", "--solver", "trws", "--iterations")
    runs = [
        [lpmap(*command, count).json()["solvers"][0] for count in (FEW, MANY)]
        for _ in range(REPEATS)
    ]
    few, many = (min(pair[k]["seconds"] for pair in runs) for k in (0, 1))
    return float(1000 * (many - few) / (runs[0][1]["iterations"] - FEW))


def checking(scratch: Path) -> None:
    heading("Checking every step of trws, ms an iteration", "model", "portable", "checked", "ratio")
    for case in (
        replace(LOOSE_POTTS, size=50, labels=8),
        Case("grid", 50, 4, "dense"),
        Case("grid", 100, 2, "spin-glass"),
    ):
        path = model_file(case, scratch)
        plain = time_lpmap(path, "trws", "--kernels", "portable").milliseconds
        checked = time_checking(path)
        row(case, plain, checked, f"{checked / plain:.1f}×")


def table(scratch: Path) -> None:
    srmp = peer("SRMP")
    compare("trws", {"MRFEnergy": peer("MRFENERGY"), "SRMP": srmp}, scratch)
    compare("mplp", {"SRMP": srmp}, scratch)
    growth(scratch)
    checking(scratch)
