"""Cases a second, with the comparison against the other built-in solvers included."""

from pathlib import Path

from measure import heading, lpmap, row

CASES = 2000


def table(scratch: Path) -> None:
    heading("Campaign, cases a second", "solver", "1 job", "2 jobs")
    for solver in ("trws", "mplp", "mplp++", "diffusion"):
        command = ("campaign", "--solver", solver, "--cases", CASES, "-o", scratch)
        row(solver, *(round(CASES / lpmap(*command, "--jobs", n).seconds) for n in (1, 2)))
