"""The shortest of a few standard forms: collected, multiplied out, or factored over one bar."""

import math
from fractions import Fraction

from solverlab.calculus.algebra import Algebra
from solverlab.calculus.identities import multiply
from solverlab.calculus.terms import UNIT, Monomial, Powers, Sum, Term, include, scaled, terms
from solverlab.formula.tree import Node, call, size

# Effort is counted in factors handled. Past these limits, a sum is collected and no more.
_MOST_EFFORT_A_SUM = 6_000
_MOST_EFFORT = 25_000
_FREE_EFFORT = 200  # A small sum is always reworked, however many there are.
_MOST_LEVELS = 6
_LARGEST_REWORKED = 600
_ONE = Fraction(1)

# The square of the first is a + b times the square of the second.
_SQUARES = {
    "cos": ("sin", 1, -1),
    "sin": ("cos", 1, -1),
    "sec": ("tan", 1, 1),
    "tan": ("sec", -1, 1),
    "csc": ("cot", 1, 1),
    "cot": ("csc", -1, 1),
    "cosh": ("sinh", 1, 1),
    "sinh": ("cosh", -1, 1),
    "sech": ("tanh", 1, -1),
    "tanh": ("sech", 1, -1),
}


def simplify(tree: Node) -> Node:
    """A tree that has the same value wherever this one has a value."""
    return Simplifier(tree).simplify(tree)


class Simplifier(Algebra):
    """Simplifies trees that are made from one formula, and keeps to its style of numbers."""

    def __init__(self, formula: Node) -> None:
        super().__init__(formula)
        self._factored: dict[Node, Term] = {}
        self._allowance = _MOST_EFFORT
        self._limit = 0

    def simplify(self, tree: Node) -> Node:
        try:
            collected = self.read(tree)
            start = self.spent
            self._limit = start + min(max(self._allowance, _FREE_EFFORT), _MOST_EFFORT_A_SUM)
            shortest = self._shortest(collected)
            self._allowance -= max(self.spent - start - _FREE_EFFORT, 0)
            return self.write(shortest)
        except OverflowError:  # A coefficient is too large for a float.
            return tree

    def length(self, total: Sum) -> int:
        return size(self.writer.sum(total))

    def _shortest(self, collected: Sum) -> Sum:
        if _is_plain(collected) or self.length(collected) > _LARGEST_REWORKED:
            return collected
        expanded = self.expand(collected)
        forms = [collected] if expanded is None else [collected, self.use_squares(expanded)]
        # Textbooks leave 2x + 2y as it is, but do not multiply out (x − 1)²(4x − 1).
        if _is_plain(forms[-1]) and self.length(forms[-1]) <= self.length(collected) + 2:
            squares = ({b for b, k in monomial if b.args and k >= 2} for monomial in collected)
            shared = set.intersection(*squares)
            return self.unwrap(self.factor(collected)) if shared else forms[-1]
        forms += [self.unwrap(self.factor(form)) for form in forms]
        return min(forms, key=self.length)

    def expand(self, total: Sum) -> Sum | None:
        """The sum with every bracket above the bar multiplied out, unless that takes long."""
        done: Sum = {}
        waiting, limit = terms(total)[::-1], (self.spent + self._limit) // 2
        while waiting:
            coefficient, monomial = term = waiting.pop()
            ordered = self.writer.ordered(monomial)
            base = next(
                (b for b, k in ordered if k >= 1 and len(self.brackets.get(b, ())) > 1), None
            )
            if base is None:
                include(done, term.alone())
                continue
            powers = dict(ordered)
            whole = math.floor(powers[base])
            multiply(powers, base, -whole)
            partial = {frozenset(powers.items()): coefficient}
            for _ in range(whole):
                if self.spent + len(partial) * len(self.brackets[base]) > limit or whole > 20:
                    return None
                partial = self._times(partial, self.brackets[base])
            waiting += terms(partial)[::-1]
        return done

    def _times(self, one: Sum, other: Sum) -> Sum:
        return self.add(
            self.product([(first, 1), (second, 1)]).alone()
            for first in terms(one)
            for second in terms(other)
        )

    def use_squares(self, total: Sum) -> Sum:
        """Apply sin² + cos² = 1 and its relatives, wherever that shortens the sum."""
        squared = [b for monomial in total for b, k in self.writer.ordered(monomial) if k >= 2]
        for base in dict.fromkeys(base for base in squared if base.op in _SQUARES):
            if self.spent > self._limit:
                break
            partner, offset, times = _SQUARES[base.op]
            other = call(partner, *base.args)
            self.atom(other)
            square = self.base({UNIT: Fraction(offset), frozenset({(other, 2)}): Fraction(times)})
            swapped = self.add(self._swap(term, base, square) for term in terms(total))
            rewritten = self.expand(swapped)
            if rewritten is not None and len(rewritten) < len(total):
                total = rewritten
        return total

    def _swap(self, term: Term, base: Node, square: Node) -> Sum:
        powers = dict(term.monomial)
        pairs = max(powers.get(base, 0) // 2, 0)
        multiply(powers, base, -2 * pairs)
        multiply(powers, square, pairs)
        return {frozenset(powers.items()): term.coefficient}

    def factor(self, total: Sum, level: int = 0) -> Term:
        """The sum over one denominator, with common factors taken out and canceled."""
        total = self.add(self._factor_brackets(term, level).alone() for term in terms(total))
        if len(total) < 2:
            return self.term(total)
        common, rest = self._take_common(total)
        forms = [self.product([(common, 1), (self.term(rest), 1)])]
        expanded = self.expand(rest)
        if expanded is not None:
            more, rest = self._take_common(self.use_squares(expanded))
            forms.insert(0, self._cancel(self.product([(common, 1), (more, 1)]), rest))
        return min(forms, key=lambda form: self.length(form.alone()))

    def _factor_brackets(self, term: Term, level: int) -> Term:
        factors = [(Term(term.coefficient), 1)]
        for base, exponent in self.writer.ordered(term.monomial):
            if level < _MOST_LEVELS and base not in self._factored and self.brackets.get(base):
                self._factored[base] = self.factor(self.brackets[base], level + 1)
            inner = self._factored.get(base)
            if inner is None or not inner.coefficient:
                factors.append((Term(_ONE, frozenset({(base, exponent)})), 1))
            elif exponent.denominator == 1:
                factors.append((inner, exponent.numerator))
            else:
                factors.append((self._root_of_factors(base, inner, exponent), 1))
        return self.product(factors)

    def _root_of_factors(self, base: Node, factored: Term, exponent: int | Fraction) -> Term:
        """Factor under a root only to clear fractions: √(1 − x²/4) is √(4 − x²)/2."""
        has_bar = factored.coefficient.denominator > 1 or any(k < 0 for _, k in factored.monomial)
        if has_bar:
            return self.root(factored, exponent)
        return Term(_ONE, frozenset({(base, exponent)}))

    def _take_common(self, total: Sum) -> tuple[Term, Sum]:
        if len(total) < 2:
            return self.term(total), {UNIT: _ONE}
        rows = [dict(self.writer.ordered(monomial)) for monomial in total]
        bases = dict.fromkeys(base for row in rows for base in row)
        least = {base: min(row.get(base, 0) for row in rows) for base in bases}
        content = Fraction(
            math.gcd(*(coefficient.numerator for coefficient in total.values())),
            math.lcm(*(coefficient.denominator for coefficient in total.values())),
        )
        if self.writer.decimals and content.denominator > 1:
            content = 1 / self.writer.divisor(content)
        common = Term(content, frozenset((base, k) for base, k in least.items() if k))
        rest = self.add(self.product([(term, 1), (common, -1)]).alone() for term in terms(total))
        return common, rest

    def _cancel(self, common: Term, rest: Sum) -> Term:
        """Divide the rest by each bracket of the denominator that goes into it."""
        powers = dict(self.writer.ordered(common.monomial))
        for base in list(powers):
            while (
                len(rest) > 1 and powers.get(base, 0) < 0 and len(self.brackets.get(base, ())) > 1
            ):
                quotient = self._divide(rest, self.brackets[base])
                if quotient is None:
                    break
                rest = quotient
                multiply(powers, base, 1)
        common = Term(common.coefficient, frozenset(powers.items()))
        return self.product([(common, 1), (self.term(rest), 1)])

    def _divide(self, top: Sum, bottom: Sum) -> Sum | None:
        """The quotient by long division, if it leaves no remainder."""
        bases = sorted({b for monomial in bottom for b, _ in monomial}, key=self.writer.rank)

        def degrees(monomial: Monomial) -> list[int | Fraction]:
            powers: Powers = dict(monomial)
            return [powers.get(base, 0) for base in bases]

        leading = max(terms(bottom), key=lambda term: degrees(term.monomial))
        quotient: Sum = {}
        remainder = dict(top)
        for _ in range(2 * len(top)):
            first = max(terms(remainder), key=lambda term: degrees(term.monomial))
            step = self.product([(first, 1), (leading, -1)])
            if any(k < 0 for _, k in step.monomial):
                return None
            include(quotient, step.alone())
            include(remainder, scaled(self._times(step.alone(), bottom), -1))
            if not remainder:
                return quotient
            if self.spent > self._limit:
                break
        return None


def _is_plain(total: Sum) -> bool:
    """Whether the sum holds only powers of names and numbers."""
    return all(not base.args for monomial in total for base, _ in monomial)
