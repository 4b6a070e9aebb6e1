"""CPU time and peak memory of `lpmap info` on files of 10 and 100 MB, in each text format."""

import random
import resource
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import heading, lpmap, row

LABELS = 8
ENTRIES = LABELS * LABELS
SIZES = (10, 100)
NUMBERS = [str(number) for number in range(100_003, 1_000_000, 997)]

Lines = Iterator[str]


def digits() -> list[str]:
    """One table's entries. They are random, so that no two tables are stored as one."""
    return random.choices(NUMBERS, k=ENTRIES)


def uai(edges: int) -> Lines:
    yield f"MARKOV\n{edges + 1}\n{f'{LABELS} ' * (edges + 1)}\n{edges}"
    yield from (f"2 {i} {i + 1}" for i in range(edges))
    yield from (f"{ENTRIES} 0.{' 0.'.join(digits())}" for _ in range(edges))


def wcsp(edges: int) -> Lines:
    yield f"chain {edges + 1} {LABELS} {edges} {10**15}\n{f'{LABELS} ' * (edges + 1)}"
    for i in range(edges):
        yield f"2 {i} {i + 1} 0 {ENTRIES}"
        yield from (f"{k // LABELS} {k % LABELS} {cost}" for k, cost in enumerate(digits()))


def cfn(edges: int) -> Lines:
    yield '{"problem": {"name": "chain", "mustbe": "<1000000.000000"}, "variables": {'
    yield from (f'{"," if i else ""}"v{i}": {LABELS}' for i in range(edges + 1))
    yield '}, "functions": {'
    for i in range(edges):
        costs = "0." + ",0.".join(digits())
        yield f'{"," if i else ""}"f{i}": {{"scope": ["v{i}", "v{i + 1}"], "costs": [{costs}]}}'
    yield "}}"


def fg(edges: int) -> Lines:
    yield str(edges)
    for i in range(edges):
        yield f"\n2\n{i} {i + 1}\n{LABELS} {LABELS}\n{ENTRIES}"
        yield from (f"{k} 0.{value}" for k, value in enumerate(digits()))


def write(path: Path, chain: Callable[[int], Lines], megabytes: int) -> None:
    sample = 1000
    bytes_an_edge = sum(len(line) + 1 for line in chain(sample)) / sample
    with path.open("w") as file:
        file.writelines(line + "\n" for line in chain(round(megabytes * 1e6 / bytes_an_edge)))


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def table(scratch: Path) -> None:
    random.seed(1)
    columns = (f"{size} MB: {what}" for size in SIZES for what in ("CPU s", "peak MB"))
    heading("Reading a chain with 8 labels and distinct tables", "format", *columns)
    for suffix, chain in (("uai", uai), ("LG", uai), ("wcsp", wcsp), ("cfn", cfn), ("fg", fg)):
        path = scratch / f"chain.{suffix}"
        cells: list[float] = []
        for size in SIZES:
            write(path, chain, size)
            before = children_seconds()
            megabytes = lpmap("info", path).megabytes
            cells += [children_seconds() - before, megabytes]
        path.unlink()
        row(f"`.{suffix}`", *cells)
