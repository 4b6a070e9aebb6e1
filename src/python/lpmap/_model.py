"""The model, as users build it and look at it."""

import itertools
import math
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _rules
from ._arguments import (
    Floats,
    Indices,
    PathName,
    as_choice,
    as_count,
    as_floats,
    as_indices,
    as_number,
    as_scope,
    c_array,
    c_text,
)  # fmt: skip
from ._batches import Batch, add_batches, many_tables, one_table
from ._library import CData, Error, call, ffi, lib, make, text
from ._snapshot import Builder, Factor, Snapshot

MOST_ENTRIES_SHOWN = 2000


def _literal(costs: Floats) -> str:
    return repr(costs.tolist()).replace("inf", 'float("inf")')


class Model:
    """A sum of cost tables over discrete variables, to be minimised. `inf` forbids an entry.

    Variables and labels count from 0. Tables over the same variables are summed.
    """

    __module__ = "lpmap"
    _state: Builder | Snapshot

    def __init__(
        self, labels: ArrayLike, factors: Iterable[tuple[ArrayLike, ArrayLike]] = ()
    ) -> None:
        """Takes each variable's number of labels, and any pairs of a scope and a table."""
        counts = as_indices(labels, "labels")
        if counts.ndim != 1:
            raise Error(f"labels must be a list with a count for each variable, not {labels!r}")
        self._lock = threading.RLock()
        self._state, self._own_labels = Builder(), counts.tolist()
        for count, alike in itertools.groupby(counts.tolist()):
            call(lib.lpmap_builder_add_variables, self._state.builder, len(list(alike)), count)
        try:
            pairs = [(scope, table) for scope, table in factors]
        except (TypeError, ValueError):
            raise Error("factors must be pairs of a scope and a table") from None
        self._add([one_table(*pair) for pair in pairs])

    @classmethod
    def _of(cls, snapshot: Snapshot) -> "Model":
        model = cls.__new__(cls)
        model._lock, model._state = threading.RLock(), snapshot
        return model

    @classmethod
    def grid(cls, unary: ArrayLike, pairwise: ArrayLike) -> "Model":
        """A grid with four neighbours, from H×W×K unary costs and one K×K table for every edge.

        Variables are numbered row by row. The table's rows belong to the left or upper variable.
        """
        nodes, edge = as_floats(unary, "unary"), as_floats(pairwise, "pairwise")
        if nodes.ndim != 3 or edge.shape != nodes.shape[2:] * 2:
            raise Error(
                f"a grid needs the shapes H×W×K and K×K, not {nodes.shape} and {edge.shape}"
            )
        arrays = (c_array(nodes), c_array(edge))
        return cls._of(Snapshot(make("lpmap_model", lib.lpmap_make_grid, *nodes.shape, *arrays)))

    def _snapshot(self) -> Snapshot:
        with self._lock:
            if isinstance(self._state, Builder):
                self._state = self._state.finish()
            return self._state

    @contextmanager
    def _editing(self) -> Iterator[CData]:
        """Views and running calls keep the snapshot that they have."""
        with self._lock:
            if isinstance(self._state, Snapshot):
                self._upper_bound, self._own_labels = self.upper_bound, self.labels
                self._state = Builder(self._state.model)
            yield self._state.builder

    # Of the model that the builder started from.
    _upper_bound = math.inf
    _own_labels: list[int]

    # ---- Building

    def _add(self, batches: list[Batch]) -> None:
        with self._editing() as builder:
            add_batches(builder, batches)
            lib.lpmap_builder_set_upper_bound(builder, self._upper_bound)

    def add(self, scope: ArrayLike, table: ArrayLike) -> None:
        """Adds a table with one axis for each variable of the scope, in the scope's order.

        The scope of a vector may be a plain number, and `add((), c)` adds a constant.
        """
        self._add([one_table(scope, table)])

    def add_many(
        self, scopes: ArrayLike | Iterable[Any], tables: ArrayLike | Iterable[Any]
    ) -> None:
        """Adds a table for each scope, or one table for all. If one is wrong, none is added."""
        self._add(many_tables(scopes, tables))

    def _add_rule(self, scope: ArrayLike, rule_for: Callable[[list[int]], _rules.Rule]) -> None:
        with self._editing() as builder:
            counts = self._own_labels
            variables = as_scope(scope, len(counts))
            rule, listed = rule_for([counts[i] for i in variables]), ffi.new("size_t[]", variables)
            rule(builder, (len(variables), listed))

    def add_clause(self, scope: ArrayLike, labels: ArrayLike, cost: float = math.inf) -> None:
        """Costs `cost` unless some variable has its label in `labels`. The scope may be long."""
        self._add_rule(scope, lambda counts: _rules.clause(len(counts), labels, cost))

    def add_sum(
        self,
        scope: ArrayLike,
        weights: ArrayLike | Iterable[Any],
        least: int | None = None,
        most: int | None = None,
        *,
        cost: float = math.inf,
        penalty: str = "flat",
    ) -> None:
        """Holds a sum to its limits. Each variable has a row of whole weights, one for each label,
        or one weight that its label multiplies.

        Missing a limit by d costs `cost` times 1 ("flat"), d ("linear"), d² ("quadratic") or
        d(d+1)/2 ("pairs").
        """
        self._add_rule(
            scope, lambda counts: _rules.total(counts, weights, (least, most), penalty, cost)
        )

    def add_all_different(
        self, scope: ArrayLike, *, cost: float = math.inf, penalty: str = "flat"
    ) -> None:
        """Each label that d + 1 variables share has the penalty of `add_sum` for d."""
        self._add_rule(scope, lambda _: _rules.all_different(penalty, cost))

    def add_automaton(
        self,
        scope: ArrayLike,
        transitions: Iterable[Any],
        start: ArrayLike | Mapping[int, float],
        end: ArrayLike | Mapping[int, float],
    ) -> None:
        """Costs the cheapest path that spells the scope's labels, and forbids those with none.

        A transition is (state, label, next state), and perhaps a cost. `start` and `end` are
        states, or dicts from states to costs.
        """
        self._add_rule(scope, lambda _: _rules.automaton(transitions, start, end))

    def expanded(self) -> "Model":
        """A copy of tables alone, as solvers get it: automata's states are its last variables."""
        builder = Builder(self._snapshot().model)
        lib.lpmap_builder_adopt_added(builder.builder)
        return self._of(builder.finish())

    def rename(
        self, variable: int, name: str | None = None, labels: Iterable[str | None] = ()
    ) -> None:
        """Names a variable and its labels, for reports, files and evidence."""
        index = as_count(variable, "variable", least=0)
        with self._editing() as builder:
            if name is not None:
                call(lib.lpmap_builder_name_variable, builder, index, c_text(name, "a name"))
            for label, word in enumerate(labels):
                if word is not None:
                    call(
                        lib.lpmap_builder_name_label, builder, index, label, c_text(word, "a name")
                    )

    def observe(self, evidence: Mapping[Any, Any]) -> None:
        """Fixes variables to labels, each given by its number or its name."""
        if not isinstance(evidence, Mapping):
            raise Error(f"evidence must be a dict from variables to labels, not {evidence!r}")
        fixed = []
        for key, value in evidence.items():
            variable = _position(key, self.names, "variable", "the model")
            label = _position(value, self.label_names(variable), "label", f"variable {key!r}")
            fixed.append((variable, label))
        with self._editing() as builder:
            for variable, label in fixed:
                call(lib.lpmap_builder_fix, builder, variable, label)

    # ---- Looking at it

    @property
    def labels(self) -> list[int]:
        """Each variable's number of labels."""
        snapshot = self._snapshot()
        return list(snapshot.labels[: snapshot.own_count])

    @property
    def factors(self) -> tuple[Factor, ...]:
        """Pairs of an ascending scope and a read-only view, whose entries sum to the energy.

        First comes each variable's vector, then the larger tables, and last the constant, with
        the scope (), unless it is 0.
        """
        snapshot = self._snapshot()
        if snapshot.own_count < snapshot.variable_count:
            raise Error("some of the model's functions have no table; expanded() has only tables")
        return snapshot.factors

    @property
    def unary(self) -> tuple[Floats, ...]:
        """Each variable's vector, as in `factors`."""
        snapshot = self._snapshot()
        return snapshot.unary[: snapshot.own_count]

    @property
    def constant(self) -> float:
        """What every labeling pays."""
        return float(lib.lpmap_constant(self._snapshot().model))

    @property
    def upper_bound(self) -> float:
        """A .wcsp or .cfn file accepts only energies under this. Otherwise it is `inf`."""
        return float(lib.lpmap_upper_bound(self._snapshot().model))

    @property
    def names(self) -> tuple[str | None, ...]:
        """Each variable's name, or None."""
        return self._snapshot().names

    def label_names(self, variable: int) -> tuple[str | None, ...]:
        """Each label's name, or None."""
        snapshot = self._snapshot()
        return snapshot.label_names(*as_scope([variable], snapshot.own_count))

    def energy(self, labeling: ArrayLike) -> float:
        """The sum of the entries that one label for each variable selects."""
        snapshot = self._snapshot()
        return float(lib.lpmap_energy(snapshot.model, c_array(as_labeling(labeling, snapshot))))

    def objective(self, labeling: ArrayLike) -> float:
        """The energy in the sense of the model's file: a cut or a score, if that maximises."""
        return float(lib.lpmap_objective(self._snapshot().model, self.energy(labeling)))

    def payments(self, labeling: ArrayLike) -> list[tuple[str, float]]:
        """The name of each function that has one, and what the labeling pays to it."""
        snapshot = self._snapshot()
        costs = ffi.new("double[]", lib.lpmap_function_count(snapshot.model))
        lib.lpmap_function_costs(snapshot.model, c_array(as_labeling(labeling, snapshot)), costs)
        return [(text(lib.lpmap_function_name(snapshot.model, k)), c) for k, c in enumerate(costs)]

    def decode(self, labeling: ArrayLike) -> dict[str | int, str | int]:
        """The labeling by names, where there are any."""
        labels = as_labeling(labeling, self._snapshot())[: len(self.names)].tolist()
        return {self.names[i] or i: self.label_names(i)[a] or a for i, a in enumerate(labels)}

    # ---- Keeping it

    def write(
        self,
        path: PathName,
        *,
        values: str = "auto",
        decimals: int | None = None,
        shift: bool = False,
        blur: bool = False,
        underflow: bool = False,
        drop_bound: bool = False,
    ) -> None:
        """Saves it in the format that the suffix names. A .LG file holds every digit.

        The options are those of `lpmap convert`: each allows a loss that is otherwise refused.
        """
        options = ffi.new("lpmap_write_options *")
        options.values = as_choice(values, "lpmap_values", "LPMAP_VALUES_", "values")
        options.round, options.decimals = (
            decimals is not None,
            as_count(decimals, "decimals", 0, 14),
        )
        options.shift, options.blur = bool(shift), bool(blur)
        options.underflow, options.drop_bound = bool(underflow), bool(drop_bound)
        if path is None:
            raise Error("write needs a path")
        model = self._snapshot().model
        call(lib.lpmap_write_model_as, model, c_text(path, "path"), options, ffi.NULL)

    def _shown_factors(self) -> Iterator[Factor]:
        return ((scope, costs) for scope, costs in self.factors if len(scope) != 1 or costs.any())

    def code(self) -> str:
        """Python that rebuilds the costs, digit for digit, as `model`."""
        lines = [f"model = lpmap.Model({self.labels})"]
        for scope, costs in self._shown_factors():
            lines.append(f"model.add({scope[0] if len(scope) == 1 else scope}, {_literal(costs)})")
        return "\n".join(lines)

    def _summary(self) -> str | None:
        """None if it is small enough to be shown as code."""
        about = lib.lpmap_summarize(self._snapshot().model)
        own = self.labels
        is_plain = math.isinf(self.upper_bound) and len(own) == about.variables
        if is_plain and about.entries <= MOST_ENTRIES_SHOWN:
            return None
        counts = " to ".join(map(str, sorted({min(own, default=0), max(own, default=0)})))
        sizes = f"{len(own)} variables with {counts} labels, {about.factors} factors"
        return f"<lpmap.Model: {sizes}>"

    def __str__(self) -> str:
        return self._summary() or self.code()

    def __repr__(self) -> str:
        if summary := self._summary():
            return summary
        pairs = "".join(
            f"\n    ({scope}, {_literal(costs)})," for scope, costs in self._shown_factors()
        )
        return (
            f"lpmap.Model({self.labels}, [{pairs}\n])" if pairs else f"lpmap.Model({self.labels})"
        )

    def __copy__(self) -> "Model":
        return self._of(self._snapshot())

    def __deepcopy__(self, memo: object) -> "Model":
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        names = [(name, self.label_names(i)) for i, name in enumerate(self.names)]
        return Model, (self.labels, self.factors), (names, self.upper_bound)

    def __setstate__(self, state: tuple[list[tuple[str | None, list[str | None]]], float]) -> None:
        names, upper_bound = state
        for variable, (name, labels) in enumerate(names):
            self.rename(variable, name, labels)
        self._upper_bound = as_number(upper_bound, "the upper bound")
        self._add([])


def _position(key: object, names: tuple[str | None, ...], what: str, owner: str) -> int:
    if isinstance(key, str):
        if names.count(key) != 1:
            raise Error(f"{owner} has {names.count(key) or 'no'} {what}s named {key!r}")
        return names.index(key)
    position = as_indices(key, f"a {what} in the evidence")
    if position.ndim > 0 or position >= len(names):
        raise Error(f"{what} {key} is out of range: {owner} has {len(names)}, counted from 0")
    return int(position)


def snapshot_of(model: object) -> Snapshot:
    if not isinstance(model, Model):
        raise Error(f"a Model is needed, such as one from lpmap.read, not {model!r}")
    return model._snapshot()


def as_labeling(labeling: object, snapshot: Snapshot) -> Indices:
    """A copy in one row, with every label in range, and with those of any added variables."""
    own = as_indices(labeling, "the labeling").ravel()
    if own.size != snapshot.own_count:
        raise Error(f"the labeling has {own.size} labels, for {snapshot.own_count} variables")
    labels = np.pad(own, (0, snapshot.variable_count - own.size))
    if math.isnan(lib.lpmap_energy(snapshot.model, c_array(labels))):
        i = int(np.argmax(labels >= snapshot.labels))
        raise Error(f"label {labels[i]} is out of range: variable {i} has {snapshot.labels[i]}")
    call(lib.lpmap_complete_labeling, snapshot.model, c_array(labels))
    return labels
