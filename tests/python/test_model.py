import copy
import csv
import gc
import pickle
from fractions import Fraction

import numpy as np
import pytest

import lpmap

DTYPES = [
    np.float64,
    np.float32,
    np.float16,
    np.longdouble,
    np.int8,
    np.uint16,
    np.int64,
    ">f8",
    bool,
]


def awkward_table(random, shape):
    """A view with permuted axes and odd or negative strides."""
    order = random.permutation(len(shape))
    wide = random.integers(0, 9, [3 * shape[k] for k in order]) * random.choice([1, 0.37])
    wide = np.array(wide).astype(DTYPES[random.integers(len(DTYPES))])
    if wide.dtype.kind == "f" and shape:
        wide[random.random(wide.shape) < 0.1] = np.inf
    steps = tuple(slice(None, None, random.choice([3, -3])) for _ in shape)
    return wide[(..., *steps)].transpose(np.argsort(order))


def spread(labels, scope, table):
    """The table's entry under every labeling."""
    return np.asarray(table, float)[tuple(np.indices(labels)[i] for i in scope)]


def test_certify_agrees_with_brute_force_on_awkward_arrays():
    random = np.random.default_rng(1)
    statuses = set()
    for _ in range(1000):
        labels = random.integers(1, 4, random.integers(1, 7))
        scopes = [random.permutation(len(labels))[: random.integers(4)] for _ in range(7)]
        tables = [awkward_table(random, tuple(labels[scope])) for scope in scopes]
        model = lpmap.Model(labels, zip(scopes[:2], tables[:2], strict=True))
        model.add(scopes[2].astype(np.uint8), tables[2])
        assert model.labels == labels.tolist()  # which finishes it, so the rest goes into a copy
        model.add_many(scopes[3:], tables[3:])
        pairs = zip(scopes, tables, strict=True)
        energies = sum((spread(labels, *pair) for pair in pairs), np.zeros(labels))
        np.testing.assert_allclose(sum(spread(labels, *pair) for pair in model.factors), energies)
        proof = lpmap.certify(model)
        statuses.add(proof.status)
        assert proof.lower == pytest.approx(energies.min()) == proof.upper
        assert proof.status == ("optimal" if np.isfinite(energies.min()) else "infeasible")
        if proof.status == "optimal":
            assert energies[tuple(proof.labeling)] == pytest.approx(energies.min())
    assert statuses == {"optimal", "infeasible"}


@pytest.mark.parametrize("pairwise", [np.arange(9).reshape(3, 3), np.tri(3), 1 - np.eye(3)])
def test_a_grid_has_the_energy_of_its_picture(pairwise):
    random = np.random.default_rng(2)
    unary, x = np.asfortranarray(random.random((4, 5, 3))), random.integers(0, 3, (4, 5))
    model = lpmap.Model.grid(unary, pairwise)
    edges = pairwise[x[:, :-1], x[:, 1:]].sum() + pairwise[x[:-1], x[1:]].sum()
    assert model.energy(x) == pytest.approx(
        np.take_along_axis(unary, x[..., None], 2).sum() + edges
    )
    assert len(model.factors) == 20 + 31
    assert all(np.array_equal(table, pairwise) for _, table in model.factors[20:])


def test_add_many_takes_one_table_for_all_and_adds_nothing_if_one_is_wrong():
    model = lpmap.Model([2, 2, 2])
    model.add_many([(0, 1), (2, 1)], [[0, 1], [2, 3]])
    model.add_many(range(3), np.broadcast_to([0, 10], (3, 2)))
    with pytest.raises(lpmap.Error, match="table 1: variable 3 is out of range"):
        model.add_many([(0, 2), (0, 3)], np.ones((2, 2, 2)))
    assert model.energy([0, 1, 1]) == 1 + 3 + 20


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda m: m.add((0, 1), np.zeros((3, 2))), "variable 0 has 2 labels"),
        (lambda m: m.add((0, 1), np.zeros(6)), "shape is"),
        (lambda m: m.add(0, [0, np.nan]), "(?i)nan|not a number"),
        (lambda m: m.add(0, [0, -np.inf]), "inf"),
        (lambda m: m.add(0, [0, 1j]), "real numbers"),
        (lambda m: m.add(0, ["0", "1"]), "real numbers"),
        (lambda m: m.add(0, [0, None]), "real numbers"),
        (lambda m: m.add(0, [0, [1]]), "real numbers"),
        (lambda m: m.add(0, [0, 2**53 + 1]), "no double holds"),
        (lambda m: m.add(0, np.ma.array([0, 1], mask=[0, 1])), "masked"),
        (lambda m: m.add(-1, [0, 1]), "from 0"),
        (lambda m: m.add(0.5, [0, 1]), "whole"),
        (lambda m: m.add(2**70, [0, 1]), "whole"),
        (lambda m: m.add((0, 0), np.eye(2)), "twice"),
        (lambda m: m.add({0, 1}, np.zeros((2, 3))), "tuple"),
        (lambda m: m.add((0, 1), np.broadcast_to(0.0, (10**6, 10**6))), "limit"),
        (lambda m: m.add_many([(0, 1)] * 2, np.zeros((3, 2, 3))), "shape of tables"),
        (lambda m: m.add_many(None, None), "real numbers"),
        (lambda m: m.energy([0]), "1 labels, for 2"),
        (lambda m: m.energy([0, 3]), "variable 1 has 3"),
        (lambda m: m.observe({0: 2}), "out of range"),
        (lambda m: m.observe({"rain": 0}), "no variables named"),
        (lambda m: m.rename(5, "x"), "out of range"),
        (lambda m: m.write("a\0b"), "null"),
        (lambda m: lpmap.Model([2, 0]), "no label"),
        (lambda m: lpmap.Model([10**9]), "limit"),
        (lambda m: lpmap.Model(3), "list"),
        (lambda m: lpmap.Model.grid(np.zeros((2, 2, 3)), np.eye(2)), "K×K"),
        (lambda m: lpmap.Model.grid(np.zeros((2, 2, 0)), np.eye(0)), "no label"),
        (lambda m: lpmap.read("absent.uai"), "absent.uai"),
        (lambda m: lpmap.read(3), "path"),
        (lambda m: lpmap.solve(m, "trw"), "choose from trws"),
        (lambda m: lpmap.solve(None), "Model is needed"),
        (lambda m: lpmap.solve(m, iterations=-1), "whole number"),
        (lambda m: lpmap.solve(m, time_limit=np.nan), "seconds"),
        (lambda m: lpmap.solve(m, warm_start=[1.0]), "phi has"),
        (lambda m: lpmap.lp(m).mu((0, 1)), "no factor"),
        (lambda m: lpmap.lp(m).mu(()), "no factor"),
        (lambda m: lpmap.verify(m, 3), "a solver is"),
        (lambda m: lpmap.verify(m, lpmap.Plugin(None)), "one of"),
        (lambda m: lpmap.verify(m, require="fast"), "reaches-lp"),
        (lambda m: lpmap.campaign("trws", graph="torus"), "chain, tree"),
    ],
)
def test_bad_input_raises_an_error_with_its_cause(misuse, cause):
    model = lpmap.Model([2, 3])
    with pytest.raises(lpmap.Error, match=cause):
        misuse(model)
    assert lpmap.solve(model).energy == 0


def test_a_view_outlives_its_model_and_cannot_be_written():
    model = lpmap.Model([50, 50], [((0, 1), np.arange(2500).reshape(50, 50))])
    view = model.factors[-1][1].T[::-1]
    model.add((0, 1), np.ones((50, 50)))
    assert model.factors[-1][1][0, 0] == 1
    del model
    gc.collect()
    litter = [lpmap.generate(labels=50, size=2) for _ in range(20)]
    assert len(litter) == 20
    np.testing.assert_array_equal(view, np.arange(2500).reshape(50, 50).T[::-1])
    with pytest.raises(ValueError, match="WRITEABLE"):
        view.setflags(write=True)


def run_code(model):
    names = {"lpmap": lpmap}
    exec(str(model), names)
    return names["model"]


def through_file(model):
    model.write("model.LG.gz")
    return lpmap.read("model.LG.gz")


@pytest.mark.parametrize(
    "rebuild",
    [
        run_code,
        lambda m: eval(repr(m)),
        lambda m: pickle.loads(pickle.dumps(m)),
        copy.copy,
        through_file,
    ],
)
def test_a_model_comes_back_digit_for_digit(rebuild):
    model = lpmap.Model(
        [2, 1, 3], [((2, 0), [[0.1, np.inf], [1e-300, 1 / 3], [-2, 5]]), ((), 7.25)]
    )
    again = rebuild(model)
    assert [(s, t.tolist()) for s, t in again.factors] == [
        (s, t.tolist()) for s, t in model.factors
    ]
    again.add(0, [1, 1])
    assert again.energy([0, 0, 2]) == model.energy([0, 0, 2]) + 1


def test_names_and_the_upper_bound_stay_through_evidence_additions_and_pickling(tmp_path):
    (tmp_path / "a.cfn").write_text(
        '{"problem": {"name": "a", "mustbe": "<5"}, "variables": {"rain": ["no", "yes"], "w": 2},'
        '"functions": {"f": {"scope": ["rain"], "costs": [0, 3]},'
        '"g": {"scope": ["w"], "costs": [1, 4]}}}'
    )
    model = lpmap.read("a.cfn", evidence={"rain": "yes"})
    assert model.decode(lpmap.solve(model).labeling) == {"rain": "yes", "w": 0}
    model.add(1, [0.75, 0])
    assert lpmap.certify(model).exact == (Fraction(19, 4),) * 2
    model = pickle.loads(pickle.dumps(model))
    model.add((), 0.25)
    assert (model.names, lpmap.certify(model).status) == (("rain", "w"), "infeasible")


def test_the_lp_has_the_known_optimum_and_its_mu_and_phi_prove_it(root, instance):
    model = instance("stall.LG")
    lp = lpmap.lp(model)
    assert (lp.optimum, lp.integral) == (pytest.approx(22.5375461069), False)
    assert sum((lp.mu(scope) * table).sum() for scope, table in model.factors) == pytest.approx(
        lp.optimum
    )
    np.testing.assert_allclose(lp.mu((4, 1)).sum(axis=1), lp.mu(4), atol=1e-9)
    nodes, bound = [costs.copy() for costs in model.unary], 0
    for (i, j), table in model.factors[6:]:
        nodes[i] += lp.phi(i, (i, j))
        nodes[j] += lp.phi(j, (i, j))
        bound += (table - lp.phi(i, (i, j))[:, None] - lp.phi(j, (j, i))).min()
    assert bound + sum(map(min, nodes)) == pytest.approx(lp.optimum)


def test_phi_and_certificates_can_be_kept(instance):
    model = instance("stall.LG")
    first = lpmap.solve(model, "smooth", keep_phi=True)
    assert (
        lpmap.solve(model, "mplp", warm_start=first.phi).bound
        > lpmap.solve(model, "mplp").bound + 0.5
    )
    assert lpmap.solve(model, single=True).solver == "trws-single"
    assert lpmap.certify(model, "proof").exact == lpmap.check(model, "proof").exact
    assert lpmap.check(instance("triangle.LG"), "proof").status == "rejected"


def test_public_models_pass_with_their_known_lp(shared):
    with open(shared / "expected.tsv") as file:
        rows = {row["file"]: row for row in csv.DictReader(file, delimiter="\t")}
    for name in ("grids/Grids_11.uai", "protein/1aho.cfn.gz", "opengm/triplepoint4-plain-ring.h5"):
        report = lpmap.verify(lpmap.read(shared / name), "trws", iterations=5)
        assert report.passed
        assert report.lp.optimum == pytest.approx(float(rows[name]["lp_optimum"]))
