"""What is asked of a forecast, and the questions that have no answer."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import encounter, sheet
from broquel.core.errors import BadInput, Refused
from broquel.core.fields import Record
from broquel.core.fight import summary
from broquel.core.fight.events import after
from broquel.core.fight.roster import team_label
from broquel.core.fight.state import Combatant, Fight
from broquel.core.game import Game
from broquel.core.messages import msg
from broquel.core.opening import opening
from broquel.forecast.scoring import MedianDice, OptionScorer
from broquel.forecast.tactics import Tactics

MAX_FIGHTS = 1_000_000
MAX_FORECAST_COMBATANTS = 200


class ForecastRequest(Struct, frozen=True):
    fight: Fight
    tactics: Tactics = Tactics()
    rolled: tuple[str, ...] = ()
    """The combatants who roll their health afresh for each fight."""
    seed: int = 0

    @property
    def fighters(self) -> list[Combatant]:
        """Those whose fate is told, in order of entry."""
        return [fighter for fighter in self.fight.combatants.values() if not fighter.gone]

    @property
    def teams(self) -> list[str]:
        return list(dict.fromkeys(fighter.team for fighter in self.fighters))

    @property
    def party(self) -> str:
        return self.fight.party


def about_encounter(
    game: Game,
    record: Record,
    characters: Mapping[str, Record],
    rulings: Record,
    conditions: Sequence[Record],
) -> ForecastRequest:
    listed = encounter.COMBATANTS.of(record)
    typed = [{**entry, encounter.ROLL_HEALTH.key: False} for entry in listed]
    record = {**record, encounter.COMBATANTS.key: typed}
    step = opening(game, record, characters, MedianDice(), rulings, conditions)
    fight = after(Fight(), step)
    entries = zip(fight.combatants, listed, strict=True)
    return ForecastRequest(
        fight, rolled=tuple(id for id, e in entries if encounter.ROLL_HEALTH.of(e))
    )


def hurt(game: Game, request: ForecastRequest) -> list[Combatant]:
    """Those of the party who begin an encounter with wounds or spent pools."""
    fresh = rested(game, request).fight.combatants
    return [
        c
        for c in (() if request.fight.round else request.fighters)
        if (c.health, c.spent) != (fresh[c.id].health, fresh[c.id].spent)
    ]


def rested(game: Game, request: ForecastRequest) -> ForecastRequest:
    everyone = dict(request.fight.combatants)
    for fighter in request.fighters:
        if fighter.team == request.party:
            fresh = replace(
                fighter, sheet=dict(summary.rested(fighter.sheet)), spent={}, dead=False
            )
            health = game.health.entering(fresh)
            everyone[fighter.id] = replace(fresh, health=health, out=game.health.is_out(health))
    return replace(request, fight=replace(request.fight, combatants=everyone))


def check_count(fights: int) -> None:
    if not 1 <= fights <= MAX_FIGHTS:
        problem = msg(
            "a forecast plays from 1 to {most} fights, not {n}", most=MAX_FIGHTS, n=fights
        )
        raise BadInput(problem)


def check_sides(request: ForecastRequest) -> None:
    fight, standing = request.fight, request.fight.teams_standing
    if fight.ended:
        reason = msg("The fight has ended.")
    elif not request.fighters:
        reason = msg("There is nobody to fight. Add combatants to two teams.")
    elif len(request.fighters) > MAX_FORECAST_COMBATANTS:
        reason = msg("A forecast takes at most {n} combatants.", n=MAX_FORECAST_COMBATANTS)
    elif not standing:
        reason = msg("Nobody is left standing.")
    elif len(standing) == 1:
        reason = msg(
            "Only one team has anyone standing: {team}. A forecast needs an opponent.",
            team=team_label(standing[0]),
        )
    else:
        return
    raise Refused(reason, forceable=False)


def check_harm(scorer: OptionScorer, fight: Fight) -> None:
    standing = [fighter for fighter in fight.present if fighter.standing]
    if any(sheet.DAMAGE.of(t.values) for fighter in standing for t in fighter.triggers):
        return
    healed = {f.team for f in standing for p in f.held(sheet.EFFECTS) if sheet.HEAL.of(p.values)}
    for fighter in (f for f in fight.present if f.standing or f.team in healed):
        # Shock wears off and a breath comes back, so neither counts against it.
        rested = replace(fighter, conditions=(), spent={}, out=False)
        for attacker in (fighter, rested):
            if any(scorer.turn_options(attacker, enemy) for enemy in fight.enemies(fighter)):
                return
    reason = msg("Nobody has a weapon or a spell that can harm an opponent.")
    raise Refused(reason, forceable=False)
