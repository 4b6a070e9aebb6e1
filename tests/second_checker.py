#!/usr/bin/env python3
"""A second checker, as a test of docs/certificates.md. It follows that page, in fractions.

Usage: second_checker.py MODEL CERTIFICATE [MODEL CERTIFICATE ...]
A model has the UAI layout and holds logs, as a .LG file does. Each pair gets one line:
"rejected", or the status and the two bounds.
"""

import itertools
import math
import re
import sys
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

Cost = Fraction | float  # the only float is infinity
Scope = tuple[int, ...]
Table = dict[tuple[int, ...], Cost]


class Rejected(Exception):
    pass


def require(condition: object) -> None:
    if not condition:
        raise Rejected


def plus(a: Cost, b: Cost, sign: int = 1) -> Cost:
    return math.inf if math.inf in (a, b) else a + sign * b


def total(costs: Iterator[Cost]) -> Cost:
    result: Cost = Fraction(0)
    for cost in costs:
        result = plus(result, cost)
    return result


def records(path: str) -> list[list[str]]:
    lines = Path(path).read_text(encoding="utf-8-sig").lower().splitlines()
    split = (line.partition("#")[0].replace(":", " : ").split() for line in lines)
    return [words for words in split if words]


def read_model(path: str) -> tuple[list[int], dict[Scope, Table]]:
    tokens = iter([word for words in records(path) for word in words][1:])
    sizes = [int(next(tokens)) for _ in range(int(next(tokens)))]
    count = int(next(tokens))
    scopes = [[int(next(tokens)) for _ in range(int(next(tokens)))] for _ in range(count)]
    sums: dict[Scope, dict[tuple[int, ...], float]] = {}
    for scope in scopes:
        next(tokens)
        table = sums.setdefault(tuple(sorted(scope)), {})
        for labels in itertools.product(*(range(sizes[i]) for i in scope)):
            key = tuple(label for _, label in sorted(zip(scope, labels, strict=True)))
            table[key] = table.get(key, 0.0) - float(next(tokens))
    return sizes, {
        scope: {key: cost if math.isinf(cost) else Fraction(cost) for key, cost in table.items()}
        for scope, table in sums.items()
    }


def ascending(words: list[str], limit: int) -> Scope:
    require(all(re.fullmatch("[0-9]+", word) for word in words))
    numbers = tuple(map(int, words))
    require(all(a < b for a, b in itertools.pairwise((*numbers, limit))))
    return numbers


def cut(words: list[str], at: str) -> tuple[list[str], list[str]]:
    require(at in words)
    return words[: words.index(at)], words[words.index(at) + 1 :]


def pick(key: tuple[int, ...], scope: Scope, subset: Scope) -> tuple[int, ...]:
    return tuple(key[scope.index(i)] for i in subset)


class Node:
    def __init__(self, left: list[Scope], terms: dict[Scope, Table]) -> None:
        self.left, self.terms = list(left), dict(terms)

    def table(self, scope: Scope) -> Table:
        keys = itertools.product(*(self.left[i] for i in scope))
        return {key: self.terms.get(scope, {}).get(key, Fraction(0)) for key in keys}

    def move(self, words: list[str], unit: Fraction | None) -> None:
        head, values = cut(words, ":")
        first, rest = cut(head, "to")
        second, stated = cut(rest, "on") if "on" in rest else (rest, None)
        source, target = ascending(first, len(self.left)), ascending(second, len(self.left))
        shared = tuple(i for i in source if i in target)
        subset = shared if stated is None else ascending(stated, len(self.left))
        require(source != target and set(subset) <= set(shared))
        function: Table = dict.fromkeys(self.table(subset), math.inf)
        if values == ["min"]:
            for key, cost in self.table(source).items():
                part = pick(key, source, subset)
                function[part] = min(function[part], cost)
        else:
            require(len(values) == len(function))
            require(all(re.fullmatch("-?[0-9]+", value) for value in values))
            if unit is None:
                raise Rejected
            function = {key: int(value) * unit for key, value in zip(function, values, strict=True)}
        for scope, sign in (source, -1), (target, 1):
            self.terms[scope] = {
                key: plus(cost, function[pick(key, scope, subset)], sign)
                for key, cost in self.table(scope).items()
            }

    def split(self, words: list[str]) -> "Node":
        """Becomes the first node, and returns the second."""
        head, tail = cut(words, ":")
        require(len(head) == 1)
        (i,) = ascending(head, len(self.left))
        labels = ascending(tail, self.left[i][-1] + 1)
        require(labels and set(labels) < set(self.left[i]))
        second = Node(self.left, self.terms)
        second.left[i] = tuple(a for a in self.left[i] if a not in labels)
        self.left[i] = labels
        return second


def lower_bound(root: Node, proof: list[list[str]]) -> Cost:
    unit = None
    if proof and proof[0][0] == "unit":
        require(re.fullmatch("unit -?[0-9]+", " ".join(proof[0])))
        unit = Fraction(2) ** int(proof.pop(0)[1])
    lower: Cost = math.inf
    nodes = [root]
    for keyword, *words in proof:
        require(nodes)
        node = nodes[-1]
        if keyword == "move":
            node.move(words, unit)
        elif keyword == "drop":
            scope = ascending(words, len(node.left))
            node.move([*words, "to", ":", "min"], unit)
            del node.terms[scope]
        elif keyword == "branch":
            nodes.insert(-1, node.split(words))
        else:
            require(keyword == "leaf" and not words)
            lower = min(lower, total(min(node.table(scope).values()) for scope in node.terms))
            nodes.pop()
    require(not nodes)
    return lower


def granularity(terms: dict[Scope, Table]) -> Fraction:
    scale = 2**1074  # makes every double whole
    divisor = 0
    for table in terms.values():
        finite = [int(cost * scale) for cost in table.values() if cost != math.inf]
        divisor = math.gcd(divisor, *(cost - finite[0] for cost in finite))
    return Fraction(divisor, scale)


def check(model: str, certificate: str) -> str:
    sizes, terms = read_model(model)
    lines = records(certificate)
    require(lines[:1] == [["lpmap-certificate", "1"]] and lines[-1] == ["end"])
    labelings = [words[1:] for words in lines if words[0] == "labeling"]
    upper: Cost = math.inf
    if labelings:
        require(len(labelings) == 1 and len(labelings[0]) == len(sizes))
        x = [ascending([word], size)[0] for word, size in zip(labelings[0], sizes, strict=True)]
        upper = total(table[tuple(x[i] for i in scope)] for scope, table in terms.items())
        require(upper != math.inf)
    root = Node([tuple(range(size)) for size in sizes], terms)
    lower = lower_bound(root, [words for words in lines[1:-1] if words[0] != "labeling"])
    if lower == math.inf:
        return "infeasible inf inf"
    if labelings and (upper == lower or upper - lower < granularity(terms)):
        return f"optimal {upper} {upper}"
    return f"bounded {lower} {upper}"


if __name__ == "__main__":
    for pair in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
        try:
            print(check(*pair))
        except Rejected:
            print("rejected")
