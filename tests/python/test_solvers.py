import ctypes
import functools
import inspect
import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from numpy_mplp import mplp

import lpmap


def changed(old, new):
    names = {"lpmap": lpmap, "np": np}
    source = inspect.getsource(mplp)
    assert old in source
    exec(source.replace(old, new), names)
    return names["mplp"]


def pair():
    """D(0) is 0, and the LP and MAP are 1, at the labelings 0 0 and 1 1."""
    return lpmap.Model([2, 2], [(0, [0, 1]), ((0, 1), [[1, 2], [3, 0]])])


def checks(result):
    return [violation.check for violation in result.violations]


def test_a_short_mplp_is_sound_and_fails_on_a_tiny_model_without_its_half():
    assert len(inspect.getsource(mplp).splitlines()) <= 25
    assert lpmap.testing.assert_sound(mplp).standings[0]["solver"] == "mplp"
    greedy = changed("0.5 * ", "")
    with pytest.raises(AssertionError, match="FAILED monotone at step 1") as caught:
        lpmap.testing.assert_sound(greedy, 3)
    names = {"lpmap": lpmap}
    exec(inspect.cleandoc("\n" + str(caught.value).rpartition(":\n")[2]), names)
    assert len(names["model"].labels) <= 3
    with pytest.raises(AssertionError, match="monotone"):
        lpmap.testing.assert_passes(names["model"], greedy)
    assert os.listdir() == []


def test_a_requirement_and_an_inconclusive_campaign_fail_the_assertion():
    with pytest.raises(AssertionError, match="FAILED reaches-lp"):
        lpmap.testing.assert_sound(
            mplp, 5, require=["reaches-lp=1e-12"], only="loose", shrink=False
        )
    with pytest.raises(AssertionError, match="INCONCLUSIVE(?s:.*)To decide"):
        lpmap.testing.assert_sound(lambda model, run: (run.lower(-1e30), run.primal(1e30)), 3)


def solved(run):
    run.phi(0, (1, 0), [0, -1])
    run.phi(0, (0, 1), np.array([1, 0], np.int8))
    run.labeling(np.ones(2, bool))
    run.step()


def integral_mu(run):
    for scope, weights in ((0, [0, 1]), (1, [0, 1]), ((1, 0), [[0, 0], [0, 1]])):
        run.mu(scope, weights)


# Each is sound with the first argument, and fails its check with the second.
RECORDS = {
    "claimed-bound": (lambda run, x: run.bound(x), np.float32(1), 0.5),
    "claimed-energy": (lambda run, x: run.energy(x), 1, 2),
    "weak-duality": (lambda run, x: run.lower(x), 0.5, 1.5),
    "reparametrization": (lambda run, x: run.costs((1, 0), x), [[0, 3], [1, 0]], [[0, 1], [3, 0]]),
    "primal": (lambda run, x: (integral_mu(run), run.primal(x), run.lp_optimal()), 1, 0.5),
    "persistency": (lambda run, x: run.exclude(0, x), np.array([True, False]), [0, 1]),
    "optimal-labeling": (lambda run, x: (run.labeling(x), run.exact()), [0, 0], [1, 0]),
    "converged": (lambda run, x: (run.labeling(x), run.converged("local")), [1, 1], [1, 0]),
    "monotone": (
        lambda run, x: (run.note("a\nb"), run.part("p", 0, x, fixed=True), run.iteration()),
        [1, 1],
        [2, 0],
    ),
    "runs": (
        lambda run, x: (run.time(1), run.converged(), run.optimal(), getattr(run, x)()),
        "end",
        "failed",
    ),
}


@pytest.mark.parametrize("check", RECORDS)
def test_each_record_reaches_the_judge(check):
    record, true, false = RECORDS[check]

    def solver(value, model, run):
        solved(run)
        record(run, value)

    assert lpmap.verify(pair(), functools.partial(solver, true)).passed is True
    assert check in checks(lpmap.verify(pair(), functools.partial(solver, false)))


def test_declarations_and_the_constant():
    def falling(model, run):
        run.name("mine\nbound 9")
        run.monotone(False)
        run.relaxation("local")
        run.precision(1e-6)
        run.offset(0.25)
        solved(run)
        run.phi(0, (0, 1), [0, 0])
        run.bound(sum(table.min() for _, table in model.factors) - 0.25)
        run.end()
        run.bound(99)

    model = pair()
    model.add((), 100)
    (verdict,) = lpmap.verify(model, falling).verdicts
    assert (verdict.name, verdict.passed, verdict.bound, verdict.energy) == (
        "mine bound 9",
        True,
        100,
        101,
    )
    assert lpmap.verify(model, lambda model, run: run.unsuited("why")).passed is None
    assert not lpmap.verify(model, lambda model, run: run.unsuited("why"))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (lambda run: 1 / 0, "ZeroDivisionError"),
        (lambda run: sys.exit(0), "SystemExit"),
        (lambda run: run.phi(0, (0, 1), [1, 2, 3]), r"shape (2,), not (3,)"),
        (lambda run: run.phi(2, (0, 1), [1, 2]), "variable 2 is out of range"),
        (lambda run: run.labeling([0]), "1 labels, for 2"),
        (lambda run: run.monotone(False), "before the first step"),
    ],
)
def test_an_exception_is_a_failure_with_its_traceback(body, cause):
    def broken(model, run):
        solved(run)
        body(run)

    (violation,) = lpmap.verify(pair(), broken).violations
    assert (violation.check, violation.step) == ("runs", 1)
    assert cause in violation.message
    assert "in broken\n    body(run)" in violation.message


def test_nothing_and_nonsense_do_not_pass():
    def generator(model, run):
        yield solved(run)

    assert checks(lpmap.verify(pair(), lambda model, run: None)) == ["runs"]
    assert checks(lpmap.verify(pair(), generator)) == ["runs"]
    assert checks(lpmap.verify(pair(), lambda model, run: run.phi(0, 1, [0, 0]))) == ["runs"]
    nan = lpmap.verify(pair(), lambda model, run: run.phi(0, (0, 1), [0, np.nan]))
    assert checks(nan) == ["reparametrization"]


def test_a_solver_runs_on_the_calling_thread_and_may_keep_what_it_got():
    kept = []

    def keeper(model, run):
        kept.extend([threading.current_thread(), model.factors[-1][1], run])
        solved(run)

    assert lpmap.verify(pair(), "trws", keeper)
    assert kept[0] is threading.current_thread()
    assert kept[1].tolist() == [[1, 2], [3, 0]]
    with pytest.raises(lpmap.Error, match="ended"):
        kept[2].step()


def test_an_endless_solver_is_stopped_and_does_not_pass():
    def endless(model, run):
        while True:
            solved(run)

    assert lpmap.verify(pair(), endless, time_limit=0.05).passed is None


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (lambda: ctypes.string_at(0), "signal 11"),
        (lambda: os._exit(0), "exited with status 0"),
        (lambda: time.sleep(99), "hangs"),
        (lambda: [][1], "in unlucky\n    mishap()"),
    ],
)
def test_a_campaign_survives_its_solver(mishap, cause):
    def unlucky(model, run):
        if len(model.labels) > 1:
            mishap()
        mplp(model, run)

    hangs = cause == "hangs"
    result = lpmap.campaign(unlucky, 2, time_limit=0.3 if hangs else None, shrink=not hangs)
    (failure,) = result.failures
    assert (result.passed, failure.check) == (False, "runs")
    assert cause in failure.message
    assert hangs or len(failure.model.labels) == 2


def test_busy_threads_do_not_wedge_a_campaign_or_a_comparison():
    is_over = threading.Event()

    def spin():
        while not is_over.is_set():
            sum(range(100))

    spinner = threading.Thread(target=spin)
    spinner.start()
    try:
        assert lpmap.campaign(mplp, 10)
        assert lpmap.compare([pair()] * 3, mplp, jobs=2)
    finally:
        is_over.set()
        spinner.join()


def sleeper(model, run):
    time.sleep(99)


@pytest.mark.parametrize(
    "call",
    [
        lambda **options: lpmap.solve(lpmap.generate(size=50), "smooth", time_limit=99, **options),
        lambda **options: lpmap.lp(lpmap.generate(size=150, labels=4), **options),
        lambda **options: lpmap.certify(lpmap.generate("complete", size=40, labels=5), **options),
        lambda **options: lpmap.campaign("trws", 10**9, **options),
        lambda **options: lpmap.campaign(sleeper, **options),
    ],
)
def test_a_long_call_shows_progress_and_stops_on_ctrl_c(call):
    stages = []

    def interrupt(progress):
        stages.append(progress.stage)
        os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        call(progress=interrupt)
    assert stages[0]
    assert [thread.name for thread in threading.enumerate()].count("lpmap") == 0


def test_ctrl_c_in_a_solver_is_no_failure():
    with pytest.raises(KeyboardInterrupt):
        lpmap.verify(pair(), lambda model, run: signal.raise_signal(signal.SIGINT))


def test_plug_ins_and_commands(root, instance):
    source = root / "docs/examples/shares.c"
    subprocess.run(
        ["cc", "-shared", "-fPIC", f"-I{root}/src", source, "-o", "shares.so"], check=True
    )
    command = lpmap.Command(f"'{sys.executable}' '{root}/docs/examples/mplp.py' {{}}")
    report = lpmap.verify(instance("stall.LG"), [lpmap.Plugin("shares.so"), command, mplp])
    assert [(it.name, it.passed) for it in report.verdicts] == [
        ("shares", True),
        ("mplp.py", True),
        ("mplp", True),
    ]
    assert report.verdicts[1].bound == pytest.approx(report.verdicts[2].bound)
    assert len(lpmap.verify(instance("stall.LG")).verdicts) == 5
