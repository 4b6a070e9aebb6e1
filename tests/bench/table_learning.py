"""Each kind of model on the public learning sets, with default options, and the audit's columns.

LPMAP_SETS="ocr yeast" keeps to those sets. Seconds are processor time of the whole command.
"""

import os
import resource
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import SHARED, heading, lpmap, row

DATA = SHARED / "learning"
KINDS = ("unary", "deepstruct", "lineartop", "nltop", "oracle")


@dataclass(frozen=True)
class Benchmark:
    task: str
    train: tuple[object, ...]
    test: tuple[object, ...]
    metrics: tuple[str, str]
    audited: int  # the first test examples, which the audit takes
    compared: int = 0  # likewise, for the comparison of inference methods
    kinds: tuple[str, ...] = KINDS


def mulan(task: str, name: str, audited: int, compared: int) -> Benchmark:
    train, test = (DATA / "mulan" / f"{name}-{part}.arff.gz" for part in ("train", "test"))
    return Benchmark(task, (train,), (test,), ("label_accuracy", "f1"), audited, compared)


OCR, WORDS, HORSES = DATA / "ocr/letter.data.gz", DATA / "words/words.data.gz", DATA / "horses"
LETTERS = ("label_accuracy", "word_accuracy")
SETS = {
    "ocr": Benchmark(
        "words", (OCR, "--folds", 1), (OCR, "--folds", "0,2-9"), LETTERS, 200, kinds=KINDS[:2]
    ),
    "words": Benchmark(
        "words",
        (WORDS, "--folds", 0, "--validation-folds", 1),
        (WORDS, "--folds", 2),
        LETTERS,
        200,
        20,
    ),
    "bibtex": mulan("multilabel", "bibtex", 200, 20),
    "scene": mulan("tagging", "scene", 200, 200),
    "yeast": mulan("multilabel", "yeast", 50, 50),
    "horses": Benchmark(
        "segmentation",
        (HORSES, "--examples", "0-195", "--validation-examples", "196-261"),
        (HORSES, "--examples", "262-327"),
        ("label_accuracy", "mean_iou"),
        20,
        1,
    ),
}


def timed(*arguments: object) -> tuple[dict[str, Any], str]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    found = lpmap(*arguments, "--json").json()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return found, f"{after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime:.1f}"


def scores(bench: Benchmark, found: dict[str, Any]) -> list[str]:
    return [f"{100 * found['metrics'][metric]:.2f}" for metric in bench.metrics]


def audit(*predict: object) -> list[str]:
    counts = lpmap(*predict, "--verify", "--json").json()["audit"]
    shares = (("proved_optimal", "inner_maps"), ("found_best", "enumerated"))
    return [f"{counts[part]}/{counts[whole]}" if counts[whole] else "" for part, whole in shares]


def train_kinds(name: str, bench: Benchmark, scratch: Path) -> None:
    for index, kind in enumerate(bench.kinds):
        weights = scratch / f"{name}.{kind}"
        earlier = ("--from", scratch / f"{name}.{KINDS[min(index, 2) - 1]}") if index else ()
        train = ("train", "--task", bench.task, "--data", *bench.train, "--model", kind)
        trained, train_seconds = timed(*train, *earlier, "-o", weights, "--quiet")
        predict = ("predict", weights, "--data", *bench.test)
        found, seconds = timed(*predict)
        checked = audit(*predict, "--limit", bench.audited)
        epochs = trained["stages"][-1]["epochs"]
        row(name, kind, *scores(bench, found), *checked, epochs, train_seconds, seconds)


def compare_methods(name: str, bench: Benchmark, scratch: Path) -> None:
    # On scene, nltop keeps the sum that it starts as, so the oracle is the harder test.
    kind = "oracle" if name == "scene" else "nltop"
    for method in ("relinearise", "saddle", "spen")[: 2 if bench.task == "words" else 3]:
        predict = ("predict", scratch / f"{name}.{kind}", "--data", *bench.test)
        options = ("--limit", bench.compared, "--inference", method)
        found, _ = timed(*predict, *options)
        milliseconds = f"{1000 * found['seconds'] / found['examples']:.2f}"
        best = audit(*predict, *options)[1] if name in ("scene", "yeast") else ""
        row(f"{name}, {kind}", bench.compared, method, *scores(bench, found), best, milliseconds)


def table(scratch: Path) -> None:
    if not DATA.is_dir():
        print("Skipped: the public learning sets are not beside the checkout.")
        return
    chosen = {name: SETS[name] for name in os.environ.get("LPMAP_SETS", "").split() or SETS}
    measured = ("labels, %", "task's metric, %")
    checked = ("MAPs proved", "best score")
    heading("Learning", "set", "model", *measured, *checked, "epochs", "train, s", "predict, s")
    for name, bench in chosen.items():
        train_kinds(name, bench, scratch)
    heading("Inference", "set", "examples", "method", *measured, checked[1], "ms an example")
    for name, bench in chosen.items():
        if bench.compared:
            compare_methods(name, bench, scratch)
