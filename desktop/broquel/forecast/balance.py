"""How many of some enemies make a fight of a chosen difficulty."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.fight.state import Combatant
from broquel.core.game import Game
from broquel.forecast import tables
from broquel.forecast.question import MAX_FORECAST_COMBATANTS, Question, check_sides
from broquel.forecast.report import DIFFICULTIES, Forecast
from broquel.forecast.study import Study

MAX_PROPOSED = 40
_TABLE_FIGHTS = 4_000
_SLIGHT_GAPS = (tables.DEATH_SAVES, tables.ROLLED_HEALTH)
_REHEARSALS_DIVISOR = 4


class Wish(Struct, frozen=True):
    question: Question
    characters: tuple[str, ...]
    """The ids of the characters whose numbers may change. They keep their proportions."""
    difficulty: str


class Proposal(Struct, frozen=True):
    counts: dict[str, int]
    forecast: Forecast
    is_met: bool


def enemy_kinds(question: Question) -> dict[str, list[Combatant]]:
    """Those whom the GM plays against the party, by the id of their character."""
    kinds: dict[str, list[Combatant]] = {}
    for fighter in question.fighters:
        if fighter.team != question.party and not fighter.is_player:
            kinds.setdefault(sheet.ID.of(fighter.sheet), []).append(fighter)
    return kinds


def balance(game: Game, wish: Wish, heed: Callable[[], object] = lambda: None) -> Proposal:
    """The fewest that reach the difficulty, or the most that keep a fight easy.

    Nobody knows where newcomers would stand, so a grid is left out.
    """
    check_sides(wish.question)
    kinds = {id: own for id, own in enemy_kinds(wish.question).items() if id in wish.characters}
    others = len(wish.question.fighters) - sum(map(len, kinds.values()))
    line = _line_up(kinds, max(1, min(MAX_PROPOSED, MAX_FORECAST_COMBATANTS - others)))
    wanted = [level.key for level in DIFFICULTIES].index(wish.difficulty)

    @cache
    def forecast(count: int) -> Forecast:
        return _estimate(Study(game, _with(wish.question, kinds, line[:count])), heed)

    def level(count: int) -> int:
        return DIFFICULTIES.index(forecast(count).level)

    # Doubling first keeps the search among small fights, which are the quick ones.
    goal, low, high = max(1, wanted), 1, 1
    while high < len(line) and level(high) < goal:
        low, high = high + 1, min(len(line), high * 2)
    first = bisect_left(range(high), goal, low, key=level)
    near = [count for count in (first - 1, first) if count]
    count = min(near, key=lambda n: (abs(level(n) - wanted), -n if level(n) <= wanted else n))
    counts = Counter(line[:count])
    return Proposal({id: counts[id] for id in kinds}, forecast(count), level(count) == wanted)


def _line_up(kinds: dict[str, list[Combatant]], length: int) -> list[str]:
    """The order in which they are added: always the kind that is furthest below its share."""
    counts = dict.fromkeys(kinds, 0)
    line = []
    for _ in range(length):
        line.append(min(kinds, key=lambda id: counts[id] / len(kinds[id])))
        counts[line[-1]] += 1
    return line


def _with(question: Question, kinds: dict[str, list[Combatant]], line: list[str]) -> Question:
    replaced = {fighter.id for own in kinds.values() for fighter in own}
    fighters = [fighter for fighter in question.fighters if fighter.id not in replaced]
    rolled = [id for id in question.rolled if id not in replaced]
    for position, kind in enumerate(line):
        model = kinds[kind][line[:position].count(kind) % len(kinds[kind])]
        fighters.append(replace(model, id=f"{model.id}.{position}"))
        rolled += [fighters[-1].id] * (model.id in question.rolled)
    fight = question.fight
    if fight.grid:
        fight, fighters = replace(fight, board=None), [replace(f, at=None) for f in fighters]
    combatants = {fighter.id: fighter for fighter in fighters}
    fight = replace(fight, combatants=combatants, order=tuple(combatants))
    return replace(question, fight=fight, rolled=tuple(rolled))


def _estimate(study: Study, heed: Callable[[], object]) -> Forecast:
    if study.tables and all(gap in _SLIGHT_GAPS for gap in study.tables.gaps):
        return study.by_tables(study.tables, _TABLE_FIGHTS, lambda *_: heed())
    return study.by_engine(study.rehearsals // _REHEARSALS_DIVISOR, lambda *_: heed())
