"""Functions without tables. Each checks its arguments, and returns the call that adds it."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from ._arguments import as_array, as_choice, as_count, as_indices, as_number, c_array
from ._library import CData, Error, call, ffi, lib

Rule: TypeAlias = Callable[[CData, CData], None]  # of a builder and a scope
MOST_SUM = 2**60
MOST_STATES = 2**16


def _penalty(word: str) -> int:
    return as_choice(word, "lpmap_penalty", "LPMAP_PENALTY_", "penalty")


def clause(length: int, labels: object, cost: object) -> Rule:
    wanted, price = as_indices(labels, "labels"), as_number(cost, "cost")
    if wanted.shape != (length,):
        raise Error(f"the clause needs {length} labels, not an array of the shape {wanted.shape}")
    return lambda builder, scope: call(
        lib.lpmap_builder_add_clause, builder, scope, c_array(wanted), price
    )


def _weights(counts: list[int], weights: Any) -> list[int]:
    if not isinstance(weights, Iterable) or len(rows := list(weights)) != len(counts):
        raise Error(f"weights needs a number, or a row, for each of the {len(counts)} variables")
    flat: list[int] = []
    for count, given in zip(counts, rows, strict=True):
        row = as_array(given, "weights")
        if row.dtype.kind == "f" or row.shape not in ((), (count,)):
            raise Error(f"a weight is a whole number, or one for each of {count} labels: {given!r}")
        flat += [int(row) * a for a in range(count)] if row.ndim == 0 else row.tolist()
    if sum(abs(weight) for weight in flat) > MOST_SUM:
        raise Error("the weights add up to over 2^60")
    return flat


def total(
    counts: list[int], weights: object, limits: tuple[Any, Any], penalty: str, cost: object
) -> Rule:
    rule, flat = ffi.new("lpmap_sum_rule *"), ffi.new("int64_t[]", _weights(counts, weights))
    rule.least, rule.most = (
        unlimited if limit is None else as_count(limit, "a limit", -MOST_SUM, MOST_SUM)
        for limit, unlimited in zip(limits, (-MOST_SUM, MOST_SUM), strict=True)
    )
    rule.penalty, rule.cost = _penalty(penalty), as_number(cost, "cost")

    def add(builder: CData, scope: CData) -> None:
        rule.weights = flat
        call(lib.lpmap_builder_add_sum, builder, scope, rule)

    return add


def all_different(penalty: str, cost: object) -> Rule:
    terms = (_penalty(penalty), as_number(cost, "cost"))
    return lambda builder, scope: call(lib.lpmap_builder_add_all_different, builder, scope, *terms)


def _state(number: object) -> int:
    return as_count(number, "a state", 0, MOST_STATES - 1)


def _state_costs(states: Any) -> dict[int, float]:
    if isinstance(states, Mapping):
        return {_state(state): as_number(cost, "a cost") for state, cost in states.items()}
    return {_state(state): 0.0 for state in as_indices(states, "states").ravel().tolist()}


def _transition(way: Any) -> tuple[int, int, int, float]:
    if not isinstance(way, Iterable) or len(parts := list(way)) not in (3, 4):
        raise Error(f"a transition is (state, label, next state), and perhaps a cost, not {way!r}")
    source, label, target, cost = [*parts, 0][:4]
    return _state(source), as_count(label, "a label", 0), _state(target), as_number(cost, "a cost")


def automaton(transitions: object, start: object, end: object) -> Rule:
    if not isinstance(transitions, Iterable):
        raise Error(f"transitions must be a list, not {transitions!r}")
    ways, ends = [_transition(way) for way in transitions], (_state_costs(start), _state_costs(end))
    count = 1 + max([0, *ends[0], *ends[1], *(max(way[0], way[2]) for way in ways)])
    first, last = (
        c_array(np.array([costs.get(state, math.inf) for state in range(count)])) for costs in ends
    )
    listed = ffi.new("lpmap_transition[]", ways)

    def add(builder: CData, scope: CData) -> None:
        machine = ffi.new("lpmap_automaton *", (count, first, last, listed, len(ways)))
        call(lib.lpmap_builder_add_automaton, builder, scope, machine)

    return add
