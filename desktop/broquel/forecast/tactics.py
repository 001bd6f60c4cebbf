"""How a combatant plays its own turn. It asks the rules, and knows no game."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from broquel.core.ability_fields import ON
from broquel.core.errors import Refused
from broquel.core.fields import Option
from broquel.core.fight import common_abilities, engine, triggers
from broquel.core.fight.actions import Action, Special
from broquel.core.fight.choices import ChoiceRequest
from broquel.core.fight.state import Combatant, Fight
from broquel.core.game import Game
from broquel.core.messages import msg
from broquel.core.moments import ENEMY_CASTS
from broquel.forecast.lineup import Lineup
from broquel.forecast.members import Member
from broquel.forecast.planning import Plan, Turn
from broquel.forecast.reach import reachability
from broquel.forecast.replay.memory import Memory
from broquel.forecast.replay.states import TURN
from broquel.forecast.scored_tactics import ScoredTactics
from broquel.forecast.scoring import MedianDice, OptionScorer
from broquel.forecast.values import Valuer

_MOST_PLANS = 10_000

SOUND, RUTHLESS, CARELESS = "sound", "ruthless", "careless"
NEAREST, WEAKEST, RANDOM = SIMPLE = ("nearest", "weakest", "random")
"""These only choose a target, and use whatever harms it most."""
TACTICS = (
    Option(SOUND, msg("Sound play")),
    Option(RUTHLESS, msg("Ruthless play")),
    Option(CARELESS, msg("Careless play")),
    Option(NEAREST, msg("Nearest target")),
    Option(WEAKEST, msg("Weakest target")),
    Option(RANDOM, msg("Random target")),
)


class Tactics(Struct, frozen=True):
    """The GM's choices, by the name of a team or of a combatant."""

    teams: Mapping[str, str] = {}
    creatures: Mapping[str, str] = {}
    usual: str = SOUND

    def of_team(self, team: str) -> str:
        return self.teams.get(team, self.usual)

    def of(self, fighter: Combatant) -> str:
        return self.creatures.get(fighter.name) or self.of_team(fighter.team)


def target_priority(tactic: str, left: int, full: int) -> float:
    """Among targets that are equally near, the lowest is chosen; a tie is settled by lot."""
    if tactic == WEAKEST:
        return left
    return left / max(1, full) if tactic == NEAREST else 0


class Tactician:
    """Plans turns in one fight, or in many that start alike, and remembers its plans."""

    def __init__(self, scorer: OptionScorer, start: Fight, tactics: Tactics) -> None:
        self.game, self._scorer, self._tactics, self._start = scorer.game, scorer, tactics, start
        valuer = Valuer(scorer, start)
        self.lineup = Lineup(valuer, Memory(self.game, self.takes), start)
        """Whoever plays its plans has it follow the fight."""
        self._plans: dict[Hashable, Plan] = {}
        self._scored = ScoredTactics(valuer, self.lineup, self._fall_back)
        parts = [part.target.key for part in self.game.schema.budget if not part.amount]
        self.legendary = [c.id for c in start.combatants.values() if c.modifying(*parts)]
        """Those who act between others' turns."""

    def turn(self, member: Member, random: Random) -> Iterable[Plan]:
        """Its turn, as plans. Each is to be played before the next is taken."""
        if not member.look.can_act:
            return self._when_out(member)
        tactic = self._tactic_of(member)
        if tactic in (SOUND, RUTHLESS):
            return self._scored.turn(member, tactic == RUTHLESS)
        simple = RANDOM if tactic == CARELESS else tactic
        return [self._simple(self.lineup.fight, member.id, simple, random)]

    def _tactic_of(self, member: Member) -> str:
        tactic: str | None = member.status.known.get("tactic")
        if tactic is None:
            tactic = member.status.known["tactic"] = self._tactics.of(member.status.fighter)
        return tactic

    def _when_out(self, member: Member) -> list[Plan]:
        """Such as a death save."""
        game, id = self.game, member.id

        def plans(fight: Fight) -> list[Plan]:
            offered = common_abilities.offered(game, fight, fight.combatants[id])
            return [Plan((Special(id, offered[0].key),), 1)] if offered else []

        if member.look.standing or member.look.gone or not self.lineup.takes_turn(member):
            return []
        return self.lineup.ask(("when out", id), plans)

    def between_turns(self) -> Iterator[Plan]:
        """Legendary actions and their like, as a turn ends."""
        lineup = self.lineup
        for member in map(lineup.members.__getitem__, self.legendary):
            tactic = self._tactic_of(member)
            is_due = member.id != lineup.state[0][TURN] and tactic in (SOUND, RUTHLESS)
            if is_due and not lineup.decided:
                yield from filter(None, [self._scored.between_turns(member, tactic == RUTHLESS)])

    def takes(self, request: ChoiceRequest) -> bool:
        """Whether it uses a trigger. The trigger's "when" says where that is worth it."""
        chooser = self._start.combatants.get(request.who.id)
        tactic = self._tactics.of(chooser) if chooser else self._tactics.usual
        if tactic in SIMPLE:
            return not triggers.is_game_trigger(self.game, request.trigger)
        is_for_cantrip = (
            request.occasion_level == 0 and ON.of(request.trigger.values) == ENEMY_CASTS.key
        )
        return tactic != CARELESS and not is_for_cantrip

    def _fall_back(self, id: str) -> Plan:
        return self.lineup.ask(("nearest", id), lambda f: self._simple(f, id, NEAREST, Random(0)))

    def _simple(self, fight: Fight, who: str, tactic: str, random: Random) -> Plan:
        game, fighter = self.game, fight.combatants[who]
        ground = reachability(game, fight, fighter)

        def preference(enemy: Combatant) -> tuple[float, ...]:
            distance = ground.distance(ground.here, enemy) if tactic == NEAREST else None
            gauge = game.health.gauge(enemy)
            return distance or 0, target_priority(tactic, gauge.left, gauge.full), random.random()

        targets = fight.enemies(fighter)
        if len(targets) > 1:
            targets.sort(key=preference)
        scorer, situation = self._scorer, self._situation(fight, fighter, targets)
        if any(map(scorer.varies, fight.combatants.values())):
            scorer = scorer.during(fight)
            situation = situation, *(scorer.circumstances(fighter, c) for c in fight.present)
        turn = Turn(scorer, fight, fighter, ground, targets)
        return turn.healing() or self._remembered(turn, situation)

    def _situation(self, fight: Fight, fighter: Combatant, targets: list[Combatant]) -> Hashable:
        """What a plan to do harm depends on, formulas apart. Health only orders the targets."""
        look = self._scorer.look
        everyone = [(c.at, c.elevation, c.out, c.gone, look(c)) for c in fight.combatants.values()]
        order = [target.id for target in targets]
        supplies = self._scorer.supplies(fighter)
        return (fighter.id, fighter.facing, fighter.moved, supplies, fight.board, *order, *everyone)

    def _remembered(self, turn: Turn, situation: Hashable) -> Plan:
        if (plan := self._plans.get(situation)) is None:
            if len(self._plans) > _MOST_PLANS:
                self._plans.clear()
            plan = self._plans[situation] = turn.attacking()
        return plan


def turn_actions(game: Game, fight: Fight, who: str, tactic: str, random: Random) -> list[Action]:
    """What `who` does with its turn, as one step. Passing the turn on is left to the caller."""
    tactician = Tactician(OptionScorer(game, fight), fight, Tactics(usual=tactic))
    lineup, now, actions = tactician.lineup, fight, list[Action]()
    # The dice are not known yet, so each plan is made as if the last had only been paid for.
    for plan in tactician.turn(lineup.members[who], random):
        with suppress(Refused):
            _, after = engine.advance(game, now, plan.actions, MedianDice(), plan.is_forced)
            everyone = {**fight.combatants, who: after.combatants[who]}
            now = replace(fight, board=after.board, combatants=everyone)
            lineup.enter(now)
            actions += plan.actions
    return actions
