"""What the GM has lined up before a roll: who acts, on whom, and with what."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, islice
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import ability_fields as fields
from broquel.core import sheet
from broquel.core.fight import budget, pools
from broquel.core.fight.actions import Action, Attack, Cast, Move
from broquel.core.fight.attack_odds import AttackOdds
from broquel.core.fight.attacks import rays
from broquel.core.fight.effect_areas import is_around_user
from broquel.core.fight.events import FollowUp, Step, Update, applied
from broquel.core.fight.multiattack import multiattacks
from broquel.core.fight.state import Combatant, Fight
from broquel.core.game import Game
from broquel.core.items import Profile, at_level
from broquel.core.messages import Message, Words, msg

Advantage = Literal[-1, 0, 1]
Kind = Literal["weapon", "routine", "effect"]

_TARGETS_TRIED = 6
"""How many of the nearest enemies are tried for a first target that the rules allow."""


class AttackOption(Struct, frozen=True):
    """A weapon, a multiattack or a spell."""

    id: str
    kind: Kind
    name: str
    detail: Words
    profiles: tuple[Profile, ...]
    level: int | None = None
    """The slot that the GM has chosen for it."""
    bought_with: tuple[Cast, ...] = ()
    """What its user does first, in the same step, to have the action for it."""

    @property
    def weapon(self) -> Profile | None:
        """The first that makes an attack roll."""
        return next((p for p in self.profiles if p.kind == sheet.WEAPONS), None)

    @property
    def spell_level(self) -> int | None:
        return None if self.kind == "routine" else fields.LEVEL.of(self.profiles[0].values)

    @property
    def takes(self) -> str:
        """The key of the part of the budget that it takes."""
        keys = [budget.taken_by(profile) for profile in self.profiles]
        return next((key for key in keys if key != fields.FREE), fields.FREE)

    @property
    def is_spell_or_effect(self) -> bool:
        if self.kind == "weapon" and sheet.KIND.of(self.profiles[0].values) == sheet.MAGIC:
            return True
        return self.kind == "effect" or self.spell_level is not None


def _description(game: Game, fighter: Combatant, profile: Profile) -> Words:
    key = "description", game, profile.id
    if key not in fighter.memo:
        fighter.memo[key] = game.describe(fighter, profile)
    described: Words = fighter.memo[key]
    return described


def _ray_count(game: Game, fighter: Combatant, profile: Profile, level: int | None) -> int:
    left = fighter.used.get(f"rays {profile.id}") if pools.goes_on(fighter, profile, level) else 0
    return left or max(1, rays(game, fighter, profile, level))


def attack_options(game: Game, fighter: Combatant) -> list[AttackOption]:
    def single(kind: Kind, key: str) -> Iterator[AttackOption]:
        for profile in fighter.held(key):
            detail = _description(game, fighter, profile)
            uses = (profile,) * _ray_count(game, fighter, profile, None)
            yield AttackOption(profile.id, kind, str(profile.title), detail, uses)

    several = (
        AttackOption(f"routine {n}", "routine", each.name, _routine_detail(each.uses), each.uses)
        for n, each in enumerate(multiattacks(fighter))
    )
    return [*single("weapon", sheet.WEAPONS), *several, *single("effect", sheet.EFFECTS)]


def _routine_detail(uses: Sequence[Profile]) -> str:
    counts = Counter(use.name for use in uses)
    return ", ".join(f"{name} × {n}" if n > 1 else name for name, n in counts.items())


def usable_slots(fighter: Combatant, spell: Profile) -> list[pools.Pool]:
    """Those that it could pay with now, lowest first. None for a spell that it has paid for."""
    if not pools.spends_slot(fighter, spell) or pools.goes_on(fighter, spell):
        return []
    lowest = fields.LEVEL.of(spell.values) or 0
    return [slot for slot in pools.slots(fighter) if slot.left and slot.level >= lowest]


def with_slot(game: Game, fighter: Combatant, option: AttackOption, level: int) -> AttackOption:
    spell = option.profiles[0]
    raised = at_level(replace(spell, values={**spell.values, fields.LEVEL.key: level}), level)
    uses = (spell,) * _ray_count(game, fighter, spell, level)
    return replace(option, detail=game.describe(fighter, raised), profiles=uses, level=level)


def why_unusable(fighter: Combatant, option: AttackOption) -> Message | None:
    """Why it cannot be paid for, or has no spell to go on from."""
    profile = option.profiles[-1]
    if fields.WHEN.of(profile.values) == "kept_up" and not fighter.sustaining(profile):
        return msg("Cast {spell} first.", spell=sheet.NAME.of(profile.item))
    return next(pools.shortfalls(fighter, profile), None)


def identical_allies(fight: Fight, fighter: Combatant) -> list[Combatant]:
    """It and its copies that are still to act: in its group, or with no group, on its team."""

    def likeness(other: Combatant) -> tuple[str, ...]:
        return other.group, other.team, sheet.ID.of(other.sheet)

    due = (c for c in fight.present if c.id == fighter.id or c.id in fight.waiting)
    return [c for c in due if c.standing and likeness(c) == likeness(fighter)]


def hits_with_more(fight: Fight, step: Step) -> list[tuple[FollowUp, Profile]]:
    """The step's hits that have more to them, each with its weapon."""
    found = []
    for hit in (event.follow_up for event in step.events if event.follow_up):
        weapon = fight.combatants[hit.who].profile(hit.weapon)
        if weapon and not fight.combatants[hit.target].gone:
            found.append((hit, weapon))
    return found


def open_answer(game: Game, target: Combatant, weapon: Profile, wanted: str) -> str:
    """`wanted` if the target may answer that way, and else nothing, which means its default."""
    return wanted if any(answer.key == wanted for answer in game.answers(target, weapon)) else ""


class AttackSelection:
    """Each combatant keeps its last target and weapon. None of this is part of the fight."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.stand_in: str | None = None
        """Who acts out of turn."""
        self.advantage: Advantage = 0
        self.answer = ""
        self.targets: dict[str, str] = {}
        self.using: dict[str, str] = {}
        self.distances: dict[frozenset[str], int] = {}
        self._guess: tuple[object, str | None] = None, None

    def spend(self) -> None:
        """Forget the choices that hold for one attack."""
        self.advantage, self.answer = 0, ""

    def actor(self, fight: Fight) -> Combatant | None:
        return _still_here(fight, self.stand_in) or fight.actor

    def target(self, fight: Fight, actor: Combatant) -> Combatant | None:
        """The GM's choice; or else a guess, which stands until the actor moves or its turn ends."""
        if chosen := _still_here(fight, self.targets.get(actor.id)):
            return chosen
        moment, (guessed_at, id) = (fight.round, fight.turn, actor.id, actor.at), self._guess
        guess = _still_here(fight, id) if moment == guessed_at else None
        if guess is None or guess.out or guess.team == actor.team:
            guess = self._likeliest(fight, actor)
            self._guess = moment, guess.id if guess else None
        return guess

    def _likeliest(self, fight: Fight, actor: Combatant) -> Combatant | None:
        likely = self.candidates(fight, actor)[:_TARGETS_TRIED]
        open_to = (
            other
            for other in likely
            if other.standing and other.team != actor.team and self._weapon_for(fight, actor, other)
        )
        return next(open_to, likely[0] if likely else None)

    def candidates(self, fight: Fight, actor: Combatant) -> list[Combatant]:
        """Everyone else: standing enemies first, and the nearest first among those."""

        def rank(other: Combatant) -> tuple[bool, bool, int]:
            distance = fight.separation(actor, other)[0] or 0
            return other.out, other.team == actor.team, distance

        return sorted((other for other in fight.present if other.id != actor.id), key=rank)

    def use(self, fight: Fight, actor: Combatant, target: Combatant | None) -> AttackOption | None:
        """Its last choice; or else the first weapon that can reach the target."""
        options = {use.id: use for use in attack_options(self.game, actor)}
        if chosen := options.get(self.using.get(actor.id, "")):
            return chosen
        reaching = self._weapon_for(fight, actor, target) if target else ""
        return options.get(reaching) or next(iter(options.values()), None)

    def distance(self, fight: Fight, actor: Combatant, target: Combatant) -> int | None:
        """The GM's distance, in a game that asks for it, where no board gives one."""
        links, is_cut_off = fight.separation(actor, target)
        if not self.game.asks_distance or links is not None or is_cut_off:
            return None
        return self.distances.get(frozenset((actor.id, target.id)), 0)

    def attack_odds(
        self,
        fight: Fight,
        actor: Combatant,
        target: Combatant,
        weapon: Profile,
        answer: str = "",
        level: int | None = None,
    ) -> AttackOdds:
        action = Attack(
            actor.id,
            target.id,
            weapon.id,
            distance=self.distance(fight, actor, target),
            answer=open_answer(self.game, target, weapon, answer or self.answer),
            advantage=self.advantage,
            level=level,
        )
        return AttackOdds(self.game, fight, action)

    def strikes(
        self,
        fight: Fight,
        attackers: Sequence[Combatant],
        use: AttackOption,
        targets: Sequence[Combatant],
    ) -> list[Action]:
        """The attacks, dealt round the targets in turn, each after any free turn that it needs.

        A lone weapon strikes each target once. Of several attackers, those who cannot strike
        hold back, unless none can.
        """
        uses = [
            (c, profile) for c in attackers for profile in use.profiles if c.profile(profile.id)
        ]
        next_target, strikes = cycle(targets), []
        for attacker, profile in islice(cycle(uses), max(len(uses), len(targets))):
            is_aimed = profile.kind == sheet.WEAPONS or not use.weapon
            target = next(next_target) if is_aimed else targets[0]
            strikes.append(_Strike(attacker, profile, target, use.level))
        return self._planned(fight, strikes)

    def redirected(
        self, fight: Fight, actions: Sequence[Action], fallen: str, target: Combatant | None
    ) -> list[Action]:
        """The rest of a step, with the attacks on `fallen` turned on `target`, or left out."""
        strikes, others = [], []
        for action in actions:
            if isinstance(action, Attack):
                attacker = fight.combatants[action.who]
                aimed = target if action.target == fallen else fight.combatants[action.target]
                if aimed and (weapon := attacker.profile(action.using)):
                    strikes.append(_Strike(attacker, weapon, aimed, action.level))
            elif not isinstance(action, Move):
                others.append(action)
        return [*self._planned(fight, strikes), *others]

    def _planned(self, fight: Fight, strikes: Sequence["_Strike"]) -> list[Action]:
        plans = list(self._plans(fight, strikes))
        if len({s.attacker.id for s in strikes}) > 1 and any(is_open for is_open, _ in plans):
            plans = [plan for plan in plans if plan[0]]
        return [action for _, actions in plans for action in actions]

    def _plans(
        self, fight: Fight, strikes: Iterable["_Strike"]
    ) -> Iterator[tuple[bool, list[Action]]]:
        """Each one's actions, and whether the rules allow them."""
        for attacker, profile, target, level in strikes:
            if profile.kind != sheet.WEAPONS:
                yield True, [_cast_in_routine(fight, attacker, profile, target)]
                continue
            attack_odds = self.attack_odds(fight, attacker, target, profile, level=level)
            turn = attack_odds.turn_first
            if turn and turn.facing:
                fight = applied(fight, Update(attacker.id, facing=turn.facing))
                yield True, [turn, attack_odds.action]
            else:
                yield attack_odds.allowed, [attack_odds.action]

    def _weapon_for(self, fight: Fight, actor: Combatant, target: Combatant) -> str:
        """The first that reaches it. One that costs a slot or another's turn is never assumed."""
        for weapon in actor.held(sheet.WEAPONS):
            if fields.LEVEL.of(weapon.values) or not budget.needs_own_turn(self.game, weapon):
                continue
            if self.attack_odds(fight, actor, target, weapon).is_open:
                return weapon.id
        return ""


class _Strike(NamedTuple):
    attacker: Combatant
    profile: Profile
    target: Combatant
    level: int | None


def _cast_in_routine(fight: Fight, user: Combatant, effect: Profile, target: Combatant) -> Cast:
    """A burst around its user catches all in it; with no grid, all its enemies."""
    targets: tuple[str, ...] = (target.id,)
    if is_around_user(effect):
        targets = () if user.body else tuple(enemy.id for enemy in fight.enemies(user))
    return Cast(user.id, effect.id, targets, saves_first=True)


def _still_here(fight: Fight, id: str | None) -> Combatant | None:
    fighter = fight.combatants.get(id or "")
    return fighter if fighter and not fighter.gone else None
