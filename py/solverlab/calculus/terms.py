"""Formulas as sums of terms, and how a textbook would write such a sum."""

import math
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import NamedTuple, TypeAlias

from solverlab.formula.functions import FUNCTIONS
from solverlab.formula.tree import ONE, ZERO, Node, call, node, number, walk
from solverlab.formula.typeset import is_decimal

Exponent: TypeAlias = int | Fraction
Powers: TypeAlias = dict[Node, Exponent]
Monomial: TypeAlias = frozenset[tuple[Node, Exponent]]
Sum: TypeAlias = dict[Monomial, Fraction]  # No coefficient is zero.

UNIT: Monomial = frozenset()
_MOST_BITS = 1000
_MOST_DIVISORS, _PLAIN_DENOMINATOR = 4, 12
_RANKS = {"number": 0, "constant": 1, "name": 2, "exp": 3, "pow": 3, "add": 4}
_RANKS |= {function: 6 + index for index, function in enumerate(FUNCTIONS) if function != "exp"}
_RANKS |= {"tan": _RANKS["cot"], "tanh": _RANKS["coth"]}  # As in sec x tan x.


class Term(NamedTuple):
    """A coefficient times powers of bases."""

    coefficient: Fraction
    monomial: Monomial = UNIT

    def alone(self) -> Sum:
        return {self.monomial: self.coefficient} if self.coefficient else {}


def terms(total: Sum) -> list[Term]:
    return [Term(coefficient, monomial) for monomial, coefficient in total.items()]


def include(total: Sum, other: Sum, times: Exponent = 1) -> None:
    """Add a multiple of the other sum to the total."""
    for monomial, coefficient in other.items():
        total[monomial] = total.get(monomial, 0) + coefficient * times
        if not total[monomial]:
            del total[monomial]


def scaled(total: Sum, times: Exponent) -> Sum:
    return {monomial: coefficient * times for monomial, coefficient in total.items() if times}


def constant(total: Sum) -> Fraction | None:
    """The sum's value, if it is just a number."""
    return total.get(UNIT, Fraction(0)) if total.keys() <= {UNIT} else None


def exact_power(base: Fraction, exponent: Exponent) -> Fraction | None:
    """A nonzero number to a power, if that is a fraction. Raises OverflowError if it is vast."""
    if exponent.denominator > 1:
        if base < 0 or exponent.denominator > 64:
            return None
        top, bottom = (
            round(part ** (1 / exponent.denominator)) for part in base.as_integer_ratio()
        )
        if Fraction(top, bottom) ** exponent.denominator != base:
            return None
        base = Fraction(top, bottom)
    bits = max(base.numerator.bit_length(), base.denominator.bit_length()) - 1
    if bits * abs(exponent.numerator) > _MOST_BITS:
        raise OverflowError
    return base**exponent.numerator


class Writer:
    """Turns sums into trees, in the formula's style of numbers.

    If it has `decimals`, 3/5 is written 0.6. If it divides by 0.026, so do they: not by 13/500.
    """

    def __init__(self, formula: Node) -> None:
        self.decimals = any(part.exact.denominator > 1 for part in walk(formula))
        below = walk(*(part.args[1] for part in walk(formula) if part.op == "div"))
        typed = [abs(part.exact) for part in below if part.exact.denominator > 1][:_MOST_DIVISORS]
        self.divisors = [
            math.prod(some, start=Fraction(1))
            for n in (1, 2, 3)
            for some in combinations_with_replacement(typed, n)
        ]
        self.seen: dict[Node, int] = {}

    def ordered(self, monomial: Monomial) -> list[tuple[Node, Exponent]]:
        """Numbers, parameters, variables, exponentials, brackets, then functions."""
        return sorted(monomial, key=lambda power: self.rank(power[0]))

    def rank(self, base: Node) -> tuple[float, bool, str, int]:
        rank: float = _RANKS.get(base.op, 5)
        if base.op == "add" and base.depth < 4:
            rank = _bracket_rank(base)
        return rank, base.name[:1] in "txyz", base.name, self.seen.get(base, 0)

    def sum(self, total: Sum) -> Node:
        parts = sorted(terms(total), key=lambda term: term.monomial == UNIT)
        if all(base.op == "name" for monomial in total for base, _ in monomial):
            parts.sort(key=self._by_degree)
        if len(parts) == 2 and parts[0].coefficient < 0 < parts[1].coefficient:
            parts.reverse()
        written = [self.term(term) for term in parts]
        return node("add", *written) if len(written) > 1 else written[0] if written else ZERO

    def _by_degree(self, term: Term) -> tuple[Exponent, Exponent, list[tuple[object, Exponent]]]:
        powers = self.ordered(term.monomial)
        in_variables = sum(exponent for base, exponent in powers if base.name[0] in "txyz")
        degree = sum(exponent for _, exponent in powers)
        return -in_variables, -degree, [(self.rank(base), -exponent) for base, exponent in powers]

    def term(self, term: Term) -> Node:
        powers = self.ordered(term.monomial)
        negative = term.coefficient < 0
        for index, (base, k) in enumerate(powers):
            if negative and k == 1 and _is_difference(base):  # −(a − b) is b − a.
                turned = node("add", base.args[1].args[0], node("neg", base.args[0]))
                powers[index], negative = (turned, 1), False
        top, bottom = self._split(abs(term.coefficient))
        written = _product(top, [self._power(base, k) for base, k in powers if k > 0])
        under = _product(bottom, [self._power(base, -k) for base, k in powers if k < 0])
        written = written if under is ONE else node("div", written, under)
        return node("neg", written) if negative else written

    def divisor(self, size: Exponent) -> Fraction:
        """The typed decimal, or product of them, that this is best written over; or else 1."""
        if size.denominator > _PLAIN_DENOMINATOR and not is_decimal(Fraction(size)):
            for divisor in self.divisors:
                parts = divisor, size * divisor
                if all(is_decimal(part) and 1e-300 < part < 1e300 for part in parts):
                    return divisor
        return Fraction(1)

    def _split(self, size: Exponent) -> tuple[Node, Node]:
        if (self.decimals or size.denominator > 10**15) and is_decimal(Fraction(size)):
            return number(size), ONE
        if (divisor := self.divisor(size)) != 1:
            return number(size * divisor), number(divisor)
        return number(size.numerator), number(size.denominator)

    def _power(self, base: Node, exponent: Exponent) -> Node:
        if exponent.numerator == 1 and exponent.denominator <= 3:
            return base if exponent == 1 else call("sqrt" if exponent * 2 == 1 else "cbrt", base)
        top, bottom = self._split(exponent)
        return node("pow", base, top if bottom is ONE else node("div", top, bottom))


@lru_cache(maxsize=256)
def _bracket_rank(bracket: Node) -> float:
    """(n − 1) goes with the parameters, and (1 − sin x) after the functions."""
    parts = list(walk(bracket))
    if any(part.op in FUNCTIONS for part in parts):
        return 99
    return _RANKS["add"] if any(part.name in {*"txyz"} for part in parts) else 2.5


def _is_difference(tree: Node) -> bool:
    return tree.op == "add" and [term.op == "neg" for term in tree.args] == [False, True]


def _product(coefficient: Node, factors: list[Node]) -> Node:
    if coefficient is not ONE or not factors:
        factors = [coefficient, *factors]
    return node("mul", *factors) if len(factors) > 1 else factors[0]
