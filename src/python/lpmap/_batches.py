"""Scopes and tables, as the batches that the C builder takes in one call."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._arguments import Floats, Indices, as_floats, as_indices, c_array
from ._library import CData, Error, call, ffi, lib


@dataclass(frozen=True)
class Batch:
    scopes: Indices  # one in each row
    costs: Floats  # one table for all, or one for each along the first axis


def one_table(scope: object, table: object) -> Batch:
    if isinstance(scope, set | frozenset):
        raise Error("a scope must be a tuple, since its order is that of the table's axes")
    variables, costs = as_indices(scope, "the scope"), as_floats(table, "the table")
    if variables.ndim > 1:
        raise Error("add takes one scope; add_many takes several")
    if costs.ndim != variables.size:
        raise Error(
            f"a table over {variables.size} variables needs as many axes, "
            f"but its shape is {costs.shape}"
        )
    return Batch(variables.reshape(1, variables.size), costs)


def _is_ragged(items: list[Any]) -> bool:
    try:
        return len({np.shape(item) for item in items}) > 1
    except ValueError as cause:
        raise Error(f"a scope or a table is no array: {cause}") from None


def _listed(items: Any) -> Any:
    is_array = hasattr(items, "__array__") and getattr(items, "dtype", None) != np.dtype(object)
    return list(items) if isinstance(items, Iterable) and not is_array else items


def many_tables(scopes: Any, tables: Any) -> list[Batch]:
    scopes, tables = _listed(scopes), _listed(tables)
    if any(isinstance(items, list) and _is_ragged(items) for items in (scopes, tables)):
        if not all(np.iterable(items) for items in (scopes, tables)) or len(scopes) != len(tables):
            raise Error("scopes or tables of different sizes need one table for each scope")
        return [one_table(*pair) for pair in zip(scopes, tables, strict=True)]
    rows = as_indices(scopes, "scopes")
    if rows.ndim not in (1, 2):
        raise Error(f"scopes must have one scope in each row, but its shape is {rows.shape}")
    rows = rows[:, None] if rows.ndim == 1 else rows
    count, arity = rows.shape
    is_stack = isinstance(tables, np.ndarray) and tables.ndim == arity + 1
    if is_stack and len(tables) == count > 0 and tables.strides[0] == 0:  # from np.broadcast_to
        tables = tables[0]
    costs = as_floats(tables, "tables")
    if count > 0 and costs.ndim != arity and (costs.ndim != arity + 1 or len(costs) != count):
        raise Error(
            f"{count} scopes of {arity} variables need one table with {arity} axes, or {count} "
            f"of them, but the shape of tables is {costs.shape}"
        )
    if count == 0 and costs.ndim == arity + 1 and len(costs) > 0:
        raise Error(f"there are {len(costs)} tables, but no scopes")
    return [Batch(rows, costs)] if count > 0 else []


def add_batches(builder: CData, batches: list[Batch]) -> None:
    described = ffi.new("lpmap_batch[]", len(batches))
    kept = []
    for batch, into in zip(batches, described, strict=True):
        into.count, into.arity = batch.scopes.shape
        into.is_shared = batch.costs.ndim == into.arity
        shape = ffi.new("size_t[]", batch.costs.shape[0 if into.is_shared else 1 :])
        # The scopes are copied, so that no other thread can change them once they are checked.
        kept.append((c_array(batch.scopes.copy()), shape, c_array(batch.costs)))
        into.scopes, into.shape, into.costs = kept[-1]
    call(lib.lpmap_builder_add_batches, builder, described, len(batches))
