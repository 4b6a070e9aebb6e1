"""Holds lpmap to shared/tools/relaxation.py on random traces with clusters and parts.

random_links.py LPMAP TOOLS COUNT
"""

import importlib
import itertools
import json
import math
import random
import subprocess
import sys
from pathlib import Path

Scope = tuple[int, ...]


def words(items: Scope | list[int] | list[float]) -> str:
    return " ".join(map(repr, items))


class Case:
    """A model, and records that move its costs about at random."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.labels = [self.random.randint(2, 3) for _ in range(self.random.randint(3, 6))]
        nodes = range(len(self.labels))
        self.factors: list[Scope] = [
            pair for pair in itertools.combinations(nodes, 2) if self.random.random() < 0.7
        ]
        if self.random.random() < 0.3:
            self.factors.append(self.subset(tuple(nodes), 3))
        self.terms = [(i,) for i in nodes] + self.factors

    def subset(self, scope: Scope, size: int) -> Scope:
        return tuple(sorted(self.random.sample(scope, min(size, len(scope)))))

    def table(self, scope: Scope) -> list[float]:
        return [self.random.uniform(-1, 1) for _ in range(math.prod(self.labels[i] for i in scope))]

    def model(self) -> str:
        lines = ["MARKOV", str(len(self.labels)), words(self.labels), str(len(self.terms))]
        lines += [f"{len(scope)} {words(scope)}" for scope in self.terms]
        lines += [f"{len(table)} {words(table)}" for table in map(self.table, self.terms)]
        return "\n".join(lines) + "\n"

    def link(self) -> tuple[str, Scope]:
        kind = self.random.random()
        if kind < 0.4:
            term = self.random.choice(self.terms)
            return f"part p{self.random.randrange(3)} {words(term)}", term
        holder = self.subset(tuple(range(len(self.labels))), self.random.randint(2, 4))
        if kind < 0.6 and self.factors:
            holder = self.random.choice(self.factors)
        term = self.subset(holder, self.random.randint(1, len(holder) - 1))
        return f"phi {words(term)} in {words(holder)}", term

    def steps(self) -> list[list[str]]:
        links = dict(self.link() for _ in range(self.random.randint(1, 30)))
        if self.random.random() < 0.5:
            links |= {f"phi {i} in {words(f)}": (i,) for f in self.factors for i in f}
        fixed = {head for head in links if "part" in head and self.random.random() < 0.3}
        free = sorted(set(links) - fixed)
        heads = [list(links)] + [self.random.sample(free, len(free) // 3) for _ in range(3)]
        return [
            [f"{h}{' fixed' * (h in fixed)} : {words(self.table(links[h]))}" for h in step]
            for step in heads
        ]


def disagreement(program: str, seed: int) -> str | None:
    case = Case(seed)
    Path("random.uai").write_text(case.model())
    model = importlib.import_module("oracle").read("random.uai", "cost")
    state = importlib.import_module("relaxation").State(model)
    trace = ["lpmap-trace 2", "monotone no"]
    for step in case.steps():
        for record in step:
            state.read(record)
        trace += [*step, f"bound {float(state.bound())!r}", "step"]
    command = [program, "verify", "random.uai", "--values", "cost", "--trace", "-", "--json"]
    done = subprocess.run(
        command, input="\n".join([*trace, "end\n"]), text=True, capture_output=True
    )
    if done.returncode != 0:
        return done.stderr + done.stdout
    verdict = json.loads(done.stdout)["solvers"][0]
    found = verdict["bound"], verdict["relaxation"]["optimum"]
    wanted = state.bound(), state.optimum()
    agree = all(abs(a - b) < 1e-7 for a, b in zip(found, wanted, strict=True))
    return None if agree else f"D and the optimum are {found}, not {wanted}"


def main() -> int:
    program, tools, count = sys.argv[1:]
    sys.path.insert(0, tools)
    faults = [(seed, fault) for seed in range(int(count)) if (fault := disagreement(program, seed))]
    for seed, fault in faults[:5]:
        print(f"trace {seed}: {fault}")
    print(f"{int(count) - len(faults)} agree")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
