"""Speeds: `30 ft., fly 60 ft.`, `walk 40`, `50 fly, 10`, `nadando 40 pies, caminando 20 pies`."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from msgspec import Struct

from broquel.core.fields import expected
from broquel.core.messages import Words, msg
from broquel.exchange.grammar import lengths
from broquel.exchange.grammar.lengths import CELLS, FEET, METRES, UNIT
from broquel.exchange.grammar.text import Parsed, any_of, flat, spellings

WALK = "walk"
MODES = spellings(
    {
        WALK: "walk|walks|walking|land|ground|on foot|caminhada|caminhar|caminhando|caminar"
        "|caminando|caminata|camina|caminado|andar|andando|anda|terrestre|terra|tierra|a pe|a pie",
        "fly": "fly|flies|flying|flight|fl|air|voo|voar|voando|voa|vuelo|volar|volando|vuela|aereo",
        "swim": "swim|swims|swimming|sw|water|natacao|natacion|nadar|nadando|nado|nada|aquatico",
        "climb": "climb|climbs|climbing|cl|escalada|escalar|escalando|escala|trepar|trepando|trepa"
        "|gabear",
        "burrow": "burrow|burrows|burrowing|dig|digging|escavacao|escavar|escavando|escavacion"
        "|excavar|excavando|excavacion|cavar|cavando",
        "other": "teleport|teleportation|glide|gliding|jump|planar|planear|salto|teletransporte",
    }
)
_INITIALS = {"w": WALK, "f": "fly", "s": "swim", "c": "climb", "b": "burrow"}
"""They count only before a number, as in `W30 F60`."""
_WITH_INITIALS = MODES | _INITIALS
_HOVER = r"hover(?:s|ing)?|pairar|pairando|flutuar|levitar|flotar"
_LONGEST = 400
_TOKEN = re.compile(
    rf"(?P<number>\d{{1,5}}(?:\.\d{{1,3}}|,[05]0?(?!\d)(?!,\d))?)(?:[- ]{{0,2}}(?P<unit>{UNIT}))?"
    rf"|(?P<mode>{any_of(MODES)}|\b{any_of(_INITIALS)}(?=:? ?\d))(?![a-z])"
    r"|(?P<end>[,;/|]|\b(?:and|or|e|ou|y|o)\b)"
    r"|\((?P<aside>[^()]{0,200})\)"
    r"|(?P<filler>(?:speeds?|spd|base|normal|move(?:ment)?|velocidade?|deslocamento|movimi?ento"
    r"|of|de|per|por|round|turn|rodada|turno|asalto)\b)"
    r"|(?P<word>[^\W\d_]+|\d)"
)
_QUALIFIER = re.compile(
    rf"in|with|without|when|while|if|as|only|unarmou?red|em|n[ao]|co[mn]|sem|sin|en|se|si|{_HOVER}"
)
"""Words that may follow a walking speed and leave it one."""
_FORM = re.compile(r"\b(?:forma?s?|shape)\b")
_ONE_LENGTH = re.compile(rf" ?({lengths.NUMBER}) ?({UNIT}) ?")


class _Figure(Struct):
    number: str
    unit: str = ""
    mode: str = ""
    is_odd: bool = False
    """A word beside it may name some other way of moving."""
    is_of_a_form: bool = False
    """It holds in one of the creature's forms, as in `20 ft. in bear form`."""
    same_as: tuple[str, str] | None = None
    """The number and unit in brackets after it, as in `30 ft. (6 squares)`."""


def read_speed(text: str, bare_unit: str) -> Parsed[int | None]:
    """The walking speed in cells: 0 if there are only others, and None if there is no number.

    A number with no unit has that of the others in the text, or else `bare_unit`.
    """
    low = _lowered(text)
    figures = _figures(low)
    if not figures and (names_a_mode(text) or re.match(_HOVER, low)):
        return Parsed(None, text)
    walk = _walking(figures)
    if not figures or low.startswith("-") or (walk and walk.is_odd and not walk.unit):
        raise expected(msg("a speed such as 30 ft. or 9 m"), text)
    if (
        walk is None
        and re.match(r"(?!none|hover)[a-z]{1,20},", low)
        and not names_a_mode(low.split(",")[0])
    ):
        raise expected(msg("a speed such as 30 ft. or 9 m"), text)
    if walk is None:
        return Parsed(0, text, (msg("it has no walking speed, so its speed is 0"),))
    number, unit = walk.same_as if walk.same_as and not walk.unit else (walk.number, walk.unit)
    unit = unit or next((each.unit for each in figures if each.unit), bare_unit)
    size = lengths.exact_cells(number, unit)
    if size.denominator != 1 and lengths.unit_named(unit) == CELLS:
        raise lengths.not_whole(text)
    said = [token for token in _TOKEN.finditer(low) if token["aside"] or token["word"]]
    has_more = len(figures) > 1 or said or _other_modes(low) or len(text) > _LONGEST
    left = text if has_more or size.denominator != 1 else ""
    return Parsed(int(size), left, tuple(_doubts(text[:60], walk, figures, size)))


def other_speeds(text: str, bare_unit: str) -> dict[str, int]:
    """In cells, by mode. Those that hold only in some form are left out."""
    figures = _figures(_lowered(text))
    unit = next((each.unit for each in figures if each.unit), bare_unit)
    return {
        each.mode: int(lengths.exact_cells(each.number, each.unit or unit))
        for each in figures
        if each.mode not in ("", WALK) and not each.is_of_a_form
    }


def names_a_mode(text: str) -> bool:
    return any(token["mode"] for token in _TOKEN.finditer(_lowered(text)))


def unit_of_speeds(texts: Sequence[str], may_be_metric: bool = False) -> str:
    """The likely unit of the bare numbers among some speeds, or "" if they may well be cells."""
    found = [_figures(_lowered(text)) for text in texts]
    unitless = [each for each in found if not any(f.unit or f.same_as for f in each)]
    bare = [lengths.amount(figure.number) for each in unitless for figure in each]
    units = {lengths.unit_named(figure.unit) for each in found for figure in each if figure.unit}
    is_worded = FEET in units or any(figure.mode for each in unitless for figure in each)
    if unit := lengths.likely_unit(bare, 5 if is_worded else 15):
        return unit
    are_steps = bool(bare) and all(number % lengths.CELL_SIZE[METRES] == 0 for number in bare)
    # 9 m is the commonest speed of all, and 9 cells one of the rarest.
    return METRES if are_steps and (units == {METRES} or (may_be_metric and 9 in bare)) else ""


def _lowered(text: str) -> str:
    """A dictionary's quotes, as in `{'walk': 30}`, are no marks for feet."""
    low = flat(text[:_LONGEST].replace("\n", ";")).strip()
    return re.sub(r"['\"]", " ", low) if low.startswith(("{", "[")) else low


def _other_modes(low: str) -> bool:
    return any(_WITH_INITIALS.get(token["mode"], WALK) != WALK for token in _TOKEN.finditer(low))


def _figures(low: str) -> list[_Figure]:
    clauses: list[list[re.Match[str]]] = [[]]
    for token in _TOKEN.finditer(low):
        if token["end"]:
            clauses.append([])
        elif not token["filler"]:
            clauses[-1].append(token)
    figures: list[_Figure] = []
    for clause in clauses:
        figures += _in_clause(clause)
    if not figures and low.startswith("(") and low.endswith(")"):
        return _figures(low[1:-1])
    return figures


def _in_clause(tokens: Sequence[re.Match[str]]) -> list[_Figure]:
    """A mode names the number after it, unless the clause ends with a mode, as `50 fly` does."""
    order = [token for token in tokens if token["number"] or token["mode"]]
    modes_follow = bool(order) and bool(order[0]["number"] and order[-1]["mode"])
    figures: list[_Figure] = []
    mode, has_word, last = "", False, None
    for token in tokens:
        if token["number"]:
            figures.append(_Figure(token["number"], token["unit"] or "", mode, has_word))
            mode, has_word = "", False
        elif token["mode"] and modes_follow:
            figures[-1].mode = figures[-1].mode or _WITH_INITIALS[token["mode"]]
        elif token["mode"]:
            mode = _WITH_INITIALS[token["mode"]]
        elif token["aside"] and figures:
            _apply_aside(figures[-1], token["aside"])
        elif token["word"] and not _QUALIFIER.fullmatch(token["word"]):
            if last and last["number"]:
                figures[-1].is_odd = True
            has_word = True
            if figures and _FORM.fullmatch(token["word"]):
                figures[-1].is_of_a_form = True
        last = token
    for figure in figures:
        figure.is_odd = figure.is_odd and not figure.mode
    return figures


def _apply_aside(figure: _Figure, aside: str) -> None:
    if aside.strip() in MODES:
        figure.mode = figure.mode or MODES[aside.strip()]
    elif same := _ONE_LENGTH.fullmatch(aside):
        figure.same_as = same[1], same[2]
    elif _FORM.search(aside) and not re.search(r"\d", aside):
        figure.is_of_a_form = True


def _walking(figures: Sequence[_Figure]) -> _Figure | None:
    """One that holds in any form comes before that of one form."""
    if any(not (f.is_of_a_form or f.is_odd) for f in figures if f.mode in ("", WALK)):
        figures = [figure for figure in figures if not figure.is_of_a_form]
    unnamed = [figure for figure in figures if not figure.mode]
    if unnamed and unnamed[0] is figures[0] and not unnamed[0].is_odd:
        return unnamed[0]
    named = [figure for figure in figures if figure.mode == WALK]
    return next(iter(named or sorted(unnamed, key=lambda figure: figure.is_odd)), None)


def _doubts(
    text: str, walk: _Figure, figures: Sequence[_Figure], size: Fraction
) -> Iterator[Words]:
    rivals = [f for f in figures if not f.mode and not f.is_odd and not f.unit and f is not walk]
    on_foot = [figure for figure in figures if figure.mode in ("", WALK)]
    if on_foot[0].is_of_a_form:
        rivals = on_foot
    if walk.is_odd or any(rival.number != walk.number for rival in rivals):
        yield msg("in “{text}”, {n} is taken to be the walking speed", text=text, n=walk.number)
    if size.denominator != 1:
        yield msg("“{text}” does not fill whole cells, and is rounded down", text=text)
    elif walk.same_as and lengths.exact_cells(*walk.same_as) != size:
        is_other_unit = lengths.unit_named(walk.same_as[1]) != lengths.unit_named(walk.unit)
        if is_other_unit:
            yield msg("the two lengths in “{text}” disagree: the first counts", text=text)
