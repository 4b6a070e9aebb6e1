"""The Tsukuba pair from images to a disparity map, and the memory that OpenGM files need."""

from pathlib import Path

from measure import SHARED, heading, lpmap, row


def table(scratch: Path) -> None:
    instances = SHARED / "instances"
    if not instances.is_dir():
        print("Skipped: the public instances are not beside the checkout.")
        return
    heading("Reading OpenGM files", "file", "seconds", "peak MB")
    for path in sorted((instances / "opengm").iterdir()):
        result = lpmap("info", path)
        row(path.name, result.seconds, result.megabytes)

    model = scratch / "tsukuba.wcsp"
    left, right = (instances / "stereo" / f"tsukuba-im{side}.png" for side in "LR")
    lpmap("generate", "stereo", "--left", left, "--right", right, "-o", model)
    heading("TRW-S on Tsukuba", "iterations", "energy", "gap, %", "seconds")
    for iterations in (50, 200):
        found = lpmap("solve", model, "--iterations", iterations, "--json").json()
        gap = 100 * (found["energy"] - found["bound"]) / found["energy"]
        row(found["iterations"], round(found["energy"]), gap, found["seconds"])
