"""Checks a VIPR 1.0 file in exact fractions, so that the tests do not depend on viprchk."""

import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

SENSES = {"G": 1, "E": 0, "L": -1}
Vector = dict[int, Fraction]


def require(holds: bool, what: str) -> None:
    if not holds:
        sys.exit(f"rejected: {what}")


@dataclass(frozen=True)
class Row:
    sense: int
    side: Fraction
    coefficients: Vector
    assumptions: frozenset[int] = frozenset()

    def admits(self, value: Fraction) -> bool:
        return value == self.side or self.sense * (value - self.side) > 0

    def is_absurd(self) -> bool:
        return not self.coefficients and not self.admits(Fraction(0))

    def implies(self, other: "Row") -> bool:
        alike = self.coefficients == other.coefficients and self.sense in (0, other.sense)
        return self.is_absurd() or (alike and other.admits(self.side))


def value_at(coefficients: Vector, point: Vector) -> Fraction:
    return sum((c * point.get(k, 0) for k, c in coefficients.items()), Fraction(0))


class Checker:
    def __init__(self, tokens: Iterator[str]) -> None:
        self.tokens = tokens
        self.rows: list[Row] = []
        self.integers: set[int] = set()
        self.objective: Vector = {}

    def after(self, keyword: str) -> str:
        require(next(self.tokens) == keyword, f"expected {keyword}")
        return next(self.tokens)

    def pairs(self, count: str) -> list[tuple[int, Fraction]]:
        return [(int(next(self.tokens)), Fraction(next(self.tokens))) for _ in range(int(count))]

    def vector(self) -> Vector:
        count = next(self.tokens)
        return self.objective if count == "OBJ" else {k: c for k, c in self.pairs(count) if c}

    def row(self) -> Row:
        next(self.tokens)  # its name
        return Row(SENSES[next(self.tokens)], Fraction(next(self.tokens)), self.vector())

    def is_whole(self, coefficients: Vector) -> bool:
        return all(k in self.integers and c.denominator == 1 for k, c in coefficients.items())

    def combination(self) -> Row:
        parts = [(self.rows[k], m) for k, m in self.pairs(next(self.tokens)) if m]
        senses = {row.sense * (1 if m > 0 else -1) for row, m in parts} - {0}
        require(len(senses) <= 1, "a sum of opposite inequalities")
        total: Vector = {}
        for row, multiplier in parts:
            for k, c in row.coefficients.items():
                total[k] = total.get(k, 0) + multiplier * c
        side = sum((m * row.side for row, m in parts), Fraction(0))
        assumed = frozenset(k for row, _ in parts for k in row.assumptions)
        return Row(sum(senses), side, {k: c for k, c in total.items() if c}, assumed)

    def rounded(self) -> Row:
        row = self.combination()
        require(self.is_whole(row.coefficients) and row.sense != 0, "rounding of fractions")
        return replace(row, side=Fraction(row.sense * math.ceil(row.sense * row.side)))

    def union(self, claim: Row) -> Row:
        first, low, second, high = (int(next(self.tokens)) for _ in range(4))
        below, above = sorted((self.rows[low], self.rows[high]), key=lambda row: row.sense)
        require((below.sense, above.sense) == (-1, 1), "a branch without two directions")
        require(below.coefficients == above.coefficients, "a branch on two different sums")
        require(self.is_whole(below.coefficients) and below.side.denominator == 1, "fractions")
        require(below.side + 1 == above.side, "a branch with a gap")
        require(all(self.rows[k].implies(claim) for k in (first, second)), "a weaker case")
        left = (self.rows[first].assumptions - {low}) | (self.rows[second].assumptions - {high})
        return replace(claim, assumptions=left)

    def derive(self) -> None:
        claim = self.row()
        rule = self.after("{")
        require(rule in ("asm", "lin", "rnd", "uns"), f"the rule {rule}")
        if rule == "asm":
            shown = replace(claim, assumptions=frozenset([len(self.rows)]))
        elif rule == "uns":
            shown = self.union(claim)
        else:
            shown = self.combination() if rule == "lin" else self.rounded()
        require(shown.implies(claim), f"row {len(self.rows)} does not follow")
        self.after("}")
        self.rows.append(replace(claim, assumptions=shown.assumptions))

    def read_program(self) -> None:
        self.after("VER")
        for _ in range(int(self.after("VAR"))):
            next(self.tokens)
        self.integers = {int(next(self.tokens)) for _ in range(int(self.after("INT")))}
        require(self.after("OBJ") == "min", "no minimisation")
        self.objective = self.vector()
        count = int(self.after("CON"))
        next(self.tokens)  # how many of them are bounds
        self.rows = [self.row() for _ in range(count)]

    def solution_value(self) -> Fraction:
        next(self.tokens)  # its name
        point = self.vector()
        require(self.is_whole(point), "a fractional solution")
        require(all(r.admits(value_at(r.coefficients, point)) for r in self.rows), "no solution")
        return value_at(self.objective, point)

    def verdict(self) -> str:
        self.read_program()
        is_range = self.after("RTP") == "range"
        lower, upper = (next(self.tokens), next(self.tokens)) if is_range else ("inf", "inf")
        values = [self.solution_value() for _ in range(int(self.after("SOL")))]
        require(upper == "inf" or any(v <= Fraction(upper) for v in values), "the upper bound")
        for _ in range(int(self.after("DER"))):
            self.derive()
        goal = Row(1, Fraction(lower), self.objective) if is_range else Row(1, Fraction(1), {})
        require(any(not r.assumptions and r.implies(goal) for r in self.rows), "the lower bound")
        return f"optimal value range [{lower}, {upper}]" if is_range else "infeasibility"


if __name__ == "__main__":
    lines = [line for line in Path(sys.argv[1]).read_text().splitlines() if line[:1] != "%"]
    print("Successfully verified", Checker(iter(" ".join(lines).split())).verdict())
