"""Why a fight goes as it does: the same fight played again, with one thing changed each time."""

from collections.abc import Callable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.errors import Refused
from broquel.core.fight import movement
from broquel.core.fight.state import Combatant
from broquel.core.game import Game
from broquel.core.messages import Message, msg
from broquel.forecast.balance import enemy_kinds
from broquel.forecast.forecast_job import ForecastJob
from broquel.forecast.forecast_request import ForecastRequest, hurt, rested
from broquel.forecast.report import Forecast
from broquel.forecast.tactics import CARELESS, RUTHLESS

_FIGHTS_DIVISOR = 5
_FIRST_LOOK = 20
_MOST_KINDS = 4


class ExplanationRequest(Struct, frozen=True):
    forecast: ForecastRequest


class Variant(Struct, frozen=True):
    change: Message
    forecast: Forecast
    tactic: str = ""
    """The enemies' tactic, where that is the change."""


class Explanation(Struct, frozen=True):
    forecast: Forecast
    variants: tuple[Variant, ...]
    is_last: bool

    def moved_by(self, variant: Variant) -> float:
        """Where the party wins either way, it is the cost that a change moves."""
        now, then = self.forecast, variant.forecast
        return abs(then.players_win - now.players_win) + abs(then.health_lost - now.health_lost) / 4

    @property
    def greatest(self) -> Variant | None:
        """None where the luck of the dice could have moved it as far."""
        clear = (each for each in self.variants if self.moved_by(each) > each.forecast.margin)
        return max(clear, key=self.moved_by, default=None)

    @property
    def range_of_play(self) -> tuple[float, float] | None:
        """The party's chance against ruthless and against careless enemies."""
        wins = {variant.tactic: variant.forecast.players_win for variant in self.variants}
        return (wins[RUTHLESS], wins[CARELESS]) if wins.keys() >= {RUTHLESS, CARELESS} else None


def explanations(
    game: Game, request: ForecastRequest, check_cancelled: Callable[[], object]
) -> Iterator[Explanation]:
    """Ever fuller. The engine plays them all, since tables do not say who dealt the harm."""

    def play(job: ForecastJob, fights: int = 0) -> Forecast:
        fights = fights or job.simulated_fights // _FIGHTS_DIVISOR
        return job.by_engine(fights, lambda *_: check_cancelled())

    job = ForecastJob(game, request)
    yield Explanation(play(job, _FIRST_LOOK), (), is_last=False)
    forecast, variants = play(job), list[Variant]()
    for change, asked, tactic in _changes(game, request):
        yield Explanation(forecast, tuple(variants), is_last=False)
        try:
            variants.append(Variant(change, play(ForecastJob(game, asked)), tactic))
        except Refused:  # Such as taking away the only enemy who can do harm.
            continue
    yield Explanation(forecast, tuple(variants), is_last=True)


def _changes(
    game: Game, request: ForecastRequest
) -> Iterator[tuple[Message, ForecastRequest, str]]:
    others = [team for team in request.teams if team != request.party]
    plays = (msg("Careless enemies"), CARELESS), (msg("Ruthless enemies"), RUTHLESS)
    for change, tactic in plays:
        teams = {**request.tactics.teams, **dict.fromkeys(others, tactic)}
        yield change, replace(request, tactics=replace(request.tactics, teams=teams)), tactic
    if hurt(game, request):
        yield msg("A rested party"), rested(game, request), ""
    kinds = ([c for c in own if c.standing] for own in enemy_kinds(request).values())
    for own in [each for each in kinds if each][:_MOST_KINDS]:
        name = sheet.NAME.of(own[-1].sheet)
        yield msg("One {name} fewer", name=name), _without(request, own[-1]), ""
        if more := _with_another(request, own[-1]):
            yield msg("One more {name}", name=name), more, ""


def _without(request: ForecastRequest, fighter: Combatant) -> ForecastRequest:
    everyone = {**request.fight.combatants, fighter.id: replace(fighter, gone=True)}
    rolled = tuple(id for id in request.rolled if id != fighter.id)
    return replace(request, fight=replace(request.fight, combatants=everyone), rolled=rolled)


def _with_another(request: ForecastRequest, model: Combatant) -> ForecastRequest | None:
    """It stands next to its like, and acts after it."""
    fight = request.fight
    twin = replace(model, id=f"{model.id}+", name=f"{model.name}+", conditions=())
    twin = replace(twin, at=movement.room_near(fight, twin))
    if model.at is not None and twin.at is None:
        return None
    after = fight.order.index(model.id) + 1
    order = (*fight.order[:after], twin.id, *fight.order[after:])
    everyone = {**fight.combatants, twin.id: twin}
    return replace(request, fight=replace(fight, combatants=everyone, order=order))
