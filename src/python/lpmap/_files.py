"""Models from files, and seeded ones."""

import warnings
from collections.abc import Mapping
from typing import Any

from ._arguments import PathName, as_choice, as_count, as_indices, as_number, c_text
from ._library import CData, Error, call, ffi, lib, make, text
from ._model import Model
from ._snapshot import Snapshot
from ._waiting import Watch, wait_for


def read_options(values: str, format: str, dialect: str = "auto") -> CData:
    options = ffi.new("lpmap_read_options *")
    options.values = as_choice(values, "lpmap_values", "LPMAP_VALUES_", "values")
    options.format = as_choice(format, "lpmap_format", "LPMAP_FORMAT_", "format")
    options.dialect = as_choice(dialect, "lpmap_dialect", "LPMAP_DIALECT_", "dialect")
    return options


def read(
    path: PathName,
    evidence: Mapping[Any, Any] | PathName | None = None,
    *,
    values: str = "auto",
    format: str = "auto",
    dialect: str = "auto",
) -> Model:
    """Reads a model in any of lpmap's formats, compressed or not.

    `evidence` is a file, or a dict as for `Model.observe`. `values` says what a UAI file holds:
    "prob", "log" or "cost". Both it and `format` go by the suffix unless they are given.
    `dialect` is "agrum" or "pgmpy" for a UAI file from those writers, or "uai" for the standard.
    """
    if path is None:
        raise Error("read needs a path")
    options, notes = read_options(values, format, dialect), ffi.new("lpmap_read_notes *")
    files = (
        c_text(path, "path"),
        c_text(None if isinstance(evidence, Mapping) else evidence, "evidence"),
    )

    def work(_: Watch) -> Snapshot:
        options.evidence, place = files[1], ffi.new("lpmap_model **")
        call(lib.lpmap_read_model, files[0], options, place, notes)
        return Snapshot(place[0])

    model = Model._of(wait_for(work, False))
    if warning := text(notes.warning):
        warnings.warn(warning, stacklevel=2)
    if evidence is None and (beside := text(notes.evidence_beside)):
        warnings.warn(
            f"{beside} lies beside the model; pass it as evidence to use it", stacklevel=2
        )
    if isinstance(evidence, Mapping):
        model.observe(evidence)
    return model


def generate(
    graph: str = "grid",
    costs: str = "dense",
    *,
    size: int | tuple[int, int] | None = None,
    labels: int | None = None,
    seed: int = 1,
    coupling: float = 1,
    truncation: float = 2,
    density: float = 0.3,
) -> Model:
    """The seeded model of `lpmap generate`. `size` counts the nodes, or a grid's two sides."""
    recipe = ffi.new("lpmap_recipe *", lib.lpmap_recipe_defaults())
    recipe.graph = as_choice(graph, "lpmap_graph_family", "LPMAP_GRAPH_", "graph")
    recipe.costs = as_choice(costs, "lpmap_cost_family", "LPMAP_COSTS_", "costs")
    if size is not None:
        sides = as_indices(size, "size").ravel().tolist()
        if not 1 <= len(sides) <= 1 + (recipe.graph == lib.LPMAP_GRAPH_GRID):
            raise Error(f"size must be a number, or for a grid two, not {size!r}")
        recipe.nodes, recipe.rows, recipe.columns = sides[0], sides[0], sides[-1]
    recipe.labels, recipe.seed = as_count(labels, "labels"), as_count(seed, "seed", 0, 2**63)
    recipe.coupling = as_number(coupling, "coupling")
    recipe.truncation = as_number(truncation, "truncation")
    recipe.density = as_number(density, "density")
    return Model._of(Snapshot(make("lpmap_model", lib.lpmap_generate, recipe)))
