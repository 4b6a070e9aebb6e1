"""MPLP on a pairwise model with finite costs: lpmap verify MODEL --exec 'python3 mplp.py {}'."""

import math
import sys

ITERATIONS = 20

Vector = list[float]
Edges = dict[tuple[int, int], list[Vector]]


def read_model(path: str) -> tuple[list[Vector], Edges]:
    """lpmap writes one unary table per variable, in order, and then the others."""
    with open(path) as file:
        words = iter(file.read().split()[1:])

    def counted() -> list[str]:
        return [next(words) for _ in range(int(next(words)))]

    labels = [int(word) for word in counted()]
    scopes = [[int(word) for word in counted()] for _ in range(int(next(words)))]
    tables = [[float(word) for word in counted()] for _ in scopes]
    if any(len(s) > 2 for s in scopes) or any(math.inf in t for t in tables):
        sys.exit("mplp.py takes only pairwise models with finite costs")
    edges = {
        (i, j): [table[k : k + labels[j]] for k in range(0, len(table), labels[j])]
        for (i, j), table in zip(scopes[len(labels) :], tables[len(labels) :], strict=True)
    }
    return tables[: len(labels)], edges


def plus(u: Vector, v: Vector, weight: float = 1) -> Vector:
    return [a + weight * b for a, b in zip(u, v, strict=True)]


def add_outer(table: list[Vector], u: Vector, v: Vector, weight: float) -> list[Vector]:
    """table(a, b) + weight * (u(a) + v(b))."""
    return [
        [cost + weight * (u[a] + v[b]) for b, cost in enumerate(row)] for a, row in enumerate(table)
    ]


def solve(unary: list[Vector], edges: Edges) -> None:
    phi = {(i, j): [0.0] * len(unary[i]) for e in edges for i, j in (e, e[::-1])}
    neighbours = [[j for k, j in phi if k == i] for i in range(len(unary))]

    def node(i: int, without: int = -1) -> Vector:
        """The variable's costs under phi, leaving out one neighbour's."""
        costs = unary[i]
        for j in neighbours[i]:
            if j != without:
                costs = plus(costs, phi[i, j])
        return costs

    def update(i: int, j: int) -> None:
        """Empties both variables into the edge, and gives each half of its message."""
        rest_i, rest_j = node(i, without=j), node(j, without=i)
        joint = add_outer(edges[i, j], rest_i, rest_j, 1)
        phi[i, j] = plus([0.5 * min(row) for row in joint], rest_i, -1)
        phi[j, i] = plus([0.5 * min(column) for column in zip(*joint, strict=True)], rest_j, -1)
        print("phi", i, j, ":", *phi[i, j])
        print("phi", j, i, ":", *phi[j, i])
        print("step")

    def report() -> None:
        nodes = [node(i) for i in range(len(unary))]
        bound = sum(min(costs) for costs in nodes)
        x = [costs.index(min(costs)) for costs in nodes]
        energy = sum(costs[label] for costs, label in zip(unary, x, strict=True))
        for (i, j), table in edges.items():
            rows = add_outer(table, phi[i, j], phi[j, i], -1)
            bound += min(min(row) for row in rows)
            energy += table[x[i]][x[j]]
        print("bound", bound)
        print("labeling", *x)
        print("energy", energy)
        print("step", flush=True)

    print("lpmap-trace 1")
    print("name mplp.py")
    for _ in range(ITERATIONS):
        for i, j in edges:
            update(i, j)
        report()


if __name__ == "__main__":
    solve(*read_model(sys.argv[1]))
