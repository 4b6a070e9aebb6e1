"""Hard proofs and early labelings, beside toulbar2, in seconds on the clock.

TOULBAR2 is the peer's command, to which a model is added.
"""

import csv
import gzip
import lzma
import re
from pathlib import Path

from measure import SHARED, heading, lpmap, peer, row, run

INSTANCES = SHARED / "instances"
LIMITS = {"proof": 60, "labeling": 10}
PEER_LIMITS = {"proof": 20, "labeling": 10}


def file_for_toulbar2(model: Path, scratch: Path) -> Path:
    if model.suffix == ".mc":
        lpmap("convert", model, "-o", scratch / "cut.cfn")
        return scratch / "cut.cfn"
    if model.suffix not in (".gz", ".xz"):
        return model
    copy = scratch / model.stem
    copy.write_bytes((gzip if model.suffix == ".gz" else lzma).decompress(model.read_bytes()))
    return copy


def toulbar2_cell(command: list[str] | None, model: Path, use: str, scratch: Path) -> object:
    if not command:
        return "skipped"
    result = run([*command, file_for_toulbar2(model, scratch), f"-timer={PEER_LIMITS[use]}"])
    if use == "labeling":
        return (re.findall(r"New solution: (\S+)", result.output) or ["none"])[-1]
    return result.seconds if "Optimum:" in result.output else f">{PEER_LIMITS[use]}"


def proof_cells(model: Path, known: str, scratch: Path) -> list[object]:
    certificate = scratch / "proof.xz"
    certificate.unlink(missing_ok=True)  # or a stopped run would write beside it
    made = lpmap("certify", model, "--time-limit", LIMITS["proof"], "-o", certificate, "--json")
    report = made.json()
    if known and not report["lower"] - 1e-6 <= float(known) <= float(report["upper"]) + 1e-6:
        raise SystemExit(f"the bounds on {model} exclude its optimum")
    seconds = report["seconds"] + report["check_seconds"]
    proved = seconds if made.code == 0 else f">{LIMITS['proof']}"
    sizes = [round(made.megabytes), certificate.stat().st_size / 1e6]
    return [proved, report["check_seconds"], made.seconds - seconds, *sizes]


def table(scratch: Path) -> None:
    if not SHARED.is_dir():
        print("Skipped: the public instances are not beside the checkout.")
        return
    toulbar2 = peer("TOULBAR2", "toulbar2 -A")
    with (INSTANCES / "targets.tsv").open() as file:
        lines = list(csv.DictReader(file, delimiter="\t"))
    columns = ("proved and checked", "the check", "files", "peak MB", "certificate MB", "toulbar2")
    heading("Hard proofs", "model", *columns)
    for line in (line for line in lines if line["use"] == "proof"):
        model = INSTANCES / line["file"]
        cells = proof_cells(model, line["map_optimum"], scratch)
        row(model.name, *cells, toulbar2_cell(toulbar2, model, "proof", scratch))
    heading("Energy after 10 s", "model", "certify", "toulbar2")
    for model in (INSTANCES / line["file"] for line in lines if line["use"] == "labeling"):
        found = lpmap("certify", model, "--time-limit", LIMITS["labeling"], "--json").json()
        row(
            model.name,
            f"{found['upper']:.12g}",
            toulbar2_cell(toulbar2, model, "labeling", scratch),
        )
