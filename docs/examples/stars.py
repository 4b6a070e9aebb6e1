"""Subgradient ascent on stars, for a pairwise model with finite costs.

Star i is a tree: variable i, and its edges to later variables.
"""

import sys

from mplp import Vector, plus, read_model

ITERATIONS = 100

unary, edges = read_model(sys.argv[1])
leaves = {i: [j for k, j in edges if k == i] for i in range(len(unary))}
stars_of = {j: [j] + [i for i, k in edges if k == j] for j in leaves}
share = {
    (i, j): [cost / len(stars_of[j]) for cost in unary[j]] for j in leaves for i in stars_of[j]
}


def least(costs: Vector) -> tuple[float, int]:
    return min(costs), costs.index(min(costs))


def minimise(i: int) -> tuple[float, dict[int, int]]:
    below = [
        {j: least(plus(share[i, j], edges[i, j][a])) for j in leaves[i]}
        for a in range(len(unary[i]))
    ]
    value, a = least(plus(share[i, i], [sum(cost for cost, _ in best.values()) for best in below]))
    return value, {i: a} | {j: b for j, (_, b) in below[a].items()}


print("lpmap-trace 2")
print("name stars.py")
print("monotone no")
for (i, j), rows in edges.items():
    print("part", f"star{i}", i, j, "fixed :", *(cost for row in rows for cost in row))
for iteration in range(ITERATIONS):
    for (i, j), costs in share.items():
        print("part", f"star{i}", j, ":", *costs)
    minima = [minimise(i) for i in leaves]
    print("bound", sum(value for value, _ in minima))
    print("labeling", *(minima[i][1][i] for i in leaves))
    print("iteration", flush=True)
    for (i, j), costs in share.items():
        votes = [minima[star][1][j] for star in stars_of[j]]
        for a in range(len(costs)):
            costs[a] += ((minima[i][1][j] == a) - votes.count(a) / len(votes)) / (iteration + 1)
print("end")
