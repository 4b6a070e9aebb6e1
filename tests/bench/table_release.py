"""`verify` and the dense LP against another build of lpmap, which RELEASE names."""

from pathlib import Path

from measure import LPMAP, SHARED, heading, peer, row, run
from table_lp import PEERS, compare, grid

MODELS = ("wcsp/cap131.wcsp", "pedigree/pedigree1.uai", "pedigree/pedigree9.uai.xz")


def best_seconds(*command: object) -> float:
    runs = [run(command) for _ in range(3)]
    if any(result.code != 0 for result in runs):
        raise SystemExit(f"{command} did not end well")
    return min(result.seconds for result in runs)


def race(release: list[str], name: str, *arguments: object) -> None:
    theirs, ours = (best_seconds(*program, *arguments) for program in (release, [LPMAP]))
    row(name, theirs, ours, f"{theirs / ours:.1f}×")


def table(scratch: Path) -> None:
    name, dense = grid(scratch, 158, "dense", 4, 1)
    if release := peer("RELEASE"):
        heading("Against the release, seconds", "work", "release", "now", "speed-up")
        for model in MODELS if SHARED.is_dir() else ():
            race(release, f"verify {Path(model).name}", "verify", SHARED / "instances" / model)
        race(release, f"lp {name}", "lp", dense)
    commands = {peer_name: peer(peer_name, PEERS[peer_name][0]) for peer_name in ("CLP", "HIGHS")}
    heading("The dense LP, seconds of CPU", "model", "columns", "integral", "lpmap", "Clp", "HiGHS")
    row(name, *compare(dense, commands, scratch))
