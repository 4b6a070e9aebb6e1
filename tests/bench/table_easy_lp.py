"""`lp` beside `solve`, on large models whose gap `solve` closes at once."""

import random
from collections.abc import Iterable
from pathlib import Path

from measure import heading, lpmap, row


def write_logs(
    path: Path, labels: list[int], scopes: list[list[int]], sizes: Iterable[int]
) -> None:
    draw = random.Random(1)
    lines: list[Iterable[object]] = [["MARKOV", len(labels)], labels, [len(scopes)]]
    lines += [[len(scope), *scope] for scope in scopes]
    lines += [[size, *(round(-draw.random(), 6) for _ in range(size))] for size in sizes]
    path.write_text("".join(" ".join(map(str, line)) + "\n" for line in lines))


def one_factor(scratch: Path, variables: int) -> Path:
    write_logs(scratch / "factor.LG", [2] * variables, [list(range(variables))], [2**variables])
    return scratch / "factor.LG"


def star(scratch: Path, variables: int) -> Path:
    edges = [[0, leaf] for leaf in range(1, variables)]
    write_logs(scratch / "star.LG", [3] * variables, edges, [9] * len(edges))
    return scratch / "star.LG"


def potts_triangle(scratch: Path, labels: int) -> Path:
    recipe = ("complete", "--nodes", 3, "--costs", "potts", "--labels", labels, "--decimals", 6)
    lpmap("generate", *recipe, "-o", scratch / "triangle.cfn")
    return scratch / "triangle.cfn"


def table(scratch: Path) -> None:
    heading("lp beside solve", "model", "seconds, lp : solve", "MB, lp : solve")
    for title, make, sizes in (
        ("one factor on {} binary variables", one_factor, (17, 20)),
        ("Potts triangle, {} labels", potts_triangle, (1000, 10000)),
        ("star of {} variables", star, (20000, 200000)),
    ):
        for size in sizes:
            model = make(scratch, size)
            lp, solve = (
                min((lpmap(command, model) for _ in range(3)), key=lambda result: result.seconds)
                for command in ("lp", "solve")
            )
            row(
                title.format(size),
                f"{lp.seconds:.2g} : {solve.seconds:.2g}",
                f"{lp.megabytes:.0f} : {solve.megabytes:.0f}",
            )
