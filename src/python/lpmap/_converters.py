"""Models from other libraries' objects. Neither library is imported."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Floats, as_floats, as_number
from ._library import Error
from ._model import Model


def _attribute(data: Mapping[str, Any], key: str, owner: str) -> Any:
    if key not in data:
        raise Error(f"{owner} has no attribute {key!r}")
    return data[key]


def _oriented(table: Floats, rows: int, edge: str) -> Floats:
    """An undirected graph forgets which end of an edge was named first."""
    if table.ndim == 2 and len(table) == len(table.T) and not np.array_equal(table, table.T, True):
        raise Error(
            f"the table of {edge} is not symmetric, and the graph does not say whose its rows "
            "are; use a DiGraph, or a function of the two nodes"
        )
    return table if table.shape[:1] == (rows,) else table.T


def from_networkx(
    graph: Any,
    unary: str | ArrayLike | Callable[[Any], ArrayLike] = "unary",
    pairwise: str | ArrayLike | Callable[[Any, Any], ArrayLike] = "pairwise",
    *,
    weight: str | None = None,
) -> Model:
    """A pairwise model with a variable for each node, in the graph's order and with its name.

    `unary` and `pairwise` are each an attribute's name, one array for all, or a function of the
    node or of the edge's two nodes. A table's rows belong to the edge's source. `weight` names an
    attribute by which each edge's table is multiplied.
    """
    if not hasattr(graph, "is_directed"):
        raise Error(f"a networkx graph is needed, not {graph!r}")
    vectors = []
    for node, data in graph.nodes(data=True):
        given = _attribute(data, unary, f"node {node!r}") if isinstance(unary, str) else unary
        vectors.append(
            as_floats(given(node) if callable(given) else given, f"the vector of {node!r}")
        )
    index = {node: k for k, node in enumerate(graph.nodes)}
    model = Model([vector.size for vector in vectors], enumerate(vectors))
    scopes, tables = [], []
    for first, second, data in graph.edges(data=True):
        edge = f"edge {first!r}-{second!r}"
        source = _attribute(data, pairwise, edge) if isinstance(pairwise, str) else pairwise
        table = as_floats(
            source(first, second) if callable(source) else source, f"the table of {edge}"
        )
        if not (graph.is_directed() or callable(source)):
            table = _oriented(table, vectors[index[first]].size, edge)
        if weight is not None:
            factor = as_number(_attribute(data, weight, edge), f"the weight of {edge}")
            table = np.multiply(table, factor, out=table.copy(), where=np.isfinite(table))
        scopes.append((index[first], index[second]))
        tables.append(table)
    model.add_many(scopes, tables)
    for node, k in index.items():
        model.rename(k, str(node))
    return model


def _factors_of(network: Any) -> list[Any]:
    if hasattr(network, "get_cpds"):
        missing = set(network.nodes) - {table.variable for table in network.get_cpds()}
        if missing:
            raise Error(f"the network has no CPD for {missing.pop()!r}")
        factors = list(network.get_cpds())
    elif hasattr(network, "get_factors"):
        factors = list(network.get_factors())
    else:
        raise Error(
            f"a Bayesian network, Markov network or factor graph is needed, not {network!r}"
        )
    if not all(hasattr(factor, "cardinality") for factor in factors):
        raise Error("only discrete factors and tabular CPDs can be converted")
    return factors


def _aligned_costs(factor: Any, states: dict[Hashable, list[Any]]) -> Floats:
    """Two factors may list one variable's states in different orders."""
    values = as_floats(factor.values, f"the factor over {factor.variables}")
    if np.any(values < 0):
        raise Error(f"the factor over {factor.variables} has a negative value")
    for axis, variable in enumerate(factor.variables):
        own = list(factor.state_names[variable])
        if set(own) != set(states[variable]):
            raise Error(f"{variable!r} has the states {own} here, and {states[variable]} elsewhere")
        values = values.take([own.index(state) for state in states[variable]], axis)
    with np.errstate(divide="ignore"):
        costs: Floats = 0.0 - np.log(values)
    return costs


def from_pgmpy(network: Any, evidence: Mapping[Any, Any] | None = None) -> Model:
    """A discrete Bayesian network, Markov network or factor graph, with costs of −ln(value).

    Variables keep the network's order, and they and their states keep their names, so
    `Model.decode` reads a labeling. `evidence` maps variables to states, as in pgmpy.
    """
    factors = _factors_of(network)
    states: dict[Hashable, list[Any]] = {}
    for factor in factors:
        for variable in factor.variables:
            states.setdefault(variable, list(factor.state_names[variable]))
    nodes = [node for node in network.nodes if node in states]
    index = {variable: k for k, variable in enumerate(dict.fromkeys([*nodes, *states]))}
    model = Model(
        [len(states[variable]) for variable in index],
        [
            ([index[it] for it in factor.variables], _aligned_costs(factor, states))
            for factor in factors
        ],
    )
    for variable, k in index.items():
        model.rename(k, str(variable), map(str, states[variable]))
    for variable, state in (evidence or {}).items():
        if state not in states.get(variable, []):
            raise Error(f"the network has no variable {variable!r} with the state {state!r}")
    model.observe({index[key]: states[key].index(state) for key, state in (evidence or {}).items()})
    return model
