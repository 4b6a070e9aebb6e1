"""Time to a checked proof against toulbar2's time to an optimum, in seconds of CPU.

TOULBAR2 is the peer's command, to which a model is added.
PROOF_SECONDS is the time after which either search is stopped.
"""

import csv
import gzip
import lzma
import math
import os
import shutil
from pathlib import Path

from measure import LPMAP, SHARED, STOPPED, heading, lpmap, peer, row, run, timed

SECONDS = int(os.environ.get("PROOF_SECONDS", "10"))
INSTANCES = SHARED / "instances"
QUICK = 0.05  # rows where both take less are only counted


def file_for_toulbar2(model: Path, evidence: list[object], scratch: Path) -> Path:
    """A plain copy, away from any evidence file that toulbar2 would load unasked."""
    packed = model.suffix in (".gz", ".xz")
    copy = scratch / (model.stem if packed else model.name)
    if evidence or copy.suffix not in (".uai", ".LG", ".wcsp", ".cfn"):
        copy = scratch / "converted.uai"
        lpmap("convert", model, *evidence, "-o", copy)
    elif packed:
        copy.write_bytes((gzip if model.suffix == ".gz" else lzma).decompress(model.read_bytes()))
    else:
        shutil.copy(model, copy)
    return copy


def energy_of(labels: str, model: Path, evidence: list[object], scratch: Path) -> float:
    """The exact energy, as the upper bound of a certificate that proves nothing else."""
    certificate = scratch / "labeling.cert"
    certificate.write_text(f"lpmap-certificate 1\nlabeling {labels}\nleaf\nend\n")
    return float(run([LPMAP, "check", model, certificate, *evidence, "--json"]).json()["upper"])


def toulbar2_cell(
    command: list[str], model: Path, evidence: list[object], upper: float, scratch: Path
) -> object:
    solution = scratch / "toulbar2.sol"
    solution.unlink(missing_ok=True)
    copy = file_for_toulbar2(model, evidence, scratch)
    result, seconds = timed([*command, copy, f"-w={solution}"], SECONDS)
    if result.code in STOPPED:
        return f">{SECONDS}"
    if result.code != 0:
        return "failed"
    lines = solution.read_text().splitlines() if solution.exists() else []
    energy = energy_of(lines[-1], model, evidence, scratch) if lines else math.inf
    if math.isclose(energy, upper, rel_tol=1e-6, abs_tol=1e-6):
        return seconds
    return f"{seconds:.3g}, energy {energy:.6g} for {upper:.6g}"


def measure(line: dict[str, str], toulbar2: list[str] | None, scratch: Path) -> list[object]:
    model, certificate = INSTANCES / line["file"], scratch / "proof.cert"
    evidence: list[object] = ["--evidence", INSTANCES / line["evidence"]]
    evidence = evidence if line["evidence"] else []
    certificate.unlink(missing_ok=True)  # or a stopped run would write beside it
    options = ("-o", certificate, "--time-limit", SECONDS, "--json")
    made, certify_seconds = timed([LPMAP, "certify", model, *evidence, *options], 600)
    checked, check_seconds = timed([LPMAP, "check", model, certificate, *evidence, "--json"], 600)
    verdict = checked.json()
    lower, upper, known = float(verdict["lower"]), float(verdict["upper"]), line["map_optimum"]
    if made.json()["exact"] != verdict["exact"]:
        raise SystemExit(f"certify and check disagree on {model}")
    if known and not lower - 1e-7 <= float(known) <= upper + 1e-7:
        raise SystemExit(f"the bounds on {model} exclude its optimum")
    return [
        model.name + (" with evidence" if evidence else ""),
        certify_seconds if checked.code == 0 else f">{SECONDS}, gap {upper - lower:.3g}",
        check_seconds,
        certificate.stat().st_size / 1e6,
        toulbar2_cell(toulbar2, model, evidence, upper, scratch) if toulbar2 else "skipped",
    ]


def table(scratch: Path) -> None:
    if not SHARED.is_dir():
        print("Skipped: the public instances are not beside the checkout.")
        return
    toulbar2 = peer("TOULBAR2", "toulbar2 -A")
    with (INSTANCES / "expected.tsv").open() as file:
        lines = list(csv.DictReader(file, delimiter="\t"))
    heading("Time to proof", "model", "certify", "check", "MB", "toulbar2")
    quick = 0
    for line in lines:
        if not line["map_optimum"] and not line["best_known"]:
            continue
        cells = measure(line, toulbar2, scratch)
        if all(isinstance(cell, float) and cell < QUICK for cell in (cells[1], cells[-1])):
            quick += 1
        else:
            row(*cells)
    print(f"\nOn {quick} more, both took under {QUICK} s and agreed.")
