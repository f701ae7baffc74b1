"""The grammar, and the LALR parser that lark makes of it."""

import io
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from solverlab.formula.slips import unexpected
from solverlab.formula.source import Source, Token

if TYPE_CHECKING:
    from lark import Lark, Tree

# Where a rule could end or go on, it goes on: that makes 2^3^2 = 2^(3^2) and sin 2x = sin(2x).
GRAMMAR = r"""
sides: sum (EQUALS sum)?
?sum: signed{term} ((PLUS | MINUS) signed{term})*
?term: factor ((TIMES | OVER) signed{factor} | factor)*
?signed{x}: x | (PLUS | MINUS) signed{x} -> sign
?factor: raised{atom} | bare
?raised{x}: x | x POWER signed{factor} -> power
?atom: NUMBER | NAME | EULER | group | call | fraction | root

group: OPEN sum CLOSE
fraction: FRAC group group
root: ROOT atom | ROOT DEGREE sum CLOSE atom
call: head OPEN sum (COMMA sum)* CLOSE
head: FUNCTION (BASE small)? (POWER signed{small})?
?small: NUMBER | NAME | EULER | group

// With no brackets, an argument runs over numbers and then names: sin 2x, but sin x · (x + 1).
bare: head signed{argument}
?argument: bare | raised{call} | run
run: coefficient+ raised{group}? | coefficient* first_name later_name*
?coefficient: raised{NUMBER} | fraction | root
?first_name: raised{NAME} | raised{EULER}
?later_name: raised{NAME} | raised{NUMBER}

%declare NUMBER NAME EULER FUNCTION BASE FRAC ROOT DEGREE
%declare PLUS MINUS TIMES OVER POWER OPEN CLOSE COMMA EQUALS
"""
_SAVED = Path(__file__).with_name("grammar.lark.saved")


def _build() -> "Lark":
    from lark import Lark

    return Lark(GRAMMAR, start="sides", parser="lalr", lexer="basic")


def saved_parser() -> bytes:
    """The parser's tables. Stored as grammar.lark.saved beside this file, they speed start-up."""
    saved = io.BytesIO()
    _build().save(saved)
    return saved.getvalue()


@cache
def _parser() -> "Lark":
    from lark import Lark

    return Lark.load(io.BytesIO(_SAVED.read_bytes())) if _SAVED.exists() else _build()


def parse(tokens: Sequence[Token], source: Source) -> "Tree[Any]":
    """The parse tree, with the tokens as its leaves."""
    from lark import UnexpectedToken

    feed: Callable[..., Any] = _parser().parse_interactive("").parser_state.feed_token
    index = 0
    try:
        for token in tokens:
            feed(token)
            index += 1
        tree: Tree[Any] = feed(Token("$END", 0, 0), is_end=True)
    except UnexpectedToken:
        raise unexpected(tokens, index, source) from None
    return tree
