"""Prints the benchmark as Markdown: every table_NAME.py, or those that the arguments name."""

import importlib
import sys
import tempfile
from pathlib import Path


def main() -> None:
    files = sorted(Path(__file__).parent.glob("table_*.py"))
    known = [file.stem.removeprefix("table_") for file in files]
    chosen = sys.argv[1:] or known
    if not set(chosen) <= set(known):
        raise SystemExit(f"the tables are: {' '.join(known)}")
    for name in chosen:
        with tempfile.TemporaryDirectory() as scratch:
            importlib.import_module(f"table_{name}").table(Path(scratch))


if __name__ == "__main__":
    main()
