"""Functions without tables, against their definitions."""

import itertools
import math

import numpy as np
import pytest

import lpmap

EVEN = [(0, 0, 0), (0, 1, 1), (0, 2, 0, 0.5), (1, 0, 1), (1, 1, 0), (1, 2, 1, 0.5)]
SCOPE = (4, 0, 2, 1, 3)
RULES = {
    "clause": (
        lambda model: model.add_clause(SCOPE, [0, 1, 2, 0, 1], 3),
        lambda x: 0 if any(a == b for a, b in zip(x, [0, 1, 2, 0, 1], strict=True)) else 3,
    ),
    "sum": (
        lambda model: model.add_sum(
            SCOPE, [1, 2, -1, 3, [5, 0, 1]], 4, 6, cost=2, penalty="linear"
        ),
        lambda x: 2 * max(0, abs(np.dot(x[:4], [1, 2, -1, 3]) + [5, 0, 1][x[4]] - 5) - 1),
    ),
    "different": (
        lambda model: model.add_all_different(SCOPE, cost=1, penalty="pairs"),
        lambda x: sum(a == b for a, b in itertools.combinations(x, 2)),
    ),
    "automaton": (
        lambda model: model.add_automaton(SCOPE, EVEN, 0, [0]),
        lambda x: math.inf if x.count(1) % 2 else x.count(2) / 2,
    ),
}


@pytest.mark.parametrize("kind", RULES)
def test_a_rule_costs_what_its_definition_says(kind):
    add, cost = RULES[kind]
    unary = np.random.default_rng(1).integers(0, 4, (5, 3))
    model = lpmap.Model([3] * 5, enumerate(unary))
    add(model)
    energies = []
    for x in itertools.product(range(3), repeat=5):
        paid = cost([x[i] for i in SCOPE])
        energies.append(paid + unary[range(5), x].sum())
        assert model.energy(x) == energies[-1]
        assert [amount for _, amount in model.payments(x)] == [paid]
    proof = lpmap.certify(model)
    assert (proof.status, proof.upper) == ("optimal", min(energies))
    assert model.energy(proof.labeling) == proof.upper
    assert model.labels == [3] * 5 and len(lpmap.solve(model, "mplp").labeling) == 5


def test_a_solver_gets_tables_alone():
    model = lpmap.Model([2] * 8)
    model.add_sum(range(8), [1] * 8, 1, 1)
    seen = []
    assert lpmap.verify(model, lambda given, run: (seen.append(given), run.bound(0))).passed
    assert seen[0].labels == model.expanded().labels != model.labels
    with pytest.raises(lpmap.Error, match="expanded"):
        model.code()


@pytest.mark.parametrize(
    "add",
    [
        lambda model: model.add_clause((0, 1), [0]),
        lambda model: model.add_clause((0, 1), [0, 2]),
        lambda model: model.add_clause((0, 5), [0, 0]),
        lambda model: model.add_sum((0, 1), [1, [1, 2, 3]]),
        lambda model: model.add_sum((0, 1), [0.5, 1]),
        lambda model: model.add_sum((0, 1), [2**62, 1]),
        lambda model: model.add_all_different((0, 1), cost=math.nan),
        lambda model: model.add_automaton((0, 1), [(0, 1)], 0, 0),
    ],
)
def test_a_wrong_rule_is_refused(add):
    with pytest.raises(lpmap.Error):
        add(lpmap.Model([2, 2]))


def test_a_cut_is_reported_as_a_cut(tmp_path):
    (tmp_path / "g.mc").write_text("3 3\n1 2 4\n2 3 1\n1 3 2\n")
    model = lpmap.read(tmp_path / "g.mc")
    assert model.objective(lpmap.certify(model).labeling) == 6


def test_the_best_labelings_differ_in_more_than_added_variables():
    model = lpmap.Model([2] * 6, [(i, [0, i + 1]) for i in range(6)])
    model.add_automaton(range(6), [(0, 0, 0), (0, 1, 0), (0, 1, 1), (1, 0, 1), (1, 1, 1)], 0, 1)
    proof = lpmap.certify(model, best=5, labeling=[1] * 6)
    assert [energy for energy, _ in proof.best] == [1, 2, 3, 3, 4]
    assert len({tuple(labeling) for _, labeling in proof.best}) == 5
