"""How many of some enemies make a fight of a chosen difficulty."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.errors import Refused
from broquel.core.fields import Record
from broquel.core.fight.state import Combatant
from broquel.core.game import Game
from broquel.forecast.forecast_job import ForecastJob
from broquel.forecast.forecast_request import MAX_FORECAST_COMBATANTS, ForecastRequest, check_sides
from broquel.forecast.report import DIFFICULTIES, Forecast

MAX_PROPOSED = 40
_MOST_SWAPS = 3
_TABLE_FIGHTS = 4_000
_SIMULATED_DIVISOR = 5


class BalanceRequest(Struct, frozen=True):
    forecast: ForecastRequest
    characters: tuple[str, ...]
    """The ids of the characters whose numbers may change. They keep their proportions."""
    difficulty: str
    bestiary: tuple[Record, ...] = ()
    """The campaign's other creatures, any of which may take the place of a kind."""


class Swap(Struct, frozen=True):
    old: Record
    new: Record
    count: int
    forecast: Forecast


class Proposal(Struct, frozen=True):
    counts: dict[str, int]
    forecast: Forecast
    is_met: bool
    is_last: bool
    swaps: tuple[Swap, ...] = ()


def enemy_kinds(request: ForecastRequest) -> dict[str, list[Combatant]]:
    """Those whom the GM plays against the party, by the id of their character."""
    kinds: dict[str, list[Combatant]] = {}
    for fighter in request.fighters:
        if fighter.team != request.party and not fighter.is_player:
            kinds.setdefault(sheet.ID.of(fighter.sheet), []).append(fighter)
    return kinds


def proposals(
    game: Game, request: BalanceRequest, check_cancelled: Callable[[], object]
) -> Iterator[Proposal]:
    """The fewest that reach the difficulty, or the most that keep a fight easy.

    Nobody knows where newcomers would stand, so a grid is left out.
    """
    check_sides(request.forecast)
    kinds = {
        id: own for id, own in enemy_kinds(request.forecast).items() if id in request.characters
    }
    others = len(request.forecast.fighters) - sum(map(len, kinds.values()))
    line = _line_up(kinds, max(1, min(MAX_PROPOSED, MAX_FORECAST_COMBATANTS - others)))
    wanted = [level.key for level in DIFFICULTIES].index(request.difficulty)

    def play(asked: ForecastRequest) -> Forecast:
        job = ForecastJob(game, asked)
        if job.exact_tables:
            return job.by_tables(job.exact_tables, _TABLE_FIGHTS, lambda *_: check_cancelled())
        fights = job.simulated_fights // _SIMULATED_DIVISOR
        return job.by_engine(fights, lambda *_: check_cancelled())

    @cache
    def forecast(count: int) -> Forecast:
        return play(_with(request.forecast, kinds, line[:count]))

    start = max(1, min(len(line), sum(map(len, kinds.values()))))
    count = _search(lambda n: DIFFICULTIES.index(forecast(n).level), wanted, start, len(line))
    counts, found = Counter(line[:count]), forecast(count)
    is_met, is_last = found.level.key == request.difficulty, not request.bestiary
    proposal = Proposal({id: counts[id] for id in kinds}, found, is_met, is_last)
    yield proposal
    if request.bestiary:
        swaps = _swaps(game, request, max(kinds.values(), key=len), wanted, play)
        yield replace(proposal, is_last=True, swaps=swaps)


def _swaps(
    game: Game,
    request: BalanceRequest,
    kind: list[Combatant],
    wanted: int,
    play: Callable[[ForecastRequest], Forecast],
) -> tuple[Swap, ...]:
    """Creatures that give the difficulty in the place of a kind, and in the same number.

    They are searched in order of their experience points, or else of their health.
    """

    def like(model: Combatant, character: Record) -> Combatant:
        fighter = Combatant(
            model.id, model.name, dict(game.with_common_parts(character)), model.team, at=model.at
        )
        return replace(fighter, health=game.health.entering(fighter))

    def strength(character: Record) -> tuple[int, int]:
        fighter = like(kind[0], character)
        return game.experience(fighter), game.health.gauge(fighter).full

    ranked, id = sorted(request.bestiary, key=strength), sheet.ID.of(kind[0].sheet)

    @cache
    def forecast(position: int) -> Forecast | None:
        copies = [like(model, ranked[position]) for model in kind]
        try:
            return play(_with(request.forecast, {id: copies}, [id] * len(kind)))
        except Refused:
            return None

    def level(position: int) -> int:
        found = forecast(position)
        return DIFFICULTIES.index(found.level) if found else 0

    first = bisect_left(range(len(ranked)), max(1, wanted), key=level)
    first -= _MOST_SWAPS if not wanted else 1
    near = (n for n in range(first, first + _MOST_SWAPS + 1) if 0 <= n < len(ranked))
    found = ((n, forecast(n)) for n in near if level(n) == wanted)
    return tuple(Swap(kind[0].sheet, ranked[n], len(kind), f) for n, f in found if f)[:_MOST_SWAPS]


def _search(level: Callable[[int], int], wanted: int, start: int, most: int) -> int:
    """Strides grow outwards from `start`, since large fights are the slow ones to try."""
    goal, low, high, stride = max(1, wanted), start, start, 1
    while high < most and level(high) < goal:
        low, high, stride = high + 1, min(most, high + stride), stride * 2
    while low > 1 and level(low - 1) >= goal:
        low, high, stride = max(1, low - stride), low - 1, stride * 2
    first = bisect_left(range(high), goal, low, key=level)
    near = [count for count in (first - 1, first) if count]
    return min(near, key=lambda n: (abs(level(n) - wanted), -n if level(n) <= wanted else n))


def _line_up(kinds: dict[str, list[Combatant]], length: int) -> list[str]:
    """The order in which they are added: always the kind that is furthest below its share."""
    counts = dict.fromkeys(kinds, 0)
    line = []
    for _ in range(length):
        line.append(min(kinds, key=lambda id: counts[id] / len(kinds[id])))
        counts[line[-1]] += 1
    return line


def _with(
    request: ForecastRequest, kinds: dict[str, list[Combatant]], line: list[str]
) -> ForecastRequest:
    replaced = {fighter.id for own in kinds.values() for fighter in own}
    fighters = [fighter for fighter in request.fighters if fighter.id not in replaced]
    rolled = [id for id in request.rolled if id not in replaced]
    for position, kind in enumerate(line):
        model = kinds[kind][line[:position].count(kind) % len(kinds[kind])]
        fighters.append(replace(model, id=f"{model.id}.{position}"))
        if model.id in request.rolled:
            rolled.append(fighters[-1].id)
    fight = request.fight
    if fight.grid:
        fight, fighters = replace(fight, board=None), [replace(f, at=None) for f in fighters]
    combatants = {fighter.id: fighter for fighter in fighters}
    fight = replace(fight, combatants=combatants, order=tuple(combatants))
    return replace(request, fight=fight, rolled=tuple(rolled))
