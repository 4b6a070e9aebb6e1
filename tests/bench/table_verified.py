"""The verified checker beside `lpmap check`, on every public model with a known optimum.

Times are seconds of CPU, the best of three. The verified checker's include the conversion.
"""

import csv
from pathlib import Path
from statistics import median

from measure import LPMAP, SHARED, Run, heading, lpmap, peer, row, timed

INSTANCES = SHARED / "instances"
QUICK = 0.2  # rows where the verified checker takes less are only counted


def fastest(*command: object) -> tuple[Run, float]:
    return min((timed(command, 600) for _ in range(3)), key=lambda found: found[1])


def compare(checker: list[str], model: list[object], scratch: Path) -> list[float]:
    """Both checkers' seconds and megabytes, once they have agreed."""
    certificate, exact = scratch / "proof.cert", scratch / "model.exact"
    lpmap("certify", *model, "-o", certificate)
    ours, our_seconds = fastest(LPMAP, "check", *model, certificate, "--json")
    _, conversion = fastest(LPMAP, "convert", *model, "--exact", "-o", exact)
    theirs, seconds = fastest(*checker, exact, certificate)
    status, bounds = ours.json()["status"], ours.json()["exact"]
    expected = f"status {status}\nlower {bounds['lower']}\nupper {bounds['upper']}\n"
    if not theirs.output.startswith(expected):
        raise SystemExit(f"the checkers disagree on {model[0]}")
    return [our_seconds, conversion + seconds, ours.megabytes, theirs.megabytes]


def times_table(checker: list[str], scratch: Path) -> None:
    with (INSTANCES / "expected.tsv").open() as file:
        lines = [line for line in csv.DictReader(file, delimiter="\t") if line["map_optimum"]]
    heading("The verified checker", "model", "check", "verified", "ratio", "MB", "verified, MB")
    ratios = []
    for line in lines:
        evidence = ["--evidence", INSTANCES / line["evidence"]] if line["evidence"] else []
        ours, theirs, *memory = compare(checker, [INSTANCES / line["file"], *evidence], scratch)
        ratios.append(theirs / ours)
        if theirs >= QUICK:
            name = Path(line["file"]).name + (" with evidence" if evidence else "")
            row(name, ours, theirs, ratios[-1], *memory)
    print(f"\nAll {len(lines)} agree. The median ratio is {median(ratios):.2g}, ", end="")
    print(f"and the greatest {max(ratios):.3g}.")


def memory_table(checker: list[str], scratch: Path) -> None:
    """Each round declares a group, makes a term, drops it, and moves costs there and back."""
    model, certificate = scratch / "pair.wcsp", scratch / "long.cert"
    model.write_text("pair 3 2 1 9  2 2 2  2 0 1 1 0\n")
    moves = "group 1\nmove 0 to 0 1 2 : min\ndrop 0 1 2\nmove 0 1 to 0 : 1 2\nmove 0 to 0 1 : 1 2\n"
    inside = "group 1\nbranch 0 : 0\nprove 0 keep\nleaf\nleaf\nprefer 1 : 0 to 1\nleaf\n"
    heading("Its memory", "records", "MB")
    for rounds in (10_000, 100_000, 1_000_000):
        body = moves * rounds + inside
        certificate.write_text(f"lpmap-certificate 2\nunit 0\n{body}end\n")
        found, _ = timed([*checker, model, certificate], 600)
        if not found.output.startswith("status bounded"):
            raise SystemExit(found.output)
        row(body.count("\n"), found.megabytes)


def table(scratch: Path) -> None:
    checker = peer("VERIFIED_CHECK", str(Path(LPMAP).with_name("lpmap-verified-check")))
    if checker and SHARED.is_dir():
        times_table(checker, scratch)
    if checker:
        memory_table(checker, scratch)
