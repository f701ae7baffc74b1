"""Parse tree to expression tree, with a note wherever a formula has a second reading."""

from typing import TYPE_CHECKING, Any, NamedTuple

from solverlab.formula.brackets import MOST_LEVELS, too_deep
from solverlab.formula.slips import decimal_comma
from solverlab.formula.source import Source, Token
from solverlab.formula.spelling import FORMS, INVERSES
from solverlab.formula.tree import Node, call, node, number
from solverlab.notation import count

if TYPE_CHECKING:
    from lark import Tree

# Each level of brackets can hold a sum, a sign, a product, a quotient, a power and a function.
_MOST_DEPTH = 6 * (MOST_LEVELS + 1)
_ENCLOSING = {"|": "abs", "⌊": "floor", "⌈": "ceil"}
_OF_ANGLES = {"sin", "cos", "tan", "sec", "csc", "cot"}
_DEGREES = {"∛": 3, "³√": 3, "∜": 4, "⁴√": 4}


class Head(NamedTuple):
    """A function's name, with the base and the power written on it, as in log_2^3."""

    function: Token
    base: Token | None
    exponent: Token | None

    @property
    def start(self) -> int:
        return self.function.start


class Builder:
    """One method for each rule of the grammar. A phrase is a Token whose kind is its rule."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.plain_logs: list[Token] = []
        self.angles: list[Token] = []
        self.large_angles: dict[Token, str] = {}  # Each as it would be typed in degrees.
        self.bare_arguments: dict[int, Token] = {}  # Those with no brackets, by where they end.
        self.bare_exponents: dict[int, Token] = {}
        # Operands that may be meant to run on, by where they end: their place, and their start.
        self.open_ended: dict[int, tuple[str, int]] = {}

    def sides(self, parsed: "Tree[Any]") -> list[Token]:
        """The one or two sides of a formula, with the equals sign between them."""
        order, stack = [], [parsed]
        while stack:
            order.append(rule := stack.pop())
            stack += [child for child in rule.children if not isinstance(child, Token)]
        built: dict[int, Any] = {}
        for rule in reversed(order):
            parts = [built.pop(id(child), child) for child in rule.children]
            built[id(rule)] = parts if rule is parsed else self.phrase(str(rule.data), parts)
        sides: list[Token] = built[id(parsed)]
        return sides

    def phrase(self, rule: str, parts: list[Any]) -> Token | Head:
        if rule == "head":
            marked = {mark.kind: part for mark, part in zip(parts[1::2], parts[2::2], strict=True)}
            return Head(parts[0], marked.get("BASE"), marked.get("POWER"))
        tree: Node = getattr(self, rule)(*parts)
        if tree.depth > _MOST_DEPTH:
            raise too_deep(self.source, parts[0].start, parts[-1].end)
        return Token(rule, parts[0].start, parts[-1].end, tree=tree)

    def sum(self, first: Token, *rest: Token) -> Node:
        terms = map(self.sign, rest[::2], rest[1::2])
        return node("add", first.tree, *terms)

    def sign(self, sign: Token, operand: Token) -> Node:
        return node("neg", operand.tree) if sign.kind == "MINUS" else operand.tree

    def term(self, *typed: Token) -> Node:
        parts, factors = self.with_whole_divisors(typed), list[Node]()
        for index, part in enumerate(parts):
            if part.kind in {"TIMES", "OVER"}:
                continue
            before = parts[index - 1].kind if index else "TIMES"
            if before == "OVER":
                factors = [node("div", _product(factors), part.tree)]
                self.note_divisor(parts[index - 2], part)
                continue
            factors.append(part.tree)
            if before != "TIMES":
                self.note_reach(parts, index)
            elif index and part.tree.mask and not parts[index - 2].tree.mask:
                self.note_argument(parts[index - 2], part)
        return _product(factors)

    def with_whole_divisors(self, typed: tuple[Token, ...]) -> list[Token]:
        """A word stays together under the bar, so Ea/RT means the same whether or not it splits."""
        parts: list[Token] = []
        for part in typed:
            divides = len(parts) > 1 and parts[-2].kind == "OVER"
            if divides and self.source.text[parts[-1].start : part.start + 1].isalpha():
                product = node("mul", parts[-1].tree, part.tree)
                parts[-1] = parts[-1]._replace(end=part.end, tree=product)
            else:
                parts.append(part)
        return parts

    def note_reach(self, parts: list[Token], index: int) -> None:
        """Say so when a factor might have been meant for the divisor or exponent before it."""
        before, last = parts[index - 1], index
        touches = parts[index].start == before.end and parts[index].kind != "group"
        if index > 1 and parts[index - 2].kind == "OVER":
            place, start = "under the fraction bar", before.start
        elif touches and before.end in self.open_ended:
            place, start = self.open_ended[before.end]
        else:
            return
        if place in self.source.notes:
            return
        while last + 1 < len(parts) and parts[last + 1].start == parts[last].end:
            if parts[last + 1].kind in {"TIMES", "OVER"}:
                break
            last += 1
        self.note_outside(place, start, parts[index].start, parts[last].end)

    def note_divisor(self, top: Token, bottom: Token) -> None:
        """Say so when the divisor of sin x/2, x^1/2 or e^-t/tau was likely meant to go inside."""
        if not bottom.tree.mask:
            self.note_argument(top, bottom)
        exponent = self.bare_exponents.get(top.end)
        if not exponent or top.tree.op != "pow" or top.tree.args[1] is not exponent.tree:
            return
        is_decay = exponent.tree.op == "neg" and not top.tree.args[0].mask and exponent.tree.mask
        if is_decay or exponent.tree.ratio in {1, -1}:  # Nobody writes a first power.
            self.note_outside("in the exponent", exponent.start, top.end, bottom.end)

    def note_argument(self, before: Token, after: Token) -> None:
        """Say so when an argument with no brackets stops at an unspaced sign, as in sin 2*x."""
        argument = self.bare_arguments.get(before.end)
        if argument and after.start == before.end + 1:
            self.note_outside("inside the function", argument.start, before.end, after.end)

    def note_outside(self, place: str, start: int, middle: int, end: int) -> None:
        """Offer brackets from start to end, which bring in the text from the middle on."""
        mend = self.source.mend("Move it there", start, end, f"({self.source.text[start:end]})")
        self.source.note(place, f"{self.source.quote(middle, end)} is not {place}.", mend)

    def run(self, *factors: Token) -> Node:
        return _product([factor.tree for factor in factors])

    def power(self, base: Token, _: Token, exponent: Token) -> Node:
        if self.source.text[exponent.end - 1].isalnum() and exponent.kind != "group":
            self.bare_exponents[exponent.end] = exponent
            # In x^2y the 2 is surely the whole exponent; in e^2x it may not be.
            if not base.tree.mask or exponent.tree.mask:
                self.open_ended[exponent.end] = "in the exponent", exponent.start
        return node("pow", base.tree, exponent.tree)

    def group(self, opener: Token, inside: Token, _: Token) -> Node:
        function = _ENCLOSING.get(opener.text)
        return call(function, inside.tree) if function else inside.tree

    def fraction(self, _: Token, top: Token, bottom: Token) -> Node:
        return node("div", top.tree, bottom.tree)

    def root(self, sign: Token, *parts: Token) -> Node:
        degree = parts[1].tree if len(parts) > 1 else number(_DEGREES.get(sign.text, 2))
        if parts[-1].kind == "NUMBER":
            self.open_ended[parts[-1].end] = "under the root", parts[-1].start
        return FORMS["root"].build(parts[-1].tree, degree)

    def call(self, head: Head, opener: Token, *rest: Token) -> Node:
        args = [arg.tree for arg in rest[::2]]
        if opener.text in _ENCLOSING:
            if len(args) > 1:
                raise self.source.error("@ was not expected there.", rest[1].start, rest[1].end)
            args = [call(_ENCLOSING[opener.text], args[0])]
        if len(args) == 1:
            self.note_radians(head, rest[0])
        elif head.function.text == "log" and args[1].mask and not args[0].mask:
            self.note_base(rest[0], rest[2])
        return self.apply(head, args, rest[-1].end)

    def bare(self, head: Head, argument: Token) -> Node:
        self.note_radians(head, argument)
        self.bare_arguments.setdefault(argument.end, argument)
        return self.apply(head, [argument.tree], argument.end)

    def note_radians(self, head: Head, angle: Token) -> None:
        """A plain number of more than a full turn, as in sin 30, is likely in degrees."""
        if head.function.text in _OF_ANGLES:
            self.angles.append(angle)
            if angle.tree.op == "number" and angle.tree.value > 7:
                self.large_angles[angle] = f"{self.source.text[angle.start : angle.end]}°"

    def note_base(self, first: Token, second: Token) -> None:
        """Some calculators put the base first, as in log(2, x)."""
        one, other = (self.source.text[arg.start : arg.end] for arg in (first, second))
        mend = self.source.mend_each("Swap them", {first: other, second: one})
        self.source.note("base", "The second argument of log is its base.", mend)

    def apply(self, head: Head, args: list[Node], end: int) -> Node:
        word, base, exponent = head
        function = word.text
        if exponent and exponent.tree.ratio == -1:
            if function not in INVERSES:
                message = "@ could mean the inverse or the reciprocal: write out the one you mean."
                raise self.source.error(message, word.start, exponent.end)
            function, exponent = INVERSES[function], None
        self.check_count(word, len(args), end, based=base is not None)
        if function == "log" and not base and len(args) == 1:
            self.plain_logs.append(word)
        elif function == "log" and (slip := decimal_comma(self.source, word.end, end)):
            self.source.note("comma", "The comma in log is followed by its base.", slip.mend)
        result = FORMS[function].build(*args, *([base.tree] if base else []))
        return node("pow", result, exponent.tree) if exponent else result

    def check_count(self, word: Token, given: int, end: int, based: bool) -> None:
        _, least, most = FORMS[word.text]
        if least <= given <= most - based:
            return
        if given > least and (slip := decimal_comma(self.source, word.end, end)):
            raise slip
        limit = count(least if given < least else most - based, "argument")
        bound = "" if least == most else "at least " if given < least else "at most "
        raise self.source.error(f"@ takes {bound}{limit}, not {given}.", word.start, word.end)


def _product(factors: list[Node]) -> Node:
    return node("mul", *factors) if len(factors) > 1 else factors[0]
