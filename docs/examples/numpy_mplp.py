"""MPLP on a pairwise model with finite costs, as a function that lpmap can judge."""

import lpmap


def mplp(model: lpmap.Model, run: lpmap.Run) -> None:
    node = [costs.copy() for costs in model.unary]  # each variable's costs under φ
    edges = [(scope, table) for scope, table in model.factors if len(scope) == 2]
    phi = {scope: [0 * node[i] for i in scope] for scope, _ in edges}
    for _ in range(20):
        for (i, j), table in edges:
            rest_i, rest_j = node[i] - phi[i, j][0], node[j] - phi[i, j][1]
            joint = table + rest_i[:, None] + rest_j
            node[i], node[j] = 0.5 * joint.min(axis=1), 0.5 * joint.min(axis=0)
            phi[i, j] = [node[i] - rest_i, node[j] - rest_j]
            run.phi(i, (i, j), phi[i, j][0])
            run.phi(j, (i, j), phi[i, j][1])
            run.step()
        left = [table - phi[scope][0][:, None] - phi[scope][1] for scope, table in edges]
        run.bound(sum(costs.min() for costs in node + left))
        run.labeling([costs.argmin() for costs in node])
        run.iteration()
