"""How far under the LP `smooth` and TRW-S end, with default options, and how soon."""

import csv
from collections.abc import Iterator
from pathlib import Path

from measure import SHARED, heading, lpmap, row

COMPLETE_GRAPHS = ((10, 10), (20, 5), (30, 4))  # nodes and labels
PUBLIC_MODELS = (
    "hard/stalls.LG",
    "pedigree/pedigree9.uai.xz",
    "objectdetection/deer_rescaled_0034.K10.F100.model.uai",
    "protein/didNotconverge1.uai",
)


def models(scratch: Path) -> Iterator[tuple[Path, float]]:
    """Each with the optimum of its LP."""
    for nodes, labels in COMPLETE_GRAPHS:
        path = scratch / f"complete-{nodes}-nodes-{labels}-labels.LG"
        lpmap("generate", "complete", "--nodes", nodes, "--labels", labels, "-o", path)
        yield path, lpmap("lp", path, "--json").json()["optimum"]
    expected = SHARED / "instances" / "expected.tsv"
    if not expected.exists():
        print("Skipped: the public models are not in ../shared.")
        return
    for line in csv.DictReader(expected.read_text().splitlines(), delimiter="\t"):
        if line["file"] in PUBLIC_MODELS:
            yield expected.parent / line["file"], float(line["lp_optimum"])


def table(scratch: Path) -> None:
    heading("Distance under the LP, relative", "model", "smooth", "s", "trws", "s")
    for path, optimum in models(scratch):
        cells: list[object] = []
        for solver in ("smooth", "trws"):
            result = lpmap("solve", path, "--solver", solver, "--json").json()
            cells += [f"{(optimum - result['bound']) / abs(optimum):.0e}", result["seconds"]]
        row(path.name, *cells)
