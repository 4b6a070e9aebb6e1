import ctypes
import doctest
import importlib.metadata
import itertools
import math
from pathlib import Path

import numpy as np
import pytest
from numpy_mplp import mplp

import lpmap


def test_the_package_has_the_version_of_its_library():
    assert lpmap.__version__ == importlib.metadata.version("lpmap")


def test_the_page_of_docs(root):
    result = doctest.testfile(str(root / "docs/python.md"), module_relative=False, encoding="utf-8")
    assert (result.failed, result.attempted > 10) == (0, True)


def test_the_notebook_catches_its_bug(root, monkeypatch):
    # The kernel may be the system's Python, and not that of this environment.
    monkeypatch.setenv("PYTHONPATH", str(Path(lpmap.__file__).parents[1]))
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    pytest.importorskip("matplotlib")
    notebook = nbformat.read(root / "docs/examples/caught_bug.ipynb", 4)
    nbclient.execute(notebook, timeout=100)
    shown = [cell.outputs[-1].get("data", {}) for cell in notebook.cells if cell.get("outputs")]
    assert "FAILED monotone" in shown[-2]["text/plain"]
    assert shown[-1]["text/html"].startswith("<iframe")


def test_a_comparison_is_a_table_and_has_curves(root, instance):
    pandas, figures = pytest.importorskip("pandas"), pytest.importorskip("matplotlib.figure")

    def crash(model, run):
        ctypes.string_at(0)

    def wrong(model, run):
        raise KeyError("here")

    models = [instance("stall.LG"), root / "instances/chain.LG"]
    result = lpmap.compare(models, "smooth", mplp, crash, wrong, output="out")
    table = pandas.DataFrame(result)
    assert list(table.passed) == [True, True, False, False] * 2
    assert list(table.bound_rank[:2]) == [1, 2]
    assert "KeyError: 'here'" in table.reason[3]
    assert result.passed is False and not result
    assert len(pandas.read_csv("out/runs.csv")) == 8
    curve = result.curves["model 0", "mplp"]
    assert curve.bound[-1] == table.bound[1] and np.all(np.diff(curve.bound) >= 0)
    axes = result.plot(axes=figures.Figure().subplots())
    np.testing.assert_array_equal(axes.lines[2].get_ydata(), curve.bound)


def test_a_page_is_inert_inside_its_frame(instance):
    page = lpmap.explain(instance("triangle.LG"), mplp, title='"><b>')
    assert page._repr_html_().count("<") == 2
    page.save("page.html")
    with open("page.html", encoding="utf-8") as file:
        assert '"name":"mplp"' in file.read()


def test_networkx_gives_a_maximum_cut_and_keeps_directions():
    networkx = pytest.importorskip("networkx")
    cut = lpmap.from_networkx(networkx.petersen_graph(), [0, 0], np.eye(2) - 1)
    assert lpmap.certify(cut).upper == -12
    graph = networkx.DiGraph()
    graph.add_nodes_from("ab", unary=[0, 0])
    graph.add_edge("b", "a", pairwise=[[5, 1], [7, np.inf]], strength=2)
    model = lpmap.from_networkx(graph, weight="strength")
    found = lpmap.solve(model)
    assert (found.energy, model.decode(found.labeling)) == (2, {"a": 1, "b": 0})
    with pytest.raises(lpmap.Error, match="not symmetric"):
        lpmap.from_networkx(graph.to_undirected())


def test_pgmpy_agrees_on_every_probability_and_on_the_map():
    models = pytest.importorskip("pgmpy.models")
    from pgmpy.factors.discrete import DiscreteFactor, TabularCPD
    from pgmpy.inference import VariableElimination

    states = {"rain": ["no", "some", "much"], "tap": ["on", "off"], "wet": [1, 0]}
    network = getattr(models, "DiscreteBayesianNetwork", None) or models.BayesianNetwork
    network = network([("tap", "wet"), ("rain", "wet"), ("rain", "tap")])
    random = np.random.default_rng(3)
    for child, parents in (("rain", []), ("tap", ["rain"]), ("wet", ["tap", "rain"])):
        sizes = [len(states[parent]) for parent in parents]
        values = random.dirichlet(np.ones(len(states[child])), math.prod(sizes)).T
        names = {variable: states[variable] for variable in [child, *parents]}
        network.add_cpds(
            TabularCPD(child, len(values), values, parents or None, sizes or None, names)
        )
    model = lpmap.from_pgmpy(network)
    for labeling in itertools.product(*map(range, model.labels)):
        named = {name: states[name][a] for name, a in zip(model.names, labeling, strict=True)}
        assert math.exp(-model.energy(labeling)) == pytest.approx(
            network.get_state_probability(named)
        )
    theirs = VariableElimination(network).map_query(
        ["rain", "tap"], {"wet": 0}, show_progress=False
    )
    observed = lpmap.from_pgmpy(network, {"wet": 0})
    assert observed.decode(lpmap.certify(observed).labeling) == {**theirs, "wet": "0"}

    field = (getattr(models, "DiscreteMarkovNetwork", None) or models.MarkovNetwork)([("a", "b")])
    field.add_factors(
        DiscreteFactor(["a", "b"], [2, 2], [1, 2, 0, 4], {"a": ["x", "y"], "b": ["u", "v"]}),
        DiscreteFactor(["a"], [2], [1, 10], {"a": ["y", "x"]}),
    )
    energies = [lpmap.from_pgmpy(field).energy(x) for x in itertools.product(range(2), repeat=2)]
    np.testing.assert_allclose(np.exp(np.negative(energies)), [10, 20, 0, 4])
