"""Min-sum diffusion with a cluster on each triangle, for a pairwise model with finite costs."""

import itertools
import sys

from mplp import read_model

ITERATIONS = 20

unary, edges = read_model(sys.argv[1])
Table = dict[tuple[int, ...], float]  # by labels, the last variable fastest
costs: dict[tuple[int, ...], Table] = {
    (i,): {(a,): cost for a, cost in enumerate(vector)} for i, vector in enumerate(unary)
}
for edge, rows in edges.items():
    costs[edge] = {(a, b): cost for a, row in enumerate(rows) for b, cost in enumerate(row)}
for triplet in itertools.combinations(range(len(unary)), 3):
    if all(pair in edges for pair in itertools.combinations(triplet, 2)):
        labelings = itertools.product(*(range(len(unary[i])) for i in triplet))
        costs[triplet] = dict.fromkeys(labelings, 0.0)
# A link joins each term to the terms that lack one of its variables.
links = [(s, s[:k] + s[k + 1 :], k) for s in costs if len(s) > 1 for k in range(len(s))]
phi = {(holder, term): dict.fromkeys(costs[term], 0.0) for holder, term, _ in links}

print("lpmap-trace 2")
print("name triplets.py")
for _ in range(ITERATIONS):
    for holder, term, k in links:
        message: Table = {}
        for x, cost in costs[holder].items():
            message[x[:k] + x[k + 1 :]] = min(cost, message.get(x[:k] + x[k + 1 :], cost))
        amount = {y: (message[y] - costs[term][y]) / 2 for y in costs[term]}
        for x in costs[holder]:
            costs[holder][x] -= amount[x[:k] + x[k + 1 :]]
        for y in costs[term]:
            costs[term][y] += amount[y]
            phi[holder, term][y] += amount[y]
        print("phi", *term, "in", *holder, ":", *phi[holder, term].values())
        print("step")
    print("bound", sum(min(table.values()) for table in costs.values()))
    print("iteration", flush=True)
print("end")
