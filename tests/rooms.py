"""Fails if a file includes a room that it may not use, or files include each other in a circle."""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# Each room may use those that it lists, and whatever they may use.
USES: dict[str, list[str]] = {
    "src/base": [],
    "src/model": ["src/base"],
    "src/io": ["src/model"],
    "src/generate": ["src/model"],
    "src/kernels": [],
    "src/solvers": ["src/model", "src/kernels"],
    "src/prove": ["src/solvers"],
    "lp": ["src/solvers", "src/io"],
    "verify/proof": ["src/io"],
    "verify": ["lp", "src/prove", "src/generate", "verify/proof"],
    "src/learn": ["verify"],
    "src/cli": [],
}

# The room whose functions an installed header declares.
OWNERS = {
    "src/base": "base",
    "src/model": "model automata dual image",
    "src/io": "io",
    "src/generate": "generate",
    "src/solvers": "solver steps",
    "lp": "lp export",
    "verify/proof": "proof",
    "verify": "verify external campaign compare certify exercise explain history lpmap",
    "src/learn": "learn",
}

# Beside the installed headers, the command line shares one set of helpers with the library.
OPEN_TO_THE_COMMAND_LINE = ("src/lpmap/", "src/base/json.h")


def room_of(path: str) -> str:
    if path.startswith("src/lpmap/"):
        return next(room for room, names in OWNERS.items() if Path(path).stem in names.split())
    return max((room for room in USES if path.startswith(room + "/")), key=len)


def within_reach(room: str) -> set[str]:
    return {room}.union(*map(within_reach, USES[room]))


def may_include(path: str, header: str) -> bool:
    if room_of(path) == "src/cli" and header.startswith(OPEN_TO_THE_COMMAND_LINE):
        return True
    return room_of(header) in within_reach(room_of(path))


def includes_of(root: Path, path: str) -> list[str]:
    names = re.findall(r'^#include [<"](.+)[">]', (root / path).read_text(), re.MULTILINE)
    return [found for name in names for found in (name, "src/" + name) if (root / found).is_file()]


def faults_in(root: Path) -> list[str]:
    faults = []
    modules: dict[str, set[str]] = {}  # a file and its header count as one
    for folder in ("src", "lp", "verify"):
        for file in sorted((root / folder).rglob("*.[ch]")):
            path = str(file.relative_to(root))
            headers = includes_of(root, path)
            faults += [f"{path} includes {it}" for it in headers if not may_include(path, it)]
            modules.setdefault(path[:-2], set()).update({it[:-2] for it in headers} - {path[:-2]})
    try:
        TopologicalSorter(modules).prepare()
    except CycleError as circle:
        faults.append("a circle: " + " -> ".join(circle.args[1]))
    return faults


if __name__ == "__main__":
    sys.exit("\n".join(faults_in(Path(sys.argv[1]))) or None)
