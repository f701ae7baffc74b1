"""A derivation told from the outside in, one named rule at a time."""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain, count, groupby, takewhile
from typing import NamedTuple

from solverlab.calculus.derivation import Derivation, derive
from solverlab.calculus.rules import Rule, rule_for
from solverlab.formula.text import text
from solverlab.formula.tree import E, Node, name, names, node, size, substitute
from solverlab.formula.typeset import Level, Math, name_latex, typeset
from solverlab.notation import listing
from solverlab.work import finish

_MOST_SHOWN = 160  # Nodes in one typeset formula.
_DOTS = name("…")
_LAWS = {
    "Constant rule": "A constant does not change.",
    "Identity rule": "The variable changes as fast as itself.",
    "Sum rule": "Differentiate each term on its own.",
    "Difference rule": "Differentiate each term on its own.",
    "Constant multiple rule": "A constant factor stays as it is.",
    "Product rule": "Differentiate one factor at a time, keep the others, and add.",
    "Quotient rule": "$(u/v)' = (u'v - uv')/v^2$.",
    "Power rule": "Bring the exponent down, then lower it.",
    "Reciprocal rule": "$1/u$ is $u^{-1}$, so its derivative is $-1/u^2$.",
    "Exponential rule": "The power stays, times the logarithm of its base.",
    "Square root rule": "This is the power rule with exponent $1/2$.",
    "Absolute value rule": "The slope is $-1$ left of zero and $1$ right of it.",
    "Logarithmic differentiation": r"Base and exponent both vary, so use $u^v = e^{v \ln u}$.",
}


class Step(NamedTuple):
    """One rule applied to one part. Steps of greater `depth` serve the step before them.

    `sides` are the LaTeX formulas that the step shows to be equal. In `explanation`, LaTeX stands
    between dollar signs.
    """

    rule: str
    explanation: str
    sides: tuple[str, ...]
    depth: int
    part: Node
    variable: str
    result: Node

    @property
    def latex(self) -> str:
        return " = ".join(self.sides)

    def __repr__(self) -> str:
        return f"{self.rule}: d/d{self.variable} [{text(self.part)}] = {text(self.result)}"


def abridged(tree: Node, shown: Mapping[Node, Math] | None = None, most: int = _MOST_SHOWN) -> Math:
    """The tree typeset, with dots for its deepest parts if the whole is too long to read."""
    if size(tree) > most:
        cuts = (_cut(tree, depth) for depth in range(1, 13))
        tree = [_DOTS, *takewhile(lambda cut: size(cut) <= most, cuts)][-1]
    return typeset(tree, {**(shown or {}), _DOTS: Math(r"\cdots")})


def _cut(tree: Node, depth: int) -> Node:
    if not tree.args:
        return tree
    if depth == 0:
        return _DOTS
    kept = [_cut(arg, depth - 1) for arg in tree.args[:6]]
    return node(tree.op, *kept, *([_DOTS] if tree.args[6:] else []))


def steps(derivation: Derivation, held_color: str | None = None) -> Iterator[Step]:
    """Each rule, then the steps for its parts, then their assembly. No part is worked twice."""
    teller = _Teller(derivation, held_color)
    stack = [teller.tell(derivation.function, 0, 0)]
    while stack:
        item = next(stack[-1], None)
        if item is None:
            stack.pop()
        elif isinstance(item, Step):
            yield item
        elif item[0] not in teller.told:
            stack.append(teller.tell(*item))


class _Teller:
    """Tells of one part at a time. In place of a part's steps, it yields the arguments for them."""

    def __init__(self, derivation: Derivation, held_color: str | None) -> None:
        self.derivation, self.variable = derivation, derivation.variable
        self.taken = {*names(derivation.function), self.variable}
        self.told = {name(self.variable)}
        self.d = r"\partial " if len(self.taken) > 1 else "d"
        self.shown = {
            name(held): Math(rf"\textcolor{{{held_color}}}{{{name_latex(held)}}}")
            for held in self.taken - {self.variable}
            if held_color
        }

    def tell(self, part: Node, depth: int, chains: int) -> Iterator[Step | tuple[Node, int, int]]:
        self.told.add(part)
        letter = self.letter(chains)
        rule = rule_for(part, self.variable, letter)
        if self.is_short(part) or (
            depth and part.op == "add" and all(map(self.is_short, rule.parts))
        ):
            yield self.step(self.titles(part, rule), self.law(part, rule), part, rule, depth)
        elif rule.outer:
            yield from self.tell_chain(part, rule.parts[0], rule.outer, letter, depth, chains)
        else:
            yield self.opening(part, rule, depth)
            yield from ((inner, depth + 1, chains) for inner in rule.parts)
            yield self.step("Put the parts together", "", part, rule, depth)

    def tell_chain(
        self, part: Node, inner: Node, outer: Node, letter: str, depth: int, chains: int
    ) -> Iterator[Step | tuple[Node, int, int]]:
        u, result = name_latex(letter), self.derivation.slope(part)
        inner_rate = rf"\frac{{{self.d}{u}}}{{{self.d}{name_latex(self.variable)}}}"
        sides: tuple[str, ...] = (
            self.asked(part),
            rf"{self.asked(outer, letter)} \cdot {inner_rate}",
        )
        explanation = (
            f"The inner function is ${u} = {self.math(inner)}$, "
            f"and the outer function is ${self.math(outer)}$."
        )
        yield Step("Chain rule", explanation, sides, depth, part, self.variable, result)
        rule, outer_slope = rule_for(outer, letter), finish(derive(outer, letter)).result
        sides = self.asked(outer, letter), self.math(outer_slope)
        yield Step(rule.title, self.law(outer, rule), sides, depth + 1, outer, letter, outer_slope)
        yield inner, depth + 1, chains + 1
        inner_slope = self.derivation.slope(inner)
        products = (
            self.dotted(slope, inner_slope)
            for slope in (outer_slope, substitute(outer_slope, {letter: inner}))
        )
        explanation = f"Outer times inner, with ${u}$ put back."
        sides = _distinct(self.asked(part), *products, self.math(result))
        yield Step("Multiply", explanation, sides, depth, part, self.variable, result)

    def dotted(self, *factors: Node) -> str:
        written = (abridged(factor, self.shown).at(Level.PRODUCT).text for factor in factors)
        return r" \cdot ".join(written)

    def filled(self, rule: Rule, slope: Callable[[Node], Math]) -> str:
        """The rule's formula, with each part's derivative set apart in it."""
        blanks = {inner: name(f"\0{index}") for index, inner in enumerate(rule.parts[:40])}
        shown = {blank: slope(inner)._replace(apart=True) for inner, blank in blanks.items()}
        return abridged(rule.build(lambda inner: blanks.get(inner, _DOTS)), self.shown | shown).text

    def opening(self, part: Node, rule: Rule, depth: int) -> Step:
        """The rule, with the derivatives of its parts still to be found."""
        plan = self.filled(rule, lambda inner: Math(self.asked(inner), Level.FUNCTION, tall=True))
        sides, result = (self.asked(part), plan), self.derivation.slope(part)
        return Step(rule.title, self.law(part, rule), sides, depth, part, self.variable, result)

    def step(self, title: str, explanation: str, part: Node, rule: Rule, depth: int) -> Step:
        """The rule with the derivatives of its parts in it, and then simplified."""
        slope = self.derivation.slope
        worked = [self.filled(rule, lambda inner: abridged(slope(inner), self.shown))]
        sides = _distinct(self.asked(part), *(worked if rule.parts else []), self.math(slope(part)))
        return Step(title, explanation, sides, depth, part, self.variable, slope(part))

    def core(self, part: Node) -> Rule:
        """The rule for what is left of the part once its constant factors are set aside."""
        while (rule := rule_for(part, self.variable)).title == "Constant multiple rule":
            (part,) = rule.parts
        return rule

    def is_short(self, part: Node) -> bool:
        return not self.core(part).parts

    def titles(self, part: Node, rule: Rule) -> str:
        core = self.core(part).title
        if core in {rule.title, "Identity rule"}:
            return rule.title
        return f"{core}, with a constant factor"

    def law(self, part: Node, rule: Rule) -> str:
        if rule.title == "Exponential rule" and (part.op == "exp" or part.args[0] is E):
            return "With base $e$, it is its own derivative."
        if rule.title not in {"Constant rule", "Constant multiple rule"}:
            return _LAWS.get(rule.title, "")
        inside = {self.variable, *(word for inner in rule.parts for word in names(inner))}
        if held := [f"${name_latex(word)}$" for word in names(part) if word not in inside][:8]:
            fate = "that factor stays as it is" if rule.parts else "this part does not change"
            return f"{listing(held)} {'is' if len(held) == 1 else 'are'} held constant, so {fate}."
        return _LAWS[rule.title]

    def letter(self, index: int) -> str:
        """A name for an inner function that the formula does not use."""
        letters = chain("uvw", (f"u_{number}" for number in count(4)))
        free = (letter for letter in letters if letter not in self.taken)
        return next(letter for place, letter in enumerate(free) if place == index)

    def math(self, tree: Node) -> str:
        return abridged(tree, self.shown).text

    def asked(self, tree: Node, variable: str | None = None) -> str:
        by = name_latex(variable or self.variable)
        return rf"\frac{{{self.d.strip()}}}{{{self.d}{by}}}\left[{self.math(tree)}\right]"


def _distinct(*sides: str) -> tuple[str, ...]:
    return tuple(side for side, _ in groupby(sides))
