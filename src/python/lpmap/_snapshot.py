"""A finished C model, which never changes, and views of its memory that keep it alive."""

import math
from functools import cached_property
from typing import TypeAlias

import numpy as np

from ._arguments import Floats
from ._library import CData, ffi, lib, make, text

Factor: TypeAlias = tuple[tuple[int, ...], Floats]

DOUBLE = ffi.sizeof("double")


class _Memory:
    """NumPy keeps this as an array's base. It is no buffer, so no view can be made writable."""

    def __init__(
        self, owner: CData, start: CData, shape: tuple[int, ...], steps: list[int]
    ) -> None:
        self._owner = owner
        self.__array_interface__ = {
            "version": 3,
            "typestr": np.dtype(np.float64).str,
            "data": (int(ffi.cast("uintptr_t", start)), True),
            "shape": shape,
            "strides": tuple(DOUBLE * step for step in steps),
        }


class Snapshot:
    def __init__(self, model: CData) -> None:
        """Takes the model over."""
        self.model = ffi.gc(model, lib.lpmap_model_free)
        self.variable_count: int = lib.lpmap_variable_count(model)
        self.own_count: int = lib.lpmap_own_variable_count(model)  # the rest are automata's states

    @cached_property
    def labels(self) -> tuple[int, ...]:
        return tuple(lib.lpmap_label_count(self.model, i) for i in range(self.variable_count))

    @cached_property
    def unary(self) -> tuple[Floats, ...]:
        if not self.labels:
            return ()
        start = lib.lpmap_unary_costs(self.model, 0)
        costs = np.asarray(_Memory(self.model, start, (sum(self.labels),), [1]))
        ends = np.cumsum(self.labels).tolist()
        return tuple(costs[end - count : end] for end, count in zip(ends, self.labels, strict=True))

    def scope(self, factor: int) -> tuple[int, ...]:
        arity = lib.lpmap_factor_arity(self.model, factor)
        return tuple(ffi.unpack(lib.lpmap_factor_scope(self.model, factor), arity))

    def _table(self, rows: CData, row_stride: int, scope: tuple[int, ...]) -> Floats:
        shape = tuple(self.labels[i] for i in scope)
        steps = [row_stride * math.prod(shape[k + 1 : -1]) for k in range(len(shape) - 1)]
        return np.asarray(_Memory(self.model, rows, shape, [*steps, 1]))

    @cached_property
    def factors(self) -> tuple[Factor, ...]:
        factors: list[Factor] = [((i,), costs) for i, costs in enumerate(self.unary)]
        tables: dict[CData, Floats] = {}
        row_stride = ffi.new("ptrdiff_t *")
        for factor in range(lib.lpmap_factor_count(self.model)):
            scope, rows = self.scope(factor), lib.lpmap_factor_rows(self.model, factor, row_stride)
            if rows not in tables:
                tables[rows] = self._table(rows, row_stride[0], scope)
            factors.append((scope, tables[rows]))
        if constant := lib.lpmap_constant(self.model):
            factors.append(((), np.broadcast_to(constant, ())))
        return tuple(factors)

    @cached_property
    def names(self) -> tuple[str | None, ...]:
        names = (lib.lpmap_variable_name(self.model, i) for i in range(self.own_count))
        return tuple(text(name) or None for name in names)

    def label_names(self, variable: int) -> tuple[str | None, ...]:
        names = (
            lib.lpmap_label_name(self.model, variable, a) for a in range(self.labels[variable])
        )
        return tuple(text(name) or None for name in names)


class Builder:
    """A C builder, until it is finished."""

    def __init__(self, model: CData | None = None) -> None:
        """Empty, or a copy of a C model."""
        if model is None:
            builder = make("lpmap_builder", lib.lpmap_builder_new)
        else:
            builder = make("lpmap_builder", lib.lpmap_builder_from_model, model)
        self.builder = ffi.gc(builder, lib.lpmap_builder_free)

    def finish(self) -> Snapshot:
        builder, self.builder = self.builder, None
        ffi.gc(builder, None)  # finishing frees it
        return Snapshot(make("lpmap_model", lib.lpmap_builder_finish, builder))
