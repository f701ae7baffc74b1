"""Pairs up brackets, and decides which of the bars in ||x| − 1| open and which close."""

from collections.abc import Iterator, Sequence

from solverlab.errors import InputError, Mend
from solverlab.formula.source import Source, Token

MOST_LEVELS = 200
STARTS_OPERAND = {"NUMBER", "NAME", "EULER", "FUNCTION", "OPEN", "FRAC", "ROOT"}
ENDS_OPERAND = {"NUMBER", "NAME", "EULER", "CLOSE"}
_PARTNERS = dict(zip("([{|⌊⌈", ")]}|⌋⌉", strict=True))


def paired(tokens: Sequence[Token], source: Source) -> list[Token]:
    """The tokens with each bar made an OPEN or a CLOSE, once every bracket has its partner."""
    done: list[Token] = []
    unclosed: list[Token] = []
    bars = [index for index, token in enumerate(tokens) if token.kind == "BAR"][::-1]
    for index, token in enumerate(tokens):
        if token.kind == "BAR":
            bars.pop()
            inside = sum(1 for _ in _open_bars(unclosed))
            closes = inside and _ends_operand(done) and not _nests(tokens, index, bars, inside)
            token = token._replace(kind="CLOSE" if closes else "OPEN", text="|")  # noqa: PLW2901
        if token.kind == "OPEN":
            unclosed.append(token)
            if len(unclosed) > MOST_LEVELS:
                raise too_deep(source, token.start, token.end)
        elif token.kind == "CLOSE":
            _close(unclosed, token, source)
        elif token.kind == "EQUALS" and unclosed:
            raise _never_closed(unclosed, source, token.start)
        done.append(token)
    if unclosed:
        raise _never_closed(unclosed, source, len(source.text))
    return done


def too_deep(source: Source, start: int, end: int) -> InputError:
    return source.error(f"@ is nested too deeply: the limit is {MOST_LEVELS} levels.", start, end)


def _open_bars(unclosed: list[Token]) -> Iterator[Token]:
    for token in reversed(unclosed):
        if token.text != "|":
            return
        yield token


def _ends_operand(done: list[Token]) -> bool:
    return bool(done) and done[-1].kind in ENDS_OPERAND


def _nests(tokens: Sequence[Token], index: int, later: list[int], inside: int) -> bool:
    """Whether a bar that could close opens instead, as the second one of |2|x| − 1| does."""
    if len(later) <= inside or tokens[index + 1].kind not in STARTS_OPERAND:
        return False
    between = [token.kind for token in tokens[index + 1 : later[-1]]]
    return (
        between[-1] in ENDS_OPERAND
        and between.count("OPEN") == between.count("CLOSE")
        and tokens[later[-1] + 1].kind not in STARTS_OPERAND
    )


def _close(unclosed: list[Token], token: Token, source: Source) -> None:
    if not unclosed:
        mend = source.mend("Remove it", token.start, token.end, "")
        raise source.error(
            "@ closes a bracket that was never opened.", token.start, token.end, mend
        )
    opener = unclosed.pop()
    wanted = _PARTNERS[opener.text]
    if token.text == wanted:
        return
    if any(_PARTNERS[outer.text] == token.text for outer in unclosed):
        raise _never_closed([opener], source, token.start)
    mend = source.mend(f"Use {wanted}", token.start, token.end, wanted)
    message = f"@ does not match the “{opener.text}” at character {opener.start + 1:,}."
    raise source.error(message, token.start, token.end, mend)


def _never_closed(unclosed: list[Token], source: Source, place: int) -> InputError:
    missing = "".join(_PARTNERS[token.text] for token in reversed(unclosed))
    place = len(source.text[:place].rstrip())
    mend: Mend = source.mend(f"Add {missing[:8]}", place, place, missing)
    return source.error("@ is never closed.", unclosed[-1].start, unclosed[-1].end, mend)
