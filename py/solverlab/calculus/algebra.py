"""Collecting like terms and like factors.

Every rewriting keeps the value wherever the formula had one: √(x²) is |x|, and never x.
"""

from collections.abc import Iterable
from fractions import Fraction

from solverlab.calculus.identities import merge_signs, merge_trigonometry, multiply
from solverlab.calculus.terms import (
    UNIT,
    Exponent,
    Monomial,
    Powers,
    Sum,
    Term,
    Writer,
    constant,
    exact_power,
    include,
    scaled,
    terms,
)
from solverlab.formula.spelling import INVERSES
from solverlab.formula.tree import ONE, PI, TWO, ZERO, E, Node, call, node, sub, walk

_ONE = Fraction(1)
_ROOTS = {"sqrt": Fraction(1, 2), "cbrt": Fraction(1, 3)}
_POSITIVE = {"exp", "cosh", "sech", "sigmoid", "softplus", "abs"}
_KNOWN_VALUES = {
    **dict.fromkeys([(name, ZERO) for name in ("sin", "tan", "asin", "atan", "sinh", "tanh")], 0),
    ("cos", ZERO): 1,
    ("cosh", ZERO): 1,
    ("ln", ONE): 0,
    ("ln", E): 1,
    ("sin", PI): 0,
    ("cos", PI): -1,
}


class Algebra:
    """Reads trees as sums of terms. Equal parts get the same base, so that they can cancel."""

    def __init__(self, formula: Node) -> None:
        self.writer = Writer(formula)
        self.spent = 0
        self.sums: dict[Node, Sum] = {}  # What each tree that was read or written stands for.
        self.brackets: dict[Node, Sum] = {}  # The bases that are sums or products themselves.
        self._written: dict[frozenset[tuple[Monomial, Fraction]], Node] = {}
        self._raised: dict[Node, tuple[Node, Sum]] = {}  # Bases such as e^x: root and exponent.
        self._insides: dict[Node, Node] = {}

    def read(self, tree: Node) -> Sum:
        for part in walk(tree, known=self.sums):
            self.sums[part] = self._combine(part, [self.sums[arg] for arg in part.args])
        return self.sums[tree]

    def write(self, total: Sum) -> Node:
        key = frozenset(total.items())
        if key not in self._written:
            self._written[key] = self.writer.sum(total)
            self.sums.setdefault(self._written[key], total)
        return self._written[key]

    def _combine(self, part: Node, args: list[Sum]) -> Sum:
        match part.op:
            case "number":
                return Term(part.exact).alone()
            case "add":
                return self.add(args)
            case "neg":
                return scaled(args[0], -1)
            case "mul":
                return self.unwrap(self.product((self.term(arg), 1) for arg in args))
            case "div":
                return self.unwrap(self.product(zip(map(self.term, args), (1, -1), strict=True)))
            case "pow":
                try:
                    return self.power(*args)
                except OverflowError:  # As in 9^9^9, which is best left as it is.
                    return self.atom(part)
            case "exp":
                return self.power(self.atom(E), args[0])
            case "sqrt" | "cbrt":
                return self.power(args[0], {UNIT: _ROOTS[part.op]})
        return self._call(part.op, args) if args else self.atom(part)

    def atom(self, base: Node) -> Sum:
        self.writer.seen.setdefault(base, len(self.writer.seen))
        return {frozenset({(base, 1)}): _ONE}

    def add(self, sums: Iterable[Sum]) -> Sum:
        total: Sum = {}
        for other in sums:
            include(total, other)
        return total

    def _call(self, function: str, args: list[Sum]) -> Sum:
        u, *others = map(self.write, args)
        if (function, u) in _KNOWN_VALUES:
            return Term(Fraction(_KNOWN_VALUES[function, u])).alone()
        if (function, u.op) == ("ln", "exp") or INVERSES.get(function) == u.op:
            return self.read(u.args[0])
        if (function, u.op) in {("cos", "asin"), ("sin", "acos")}:
            return self.read(call("sqrt", sub(ONE, node("pow", u.args[0], TWO))))
        if function == "sigmoid" and (mirrored := self._mirrored_sigmoid(args[0])):
            return mirrored
        if function in {"abs", "sign"}:
            if (value := constant(args[0])) is not None:
                return Term(abs(value) if function == "abs" else value / (abs(value) or 1)).alone()
            if function == "abs" and u.op in _POSITIVE:
                return args[0]
            return self._signed(function, args[0])
        return self.atom(call(function, u, *others))

    def _signed(self, function: str, inside: Sum) -> Sum:
        """|u| or sign u, in terms of −u if that has been met."""
        flipped = len(inside) > 1 and self.term(inside).coefficient < 0
        u = self.base(scaled(inside, -1) if flipped else inside)
        self._insides |= {call("abs", u): u, call("sign", u): u}
        return scaled(self.atom(call(function, u)), -1 if flipped and function == "sign" else 1)

    def _mirrored_sigmoid(self, u: Sum) -> Sum | None:
        """s(−u) as 1 − s(u), if s(u) has been met."""
        opposite = self._written.get(frozenset(scaled(u, -1).items()))
        if not u or opposite is None or call("sigmoid", opposite) not in self.writer.seen:
            return None
        return self.add([{UNIT: _ONE}, scaled(self.atom(call("sigmoid", opposite)), -1)])

    def base(self, total: Sum) -> Node:
        """The sum as one base, in brackets if it needs them."""
        written = self.write(total)
        if total != self.atom(written):
            self.brackets[written] = total
        return written

    def term(self, total: Sum) -> Term:
        """The sum as one term. A bracket and its negative share a base."""
        if len(total) < 2:
            return terms(total)[0] if total else Term(Fraction(0))
        negative = scaled(total, -1)
        if self._written.get(frozenset(total.items())) not in self.brackets and (
            self._written.get(frozenset(negative.items())) in self.brackets
            or all(coefficient < 0 for coefficient in total.values())
        ):
            return Term(-_ONE, frozenset({(self.base(negative), 1)}))
        return Term(_ONE, frozenset({(self.base(total), 1)}))

    def unwrap(self, term: Term) -> Sum:
        """The term as a sum, without brackets that nothing multiplies."""
        if len(term.monomial) == 1 and abs(term.coefficient) == 1:
            ((base, exponent),) = term.monomial
            if exponent == 1 and base in self.brackets:
                return scaled(self.brackets[base], term.coefficient)
        return term.alone()

    def power(self, base: Sum, exponent: Sum) -> Sum:
        ratio = constant(exponent)
        if ratio is None and len(exponent) == 1 and base == self.atom(E):
            times, monomial = terms(exponent)[0]
            if (part := self.write({monomial: _ONE})).op == "ln":  # e^(3 ln u) is u³.
                return self.power(self.read(part.args[0]), {UNIT: times})
        if ratio is None:
            return self.atom(self._raise(self.base(base), exponent))
        if ratio.denominator == 1:
            return self.unwrap(self.product([(self.term(base), ratio.numerator)]))
        if len(base) == 1:
            return self.unwrap(self.root(terms(base)[0], ratio))
        return self.tidy(_ONE, {self.base(base): ratio}).alone()

    def _raise(self, root: Node, exponent: Sum) -> Node:
        written = self.write(exponent)
        raised = call("exp", written) if root is E else node("pow", root, written)
        self._raised[raised] = root, exponent
        self.atom(raised)
        return raised

    def root(self, term: Term, exponent: Exponent) -> Term:
        """A term to a power that is not whole. What may be negative stays under one root."""
        powers: Powers = {}
        under: Powers = {}
        for base, k in self.writer.ordered(term.monomial):
            if base.op in _POSITIVE or k.denominator % 2 == 0:
                multiply(powers, base, k * exponent)
            elif k.numerator % 2:
                under[base] = k
            elif exponent.denominator % 2:
                multiply(powers, base, k * exponent)
            else:
                size = self._call("abs", [self.brackets.get(base) or self.atom(base)])
                multiply(powers, self.base(size), k * exponent)
        outside = exact_power(abs(term.coefficient), exponent)
        inside = term.coefficient / (abs(term.coefficient) if outside else 1)
        if inside == 1 and len(under) < 2:
            for base, k in under.items():
                multiply(powers, base, k * exponent)
        else:
            multiply(powers, self.base({frozenset(under.items()): inside}), exponent)
        return self.tidy(outside or _ONE, powers)

    def product(self, factors: Iterable[tuple[Term, int]]) -> Term:
        """The product of whole powers of terms."""
        coefficient = _ONE
        powers: Powers = {}
        for term, exponent in factors:
            if term.coefficient == 0 and exponent < 0:
                multiply(powers, ZERO, exponent)
            elif term.coefficient != 1:
                coefficient *= exact_power(term.coefficient, exponent) or 0
            for base, k in self.writer.ordered(term.monomial):
                multiply(powers, base, k * exponent)
        return self.tidy(coefficient, powers)

    def tidy(self, coefficient: Fraction, powers: Powers) -> Term:
        """The term with like factors merged. `powers` is used up."""
        self.spent += 1 + len(powers)
        self._merge_exponentials(powers)
        merge_signs(powers, self._insides)
        while opened := [base for base, k in powers.items() if self._opens(base, k)]:
            base = opened[0]
            exponent, (inner,) = powers.pop(base), terms(self.brackets[base])
            coefficient *= exact_power(inner.coefficient, exponent) or 0
            for factor, k in self.writer.ordered(inner.monomial):
                multiply(powers, factor, k * exponent)
            self._merge_exponentials(powers)
        merge_trigonometry(powers)
        for base in powers:
            self.writer.seen.setdefault(base, len(self.writer.seen))
        return Term(coefficient, frozenset(powers.items()))

    def _opens(self, base: Node, exponent: Exponent) -> bool:
        """Whether this is a product that needs its brackets no more, as in √(2x)·√(2x)."""
        return exponent.denominator == 1 and len(self.brackets.get(base, ())) == 1

    def _merge_exponentials(self, powers: Powers) -> None:
        """Use x^a·x^b = x^(a + b). A root of a base that may be negative is left apart."""
        groups: dict[Node, list[Node]] = {}
        for base, k in powers.items():
            root = self._raised[base][0] if base in self._raised else None
            if root and (k.denominator == 1 or root.value > 0):
                groups.setdefault(root, []).append(base)
        for root, bases in groups.items():
            plain = powers.get(root, 0)
            plain = plain if plain.denominator == 1 or root.value > 0 else 0
            if not plain and len(bases) == 1 and powers.get(bases[0]) == 1:
                continue
            exponent = Term(Fraction(plain)).alone()
            multiply(powers, root, -plain)
            for base in bases:
                include(exponent, self._raised[base][1], powers.pop(base, 0))
            if (ratio := constant(exponent)) is None:
                multiply(powers, self._raise(root, exponent), 1)
            else:
                multiply(powers, root, ratio)
