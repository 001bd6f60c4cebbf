"""A whole day: several encounters in a row, with the party's wounds and spent pools carried."""

from collections import Counter
from collections.abc import Callable, Iterator
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import rests, sheet
from broquel.core.fields import Option, Record
from broquel.core.fight.state import Combatant, Fight, alone
from broquel.core.fight.summary import as_carried, with_carried_health
from broquel.core.game import Game
from broquel.core.messages import msg
from broquel.core.rolling import Roller
from broquel.forecast.forecast_job import ForecastJob
from broquel.forecast.forecast_request import ForecastRequest
from broquel.forecast.replay.total_dice import TotalDice

NO_REST, SHORT_REST, LONG_REST = "none", "short", "long"
RESTS = (
    Option(NO_REST, msg("No rest")),
    Option(SHORT_REST, msg("Short rest")),
    Option(LONG_REST, msg("Long rest")),
)
DAYS = 200
_FIRST_LOOK = 10
_SHOWN_EVERY = 20


class DayRequest(Struct, frozen=True):
    fights: tuple[ForecastRequest, ...]
    rests: tuple[str, ...]
    """The one before each fight."""


class Stage(Struct, frozen=True):
    """One encounter of the day."""

    name: str
    breaks: float
    """The share of all the days that end here, without a win."""
    health: float | None
    """The share of its health that the party comes to it with. None if it never gets there."""


class Day(Struct, frozen=True):
    days: int
    stages: tuple[Stage, ...]

    @property
    def survives(self) -> float:
        return max(0, 1 - sum(stage.breaks for stage in self.stages))

    @property
    def worst(self) -> Stage | None:
        """Where the party is likeliest to break."""
        return max((s for s in self.stages if s.breaks), key=lambda s: s.breaks, default=None)


def days(
    game: Game, request: DayRequest, check_cancelled: Callable[[], object], count: int = DAYS
) -> Iterator[Day]:
    """Ever better figures. A character is followed from fight to fight by its id."""
    jobs = [ForecastJob(game, each) for each in request.fights]
    reached, broken, health = Counter[int](), Counter[int](), [0.0] * len(jobs)
    for number in range(1, count + 1):
        carried: dict[str, Record] = {}
        for stage, (job, rest) in enumerate(zip(jobs, request.rests, strict=True)):
            random = Random(f"{job.request.seed} {number} {stage}")
            dice = TotalDice(random)
            carried = {id: _after(game, rest, each, dice) for id, each in carried.items()}
            start = _entering(game, job.simulator.start(dice), job.request.party, carried)
            gauges = [game.health.gauge(c) for c in start.present if c.team == job.request.party]
            reached[stage] += 1
            health[stage] += sum(g.left for g in gauges) / max(1, sum(g.full for g in gauges))
            job.simulator.play_one(start, dice, random, check_cancelled)
            if job.simulator.fight.teams_standing != [job.request.party]:
                broken[stage] += 1
                break
            for fighter in _heroes(job.simulator.fight, job.request.party):
                after = with_carried_health(game, fighter.sheet, fighter)
                carried[sheet.ID.of(fighter.sheet)] = after
        if number % _SHOWN_EVERY == 0 or number in (_FIRST_LOOK, count):
            stages = (
                Stage(
                    job.request.fight.name,
                    broken[n] / number,
                    health[n] / reached[n] if reached[n] else None,
                )
                for n, job in enumerate(jobs)
            )
            yield Day(number, tuple(stages))


def _heroes(fight: Fight, party: str) -> list[Combatant]:
    return [c for c in fight.combatants.values() if c.team == party and c.is_player]


def _after(game: Game, rest: str, character: Record, dice: Roller) -> Record:
    if rest == SHORT_REST:
        return rests.after_short_rest(game, character, dice).character
    return rests.after_long_rest(game, character) if rest == LONG_REST else character


def _entering(game: Game, fight: Fight, party: str, carried: dict[str, Record]) -> Fight:
    everyone = dict(fight.combatants)
    for hero in _heroes(fight, party):
        if (character := carried.get(sheet.ID.of(hero.sheet))) is not None:
            now, is_dead = as_carried(game, alone(character)), rests.is_dead(game, character)
            out = game.health.is_out(now.health)
            everyone[hero.id] = replace(
                hero, health=now.health, spent=now.spent, out=out, gone=is_dead
            )
    return replace(fight, combatants=everyone)
