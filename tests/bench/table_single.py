"""TRW-S with --single, beside the peers in doubles and in floats.

MRFENERGY and SRMP are as in table_solvers.py, and MRFENERGY_FLOAT is that driver with 32-bit costs.
Given `trws stereo FILE.wcsp ITERATIONS`, the drivers of MRFEnergy print the bound, and the seconds
for building the energy and solving it.
"""

from pathlib import Path

from measure import SHARED, heading, lpmap, peer, row, run
from table_solvers import CASES, REPEATS, model_file, time_lpmap, time_peer

PAIRS = (("tsukuba", 16), ("venus", 20))


def iterations(doubles: list[list[str] | None], floats: list[str] | None, scratch: Path) -> None:
    columns = ("faster peer", "MRFEnergy in floats", "lpmap", "--single", "speed-up")
    heading("trws --single, ms an iteration", "model", *columns, "MB, --single : peer")
    for case in CASES:
        path = model_file(case, scratch)
        theirs = filter(None, (time_peer(command, "trws", case) for command in doubles))
        best = min(theirs, key=lambda timing: timing.milliseconds, default=None)
        narrow = time_peer(floats, "trws", case)
        ours = time_lpmap(path, "trws", "--single")
        row(
            case,
            *(timing.milliseconds if timing else "-" for timing in (best, narrow)),
            time_lpmap(path, "trws").milliseconds,
            ours.milliseconds,
            f"{best.milliseconds / ours.milliseconds:.1f}×" if best else "-",
            f"{ours.megabytes:.0f} : " + (f"{best.megabytes:.0f}" if best else "-"),
        )


def peer_on_stereo(command: list[str], model: Path) -> tuple[float, float]:
    """Its bound after 100 iterations, and its seconds."""
    answers = [run([*command, "trws", "stereo", model, 100]).output.split() for _ in range(3)]
    return float(answers[0][-2]), min(float(answer[-1]) for answer in answers)


def seconds_to(bound: float, model: Path, *options: object) -> float:
    command = ("solve", model, "--single", "--until-bound", bound, "--json", *options)
    results = [lpmap(*command).json() for _ in range(REPEATS)]
    if results[0]["bound"] < bound:
        raise SystemExit(f"the bound {bound} was not reached on {model.name}")
    return float(min(result["seconds"] for result in results))


def stereo(doubles: list[str], floats: list[str] | None, scratch: Path) -> None:
    columns = ("MRFEnergy", "in floats", "--single", "speed-up", "two threads", "AVX2")
    heading("Seconds to MRFEnergy's bound after 100 iterations", "model", *columns)
    for name, labels in PAIRS:
        model = scratch / f"{name}.wcsp"
        left, right = (SHARED / "instances" / "stereo" / f"{name}-im{side}.png" for side in "LR")
        lpmap(
            "generate", "stereo", "--left", left, "--right", right, "--labels", labels, "-o", model
        )
        bound, seconds = peer_on_stereo(doubles, model)
        start = lpmap("solve", model, "--iterations", 1, "--json").json()["bound"]
        target = bound - 1e-5 * (bound - start)
        variants = ((), ("--threads", 2), ("--kernels", "avx2"))
        times = [seconds_to(target, model, *options) for options in variants]
        narrow = peer_on_stereo(floats, model)[1] if floats else "-"
        row(name, seconds, narrow, times[0], *(f"{seconds / own:.1f}×" for own in times))


def table(scratch: Path) -> None:
    mrfenergy, floats = peer("MRFENERGY"), peer("MRFENERGY_FLOAT")
    iterations([mrfenergy, peer("SRMP")], floats, scratch)
    if not SHARED.is_dir():
        print("Skipped: the public instances are not beside the checkout.")
    elif mrfenergy:
        stereo(mrfenergy, floats, scratch)
