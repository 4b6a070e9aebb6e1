"""Each kind of model on the public learning sets, with default options, and the audit's columns.

LPMAP_SETS="ocr yeast" keeps to those sets. Each seed of each set is a job for one core. Seconds are
processor time of the whole command.
"""

import os
import resource
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

from measure import SHARED, heading, lpmap, row

DATA = SHARED / "learning"
KINDS = ("unary", "deepstruct", "lineartop", "nltop", "oracle")
SEEDS = (0, 1, 2)


@dataclass(frozen=True)
class Benchmark:
    task: str
    train: tuple[object, ...]
    test: tuple[object, ...]
    metrics: tuple[str, str]
    audited: int  # the first test examples, which the audit takes
    compared: int = 0  # likewise, for the comparison of inference methods
    models: tuple[str, ...] = KINDS  # each a kind, and any options


def mulan(task: str, name: str, audited: int, compared: int, *more: str) -> Benchmark:
    train, test = (DATA / "mulan" / f"{name}-{part}.arff.gz" for part in ("train", "test"))
    return Benchmark(
        task, (train,), (test,), ("label_accuracy", "f1"), audited, compared, (*KINDS, *more)
    )


OCR, WORDS, HORSES = DATA / "ocr/letter.data.gz", DATA / "words/words.data.gz", DATA / "horses"
LETTERS = ("label_accuracy", "word_accuracy")
SETS = {
    "progressions": Benchmark(
        "words", ("progressions.train",), ("progressions.test",), LETTERS, 200, 0, KINDS[:4]
    ),
    "ocr": Benchmark(
        "words",
        (OCR, "--folds", 1),
        (OCR, "--folds", "0,2-9"),
        LETTERS,
        200,
        models=(*KINDS[:2], "deepstruct --order 2"),
    ),
    "words": Benchmark(
        "words",
        (WORDS, "--folds", 0, "--validation-folds", 1),
        (WORDS, "--folds", 2),
        LETTERS,
        200,
        20,
        (*KINDS, "nltop --top-hidden 2"),
    ),
    "bibtex": mulan("multilabel", "bibtex", 200, 20),
    "scene": mulan("tagging", "scene", 200, 200, "oracle --inference saddle"),
    "yeast": mulan("multilabel", "yeast", 50, 50, "nltop --sigmoid-top", "oracle --sigmoid-top"),
    "horses": Benchmark(
        "segmentation",
        (HORSES, "--examples", "0-195", "--validation-examples", "196-261"),
        (HORSES, "--examples", "262-327"),
        ("label_accuracy", "mean_iou"),
        20,
        1,
    ),
}


@dataclass(frozen=True)
class Outcome:
    scores: list[float]
    epochs: int
    seconds: float
    audit: list[str]  # of the first seed alone


def timed(*arguments: object) -> tuple[dict[str, Any], float]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    found = lpmap(*arguments, "--json").json()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return found, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def scores(bench: Benchmark, found: dict[str, Any]) -> list[float]:
    return [100 * found["metrics"][metric] for metric in bench.metrics]


def audit(*predict: object) -> list[str]:
    counts = lpmap(*predict, "--verify", "--json").json()["audit"]
    shares = (("proved_optimal", "inner_maps"), ("found_best", "enumerated"))
    return [f"{counts[part]}/{counts[whole]}" if counts[whole] else "" for part, whole in shares]


def located(arguments: tuple[object, ...], scratch: Path) -> tuple[object, ...]:
    """The public sets have absolute paths, which stay as they are."""
    return (scratch / str(arguments[0]), *arguments[1:])


def train_model(name: str, model: str, seed: int, scratch: Path) -> Outcome:
    bench, words = SETS[name], model.split()
    weights, stage = scratch / f"{name}.{seed}.{model}", min(KINDS.index(words[0]), 2)
    earlier = ("--from", scratch / f"{name}.{seed}.{KINDS[stage - 1]}") if stage else ()
    train = ("train", "--task", bench.task, "--data", *located(bench.train, scratch), *earlier)
    trained, seconds = timed(*train, "--model", *words, "--seed", seed, "-o", weights, "--quiet")
    predict = ("predict", weights, "--data", *located(bench.test, scratch))
    checked = audit(*predict, "--limit", bench.audited) if seed == SEEDS[0] else []
    return Outcome(
        scores(bench, timed(*predict)[0]), trained["stages"][-1]["epochs"], seconds, checked
    )


def train_models(name: str, seed: int, scratch: Path) -> list[Outcome]:
    return [train_model(name, model, seed, scratch) for model in SETS[name].models]


def summary(outcomes: tuple[Outcome, ...]) -> list[str]:
    metrics = zip(*(outcome.scores for outcome in outcomes), strict=True)
    return [
        *(f"{mean(values):.2f} ({max(values) - min(values):.2f})" for values in metrics),
        *outcomes[0].audit,
        ", ".join(str(outcome.epochs) for outcome in outcomes),
        f"{max(outcome.seconds for outcome in outcomes):.0f}",
    ]


def compare_methods(name: str, bench: Benchmark, scratch: Path) -> None:
    # On tags, nltop stays near the sum that it starts as, so the oracle is the harder test.
    kind = "nltop" if bench.task in ("words", "segmentation") else "oracle"
    for method in ("relinearise", "saddle", "spen")[: 2 if bench.task == "words" else 3]:
        predict = ("predict", scratch / f"{name}.{SEEDS[0]}.{kind}", "--data", *bench.test)
        options = ("--limit", bench.compared, "--inference", method)
        found, _ = timed(*predict, *options)
        milliseconds = f"{1000 * found['seconds'] / found['examples']:.2f}"
        best = audit(*predict, *options)[1] if name in ("scene", "yeast") else ""
        measured = (f"{score:.2f}" for score in scores(bench, found))
        row(f"{name}, {kind}", bench.compared, method, *measured, best, milliseconds)


def table(scratch: Path) -> None:
    if not DATA.is_dir():
        print("Skipped: the public learning sets are not beside the checkout.")
        return
    chosen = {name: SETS[name] for name in os.environ.get("LPMAP_SETS", "").split() or SETS}
    lpmap("dataset", "progressions", "-o", scratch / "progressions.train")
    lpmap("dataset", "progressions", "-o", scratch / "progressions.test", "--seed", 1)
    measured = ("labels, %", "task's metric, %")
    checked = ("MAPs proved", "best score")
    heading("Learning", "set", "model", *measured, *checked, "epochs", "train, s")
    with ProcessPoolExecutor() as cores:
        jobs = {
            name: [cores.submit(train_models, name, seed, scratch) for seed in SEEDS]
            for name in chosen
        }
        for name, bench in chosen.items():
            by_model = zip(*(job.result() for job in jobs[name]), strict=True)
            for model, outcomes in zip(bench.models, by_model, strict=True):
                row(name, model, *summary(outcomes))
    heading("Inference", "set", "examples", "method", *measured, checked[1], "ms an example")
    for name, bench in chosen.items():
        if bench.compared:
            compare_methods(name, bench, scratch)
