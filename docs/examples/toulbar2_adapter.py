"""Shows toulbar2's answer as a trace: lpmap verify MODEL --exec 'python3 toulbar2_adapter.py {}'.

toulbar2 works in integers, and from a UAI file it may return a forbidden labeling as optimal. So it
gets its own WCSP format, with every cost rounded down, which makes its optimum a lower bound of
ours. lpmap recomputes the labeling's energy. Further arguments go to toulbar2.
"""

import itertools
import math
import re
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

TOP = 2**50  # the cost of a forbidden entry; every finite labeling stays under it

Factor = tuple[list[int], list[float]]


def read_model(path: str) -> tuple[list[int], list[Factor]]:
    words = iter(Path(path).read_text().split()[1:])

    def counted() -> list[str]:
        return [next(words) for _ in range(int(next(words)))]

    labels = [int(word) for word in counted()]
    scopes = [[int(word) for word in counted()] for _ in range(int(next(words)))]
    return labels, [(scope, [float(word) for word in counted()]) for scope in scopes]


def finite_range(table: list[float]) -> tuple[Fraction, Fraction]:
    finite = [cost for cost in table if cost < math.inf] or [0.0]
    return Fraction(min(finite)), Fraction(max(finite))


def as_wcsp(labels: list[int], factors: list[Factor], unit: Fraction) -> str:
    """Each table less its least cost, in whole units."""
    lines = [f"model {len(labels)} {max(labels, default=1)} {len(factors)} {TOP}"]
    lines.append(" ".join(map(str, labels)))
    for scope, table in factors:
        least, _ = finite_range(table)
        lines.append(" ".join(map(str, [len(scope), *scope, 0, len(table)])))
        for entry, cost in zip(
            itertools.product(*(range(labels[i]) for i in scope)), table, strict=True
        ):
            units = TOP if cost == math.inf else (Fraction(cost) - least) // unit
            lines.append(" ".join(map(str, [*entry, units])))
    return "\n".join(lines) + "\n"


def run_toulbar2(wcsp: str, options: list[str]) -> tuple[int, str] | None:
    """The optimum and its labeling, or None if there is no finite one."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model.wcsp").write_text(wcsp)
        command = ["toulbar2", "model.wcsp", "-w=labeling", *options]
        log = subprocess.check_output(command, cwd=folder, text=True)
        if optimum := re.search(r"^Optimum: (\d+)", log, re.MULTILINE):
            return int(optimum[1]), Path(folder, "labeling").read_text().strip()
    if "No solution" not in log:
        sys.exit(f"toulbar2 gave no answer:\n{log}")
    return None


def main() -> None:
    labels, factors = read_model(sys.argv[1])
    ranges = [finite_range(table) for _, table in factors]
    unit = Fraction(sum(most - least for least, most in ranges) or 1) / (TOP // 2)
    print("lpmap-trace 1\nname toulbar2\nrelaxation tighter", flush=True)
    if answer := run_toulbar2(as_wcsp(labels, factors, unit), sys.argv[2:]):
        print("bound", float(answer[0] * unit + sum(least for least, _ in ranges)))
        print("labeling", answer[1])
    else:
        print("bound inf")
    print("step")


if __name__ == "__main__":
    main()
