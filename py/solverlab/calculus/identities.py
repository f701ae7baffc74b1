"""Identities between the factors of one term. Each rewrites the powers in place."""

from solverlab.calculus.terms import Exponent, Powers
from solverlab.formula.functions import FUNCTIONS
from solverlab.formula.tree import Node, call

# For each family: the sine, the cosine, their ratio, and the reciprocals of those three.
_RECIPROCALS = {function.of: name for name, function in FUNCTIONS.items() if function.of}
_FAMILIES = [
    (*family, *(_RECIPROCALS[name] for name in family))
    for family in (("sin", "cos", "tan"), ("sinh", "cosh", "tanh"))
]
_FAMILY_OF = {name: family for family in _FAMILIES for name in family}
_IN_SINE_AND_COSINE = ((1, 0), (0, 1), (1, -1), (-1, 0), (0, -1), (-1, 1))


def multiply(powers: Powers, base: Node, exponent: Exponent) -> None:
    total = powers.get(base, 0) + exponent
    if total:
        powers[base] = total.numerator if total.denominator == 1 else total
    else:
        powers.pop(base, None)


def merge_trigonometry(powers: Powers) -> None:
    """Use fewer functions of one angle where that is possible: cos x / sin x is cot x."""
    groups: dict[tuple[tuple[str, ...], Node], list[Node]] = {}
    for base, exponent in powers.items():
        if base.op in _FAMILY_OF and exponent.denominator == 1:
            groups.setdefault((_FAMILY_OF[base.op], base.args[0]), []).append(base)
    for (family, angle), bases in groups.items():
        if len(bases) < 2:
            continue
        shares = [(_IN_SINE_AND_COSINE[family.index(base.op)], powers[base]) for base in bases]
        sines, cosines = (sum(share[i] * k for share, k in shares) for i in (0, 1))
        merged = _fewest(sines, cosines)
        if len(merged) < len(bases):
            for base in bases:
                del powers[base]
            for index, exponent in merged.items():
                multiply(powers, call(family[index], angle), exponent)


def _fewest(sines: Exponent, cosines: Exponent) -> dict[int, Exponent]:
    """Positive powers of a family's members, by index, that make these sines and cosines."""
    signed: dict[int, Exponent] = {2: sines} if sines == -cosines else {0: sines, 1: cosines}
    return {index + 3 * (k < 0): max(k, -k) for index, k in signed.items() if k}


def merge_signs(powers: Powers, insides: dict[Node, Node]) -> None:
    """Use |u|·sign u = u, u·sign u = |u| and |u|² = u². `insides` gives each base's u."""
    for u in dict.fromkeys(insides[base] for base in powers if base in insides):
        size, sign = call("abs", u), call("sign", u)
        exponents = [powers.get(base, 0) for base in (u, size, sign)]
        if any(exponent.denominator > 1 for exponent in exponents):
            continue
        plain, sizes, signs = exponents
        degree, odd = plain + sizes, (plain + signs) % 2
        if not (plain or sizes) or (degree == 0 and not signs):
            continue  # x/|x| is as plain as sign x, and sign(x)² is not 1 at 0.
        for base in (u, size, sign):
            powers.pop(base, None)
        if odd == degree % 2:
            multiply(powers, u, degree)
        elif degree == 0:
            multiply(powers, sign, 1)
        else:
            multiply(powers, size, 1 if degree > 0 else -1)
            multiply(powers, u, degree - (1 if degree > 0 else -1))
