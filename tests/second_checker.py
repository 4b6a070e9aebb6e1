#!/usr/bin/env python3
"""A second checker, as a test of docs/certificates.md. It follows that page, in fractions.

Usage: second_checker.py MODEL CERTIFICATE [MODEL CERTIFICATE ...]
A model has the UAI layout and holds logs, as a .LG file does. Each pair gets one line:
"rejected", or the status and the two bounds.
"""

import copy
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


class Group:
    """Its variables' labels at the declaration, its border, and the bounds that were kept."""

    def __init__(self, node: "Node", variables: Scope) -> None:
        self.left = {i: node.left[i] for i in variables}
        near = {i for scope in node.terms if self.left.keys() & scope for i in scope}
        self.border = [i for i in near - self.left.keys() if len(node.left[i]) > 1]
        self.kept: dict[tuple[Scope, ...], Cost] = {}


class Node:
    def __init__(self, left: list[Scope], terms: dict[Scope, Table]) -> None:
        self.left, self.terms = left, terms
        self.groups: tuple[Group, ...] = ()
        self.inside = frozenset(range(len(left)))
        self.counted: frozenset[int] = frozenset()

    def twin(self) -> "Node":
        other = copy.copy(self)
        other.left, other.terms = list(self.left), dict(self.terms)
        return other

    def scope(self, words: list[str]) -> Scope:
        scope = ascending(words, len(self.left))
        require(self.counted.isdisjoint(scope) and (not scope or self.inside & set(scope)))
        return scope

    def bound(self) -> Cost:
        return total(min(self.table(scope).values()) for scope in self.terms)

    def table(self, scope: Scope) -> Table:
        keys = itertools.product(*(self.left[i] for i in scope))
        return {key: self.terms.get(scope, {}).get(key, Fraction(0)) for key in keys}

    def move(self, words: list[str], unit: Fraction | None) -> None:
        head, values = cut(words, ":")
        first, rest = cut(head, "to")
        second, stated = cut(rest, "on") if "on" in rest else (rest, None)
        source, target = self.scope(first), self.scope(second)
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
        self.groups = ()
        for scope, sign in (source, -1), (target, 1):
            self.terms[scope] = {
                key: plus(cost, function[pick(key, scope, subset)], sign)
                for key, cost in self.table(scope).items()
            }

    def split(self, words: list[str]) -> "Node":
        """Becomes the first node, and returns the second."""
        head, tail = cut(words, ":")
        require(len(head) == 1)
        (i,) = self.scope(head)
        labels = ascending(tail, self.left[i][-1] + 1)
        require(labels and set(labels) < set(self.left[i]))
        second = self.twin()
        second.left[i] = tuple(a for a in self.left[i] if a not in labels)
        self.left[i] = labels
        return second

    def prefer(self, words: list[str]) -> None:
        require(re.fullmatch("([0-9]+ : [0-9]+ to [0-9]+ ?)+", " ".join(words)))
        ascending(words[::5], len(self.left))
        changes = {}
        for name, better, worse in zip(words[::5], words[2::5], words[4::5], strict=True):
            (i,) = self.scope([name])
            require(int(better) != int(worse) and {int(better), int(worse)} <= set(self.left[i]))
            changes[i] = {int(worse): int(better)}
        for i in changes:
            savings = (self.least_saving(scope, i, changes) for scope in self.terms if i in scope)
            require(total(savings) >= 0)
        for i, change in changes.items():
            self.left[i] = tuple(a for a in self.left[i] if a not in change)

    def least_saving(self, scope: Scope, i: int, changes: dict[int, dict[int, int]]) -> Cost:
        table = self.table(scope)
        least: Cost = Fraction(0) if len(changes.keys() & scope) > 1 else math.inf
        for key, cost in table.items():
            if key[scope.index(i)] in changes[i]:
                after = table[
                    tuple(changes.get(j, {}).get(a, a) for j, a in zip(scope, key, strict=True))
                ]
                require(cost == math.inf or after != math.inf)
                least = min(least, plus(cost, after, -1))
        return least

    def declare(self, words: list[str]) -> None:
        variables = ascending(words, len(self.left))
        require(variables and all(len(self.left[self.scope([word])[0]]) > 1 for word in words))
        self.groups += (Group(self, variables),)

    def take_out(self, word: str) -> tuple[Group, tuple[Scope, ...], "Node"]:
        """The group, its border's labels, and a node with its terms, which leave this one."""
        group = self.groups[ascending([word], len(self.groups))[0]]
        require(group.left.keys() <= self.inside - self.counted)
        require(all(self.left[i] == labels for i, labels in group.left.items()))
        require(all(len(self.left[i]) == 1 for i in group.border))
        part = self.twin()
        part.inside = frozenset(group.left)
        part.terms = {s: self.terms.pop(s) for s in part.terms if part.inside.intersection(s)}
        self.counted |= part.inside
        return group, tuple(self.left[i] for i in group.border), part

    def add_constant(self, cost: Cost) -> None:
        self.terms[()] = {(): plus(self.table(())[()], cost)}


class Proof:
    def __init__(self, lines: list[list[str]], unit: Fraction | None, rules: set[str]) -> None:
        self.lines, self.unit, self.rules = iter(lines), unit, rules

    def leaves(self, root: Node) -> Iterator[Node]:
        nodes = [root]
        while nodes:
            keyword, *words = next(self.lines, ["end"])
            require(keyword in self.rules)
            if keyword == "branch":
                nodes.insert(-1, nodes[-1].split(words))
            elif keyword == "leaf":
                require(not words)
                yield nodes.pop()
            else:
                self.apply(nodes[-1], keyword, words)

    def apply(self, node: Node, keyword: str, words: list[str]) -> None:
        if keyword == "move":
            node.move(words, self.unit)
        elif keyword == "drop":
            node.move([*words, "to", ":", "min"], self.unit)
            del node.terms[node.scope(words)]
        elif keyword == "prefer":
            node.prefer(words)
        elif keyword == "group":
            node.declare(words)
        else:
            require(words and (len(words) == 1 or (keyword, words[1:]) == ("prove", ["keep"])))
            group, border, part = node.take_out(words[0])
            require(keyword == "prove" or border in group.kept)
            if keyword == "reuse":
                bound = group.kept[border]
            else:
                bound = min([leaf.bound() for leaf in self.leaves(part)])
            if words[1:]:
                group.kept[border] = max(bound, group.kept.get(border, bound))
            node.add_constant(bound)


def granularity(terms: dict[Scope, Table]) -> Fraction:
    scale = 2**1074  # makes every double whole
    divisor = 0
    for table in terms.values():
        finite = [int(cost * scale) for cost in table.values() if cost != math.inf]
        divisor = math.gcd(divisor, *(cost - finite[0] for cost in finite))
    return Fraction(divisor, scale)


def split_header(lines: list[list[str]]) -> tuple[list[list[str]], list[list[str]]]:
    """In version 1 the labeling may stand anywhere."""
    version, body = lines[0][1], lines[1:-1]
    header = [words for words in body if version == "1" and words[0] == "labeling"]
    body = [words for words in body if version == "2" or words[0] != "labeling"]
    keywords = ("unit",) if version == "1" else ("unit", "model", "best", "labeling")
    while body and body[0][0] in keywords:
        header.append(body.pop(0))
    return header, body


def stated(header: list[list[str]], keyword: str, pattern: str) -> int | None:
    found = [" ".join(words[1:]) for words in header if words[0] == keyword]
    require(len(found) <= 1 and all(re.fullmatch(pattern, text) for text in found))
    return int(found[0]) if found else None


def listed(
    header: list[list[str]], sizes: list[int], terms: dict[Scope, Table]
) -> dict[Scope, Cost]:
    energies: dict[Scope, Cost] = {}
    for keyword, *words in header:
        require(not (keyword == "best" and energies) and (words or keyword == "labeling"))
        if keyword == "labeling":
            require(len(words) == len(sizes))
            x = tuple(ascending([word], size)[0] for word, size in zip(words, sizes, strict=True))
            require(x not in energies)
            energies[x] = total(table[tuple(x[i] for i in scope)] for scope, table in terms.items())
    require(all(a <= b for a, b in itertools.pairwise(energies.values())))
    require(math.inf not in energies.values())
    return energies


def check(model: str, certificate: str) -> str:
    sizes, terms = read_model(model)
    lines = records(certificate)
    require(
        lines
        and re.fullmatch("lpmap-certificate [12]", " ".join(lines[0]))
        and lines[-1] == ["end"]
    )
    header, body = split_header(lines)
    exponent, best = stated(header, "unit", "-?[0-9]+"), stated(header, "best", "0*[1-9][0-9]*")
    energies, step = listed(header, sizes, terms), granularity(terms)
    require(len(energies) <= (best or 1))
    rules = {"move", "drop", "branch", "leaf"}
    if lines[0][1] == "2":
        rules |= {"group", "prove", "reuse"} if best else {"group", "prove", "reuse", "prefer"}
    proof = Proof(body, None if exponent is None else Fraction(2) ** exponent, rules)

    def closes(bound: Cost, energy: Cost) -> bool:
        return bound >= energy or (energy != math.inf and energy - bound < step)

    rest: Cost = math.inf
    for leaf in proof.leaves(Node([tuple(range(size)) for size in sizes], dict(terms))):
        bound, x = leaf.bound(), sum(leaf.left, ())
        if not (best and x in energies and closes(bound, energies[x])):
            rest = min(rest, bound)
    require(next(proof.lines, None) is None)
    greatest = total(
        max((c for c in t.values() if c != math.inf), default=Fraction(0)) for t in terms.values()
    )
    if lines[0][1] == "2" and rest > greatest:
        rest = math.inf
    ranked = [*energies.values(), math.inf]
    if not energies:
        return "infeasible inf inf" if rest == math.inf else f"bounded {rest} inf"
    is_optimal = closes(rest, ranked[min(len(energies), (best or 1) - 1)])
    lower = ranked[0] if closes(rest, ranked[0]) else rest
    return f"{'optimal' if is_optimal else 'bounded'} {lower} {ranked[0]}"


if __name__ == "__main__":
    for pair in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
        try:
            print(check(*pair))
        except Rejected:
            print("rejected")
