"""The LP against other LP solvers, in seconds of CPU for each whole process.

GLPSOL, CLP and HIGHS are the peers' commands, to which an MPS file is added.
LP_PEER_SECONDS is the CPU time after which a peer is stopped.
"""

import csv
import math
import os
import re
from pathlib import Path

from measure import LPMAP, SHARED, STOPPED, Run, heading, lpmap, peer, row, timed

PEER_SECONDS = int(os.environ.get("LP_PEER_SECONDS", "10"))
GRIDS = (("potts", 4, 1), ("potts", 8, 1), ("potts", 8, 0.3), ("dense", 4, 1), ("spin-glass", 2, 1))
NUMBER = r"(-?\d[\d.e+-]*)"

# Each peer's default command, and how it prints an optimum.
PEERS = {
    "GLPSOL": ("glpsol --freemps", rf"obj = +{NUMBER}[^\n]*\nOPTIMAL LP SOLUTION FOUND"),
    "CLP": ("clp", rf"Optimal objective +{NUMBER}"),
    "HIGHS": ("highs", rf"(?s)Model status *: Optimal.*Objective value *: +{NUMBER}"),
}

Commands = dict[str, list[str] | None]


def peer_cell(name: str, command: list[str] | None, mps: Path, optimum: float) -> object:
    if command is None:
        return "skipped"
    result, seconds = timed([*command, mps], PEER_SECONDS)
    found = re.search(PEERS[name][1], result.output)
    if not found:
        return f">{PEER_SECONDS}" if result.code in STOPPED else "failed"
    agrees = math.isclose(float(found[1]), optimum, rel_tol=1e-6, abs_tol=1e-6)
    return seconds if agrees else f"found {found[1]}"


def solve(model: Path) -> tuple[Run, float]:
    result, seconds = timed([LPMAP, "lp", model, "--json"], 600)
    if result.code != 0:
        raise SystemExit(f"the LP of {model} was not solved")
    return result, seconds


def compare(model: Path, commands: Commands, scratch: Path) -> list[object]:
    result, seconds = solve(model)
    answer, mps = result.json(), scratch / "lp.mps"
    lpmap("export", model, "-o", mps)
    others = [peer_cell(name, words, mps, answer["optimum"]) for name, words in commands.items()]
    return [answer["columns"], "yes" if answer["integral"] else "no", seconds, *others]


def grid(scratch: Path, side: int, costs: str, labels: int, coupling: float) -> tuple[str, Path]:
    model = scratch / "grid.LG"
    recipe = ("--size", f"{side}x{side}", "--labels", labels, "--coupling", coupling)
    lpmap("generate", costs, *recipe, "-o", model)
    weak = "" if coupling == 1 else f", coupling {coupling}"
    return f"{costs} {side}x{side}, {labels} labels{weak}", model


def hard_instances() -> list[Path]:
    """The public models that plain GLPK does not solve in 8 s."""
    instances = SHARED / "instances"
    with (instances / "expected.tsv").open() as file:
        lines = list(csv.DictReader(file, delimiter="\t"))
    return [instances / line["file"] for line in lines if line["glpsol_s"] == ">8"]


def table(scratch: Path) -> None:
    commands = {name: peer(name, default) for name, (default, _) in PEERS.items()}
    columns = ("model", "columns", "integral", "lpmap", "glpsol", "Clp", "HiGHS")
    heading("The LP of grids", *columns)
    for side in (30, 50):
        for recipe in GRIDS:
            name, model = grid(scratch, side, *recipe)
            row(name, *compare(model, commands, scratch))

    titles = ("model", "columns", "seconds", "times those at 50x50", "peak MB")
    heading("The LP at ten times the size", *titles)
    for recipe in (GRIDS[0], GRIDS[3], GRIDS[4]):
        _, small = solve(grid(scratch, 50, *recipe)[1])
        name, model = grid(scratch, 158, *recipe)
        result, seconds = solve(model)
        row(name, result.json()["columns"], seconds, seconds / small, round(result.megabytes))

    if not SHARED.is_dir():
        print("Skipped: the public instances are not beside the checkout.")
        return
    del commands["GLPSOL"]
    heading("The LP of public models", *columns[:4], *columns[5:], "verify")
    for model in hard_instances():
        cells = compare(model, commands, scratch)
        result, seconds = timed([LPMAP, "verify", model], 600)
        row(model.name, *cells, seconds if result.code == 0 else f"status {result.code}")
