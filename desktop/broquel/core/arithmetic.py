"""Explained numbers as one line of text, for logs and paper."""

from collections.abc import Iterable

from broquel.core.explained import Term, rows
from broquel.core.messages import Words, render, tr

_LONGEST_FORMULA = 40


def number(value: int, signed: bool = False) -> str:
    """`−2`, `0` or `3`; as a bonus, `+0` and `+3`."""
    return f"{value:+d}".replace("-", "−") if signed or value < 0 else str(value)


def equation(term: Term) -> str:
    """`Defence 11 = base 7 + half(AGI 5 + Escudo 4)`"""
    head = f"{render(term.label)} {number(term.value)}"
    sums = working(term)
    return head if sums == number(term.value) else f"{head} = {sums}"


def working(term: Term) -> str:
    """`base 7 + half(AGI 5 + Escudo 4)`: the terms that count."""
    return _join(_opened(term)) if term.parts else number(term.value)


def remarks(term: Term) -> list[str]:
    """What did not count and why, such as `Esquiva 2: a shield is carried`.

    Only the full working has a number with no name, or how the rolled dice were counted.
    """
    terms = [row.term for row in rows(term)]
    rolled = {render(each.label) for each in terms if each.shown}
    return [
        f"{_named(each)}: {_reason(each.unused)}"
        for each in terms
        if each.unused is not None and each.label and _dice_in(each.unused) not in rolled
    ]


def _reason(why: Words) -> str:
    """A long formula is left to the full working."""
    if not isinstance(why, str) and len(str(why.args.get("formula", ""))) > _LONGEST_FORMULA:
        return tr("only when its rule allows it")
    return render(why)


def _dice_in(why: Words) -> str | None:
    return render(why.args["dice"]) if not isinstance(why, str) and "dice" in why.args else None


def _named(term: Term) -> str:
    return f"{render(term.label)} {number(term.value)}" if term.value else render(term.label)


_Piece = tuple[bool, str]
"""Whether it is subtracted, and its text without the sign."""


def _pieces(term: Term) -> list[_Piece]:
    if term.shown:
        return [(False, f"{render(term.label)} [{term.shown}]")]
    if term.parts and not term.brief:
        return _opened(term)
    return [(term.value < 0, f"{render(term.label)} {abs(term.value)}".strip())]


def _opened(term: Term) -> list[_Piece]:
    inner = [piece for part in term.parts if part.unused is None for piece in _pieces(part)]
    why = f" [{render(term.label)}]" if term.label and not term.brief else ""
    if term.halved:
        return [(False, tr("half({sum})", sum=_join(inner)) + why)]
    if term.divisor != 1:
        return [(False, f"({_join(inner)}) ÷ {number(term.divisor)}{why}")]
    if term.times == -1:
        return [(not negative, text) for negative, text in inner]
    if term.times != 1:
        return [(False, f"({_join(inner)}) × {term.times}{why}")]
    return inner


def _join(pieces: Iterable[_Piece]) -> str:
    line = " ".join(f"{'−' if negative else '+'} {text}" for negative, text in pieces)
    return line.removeprefix("+ ") or "0"
