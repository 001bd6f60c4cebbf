"""What each thing that a combatant can use is worth against each target, worked out once."""

from collections.abc import Hashable

from broquel.core import ability_fields as fields
from broquel.core import sheet
from broquel.core.board.cover import Cover
from broquel.core.caching import cached
from broquel.core.fight.actions import Attack
from broquel.core.fight.state import Combatant, Fight
from broquel.forecast.members import Member
from broquel.forecast.repertoire import Ready, Repertoire
from broquel.forecast.scoring import OptionScorer, Uses
from broquel.forecast.values import Effects, Valuer, by_health

_MOST_KNOWN = 50_000
_OVERKILL = 1e-6
"""Of two uses that are as sure to put a target out, the stronger leaves more for the next."""
_RISES_AGAIN = 0.6
"""The most that harm is worth against one who gets up again from it."""


class Pairing:
    """One use against any target that has the same odds as `target`."""

    def __init__(
        self, valuer: Valuer, scorer: OptionScorer, user: Combatant, ready: Ready, target: Combatant
    ) -> None:
        self._valuer, self._user, self.ready, self._target = valuer, user, ready, target
        self._shares: dict[tuple[int, Cover, bool], float] = {}
        self.attacks: list[tuple[str, str]] = []
        """Each weapon's id, with the target's best answer to it."""
        self.actions: dict[Hashable, tuple[Attack, tuple[Attack, ...]]] = {}
        """The first of those and the rest, by the user and the target."""
        self.effects = [use for use in ready.uses if use.kind != sheet.WEAPONS]
        if not ready.is_attack:
            self.does = valuer.of_effect(user, ready.uses[0], ready.level, target)
            return
        self.does = valuer.of_weapons(scorer, user, ready.uses, ready.level, target)
        for use in ready.uses:
            if use.kind == sheet.WEAPONS:
                has_answers = valuer.game.all_answers
                answer = scorer.attack_odds(user, use, target).action.answer if has_answers else ""
                self.attacks.append((use.id, answer))

    @cached
    def reach(self) -> int:
        """Of a multiattack, that of its shortest weapon."""
        uses = self.ready.uses
        weapons = [use for use in uses if use.kind == sheet.WEAPONS] or uses
        return min(self._valuer.reach(self._user, use, self._target) for use in weapons)

    def share(self, distance: int, cover: Cover, is_engaged: bool) -> float:
        """What is left of a shot's chance to hit."""
        found = self._shares.get(key := (distance, cover, is_engaged))
        if found is None:
            assert self.ready.weapon
            hindrance, shot = self._valuer.hindrance, (self._user, self.ready.weapon, self._target)
            found = hindrance(*shot, distance)
            if cover:
                found *= hindrance(*shot, None, cover)
            if is_engaged:
                found *= hindrance(*shot, None, Cover.NONE, True)
            self._shares[key] = found
        return found


Option = tuple[float, Pairing, Member]
"""The most that it could be worth, what is used, and on whom."""
Options = tuple[list[Option], list[Option]]
"""Those that need no more thought, and those that have a "when" or several targets."""


def harm_to(target: Member, does: Effects) -> float:
    """What those effects take from the target's team."""
    look, left = target.look, target.reserve
    if look.is_shut_off:
        return 0
    prevents = does.prevents if does.prevents and does.stops.isdisjoint(look.conditions) else 0
    if look.out and look.in_play:  # Only what keeps it from rising is of any use.
        return look.threat * min(1, prevents)
    share = does.share(left) + does.mean * _OVERKILL
    if look.can_rise and not does.prevents:
        share = min(share, _RISES_AGAIN)
    share = by_health(share, left) + prevents / (left + prevents)
    if does.gain and does.gives.isdisjoint(look.conditions):
        share -= does.gain * max(0, 1 - share) * look.can_act
    return look.stake * share


class Pairings:
    def __init__(self, valuer: Valuer) -> None:
        self.valuer, self._scorer = valuer, valuer.scorer
        self._lists: dict[Hashable, list[Pairing]] = {}
        self._single: dict[Hashable, Pairing] = {}

    def options(
        self, fight: Fight, user: Combatant, choice: tuple[Repertoire, str, int], target: Member
    ) -> Options:
        """`choice` has a part of the budget, and how many of it are left."""
        found: Options = [], []
        for pairing in self._against(self._scorer.during(fight), user, choice, target.fighter):
            ready = pairing.ready
            if (worth := harm_to(target, pairing.does) * ready.kept / ready.count) > 0:
                found[ready.has_conditions or ready.is_shared].append((worth, pairing, target))
        return found

    def _against(
        self,
        scorer: OptionScorer,
        user: Combatant,
        choice: tuple[Repertoire, str, int],
        target: Combatant,
    ) -> list[Pairing]:
        (repertoire, part, left), pair = choice, scorer.pair(user, target)
        if (choice, pair) not in self._lists:
            if len(self._lists) > _MOST_KNOWN:
                self._lists.clear()
            ready = (each for each in repertoire.offence.get(part, ()) if each.count <= left)
            found = (self._pairing(scorer, pair, user, each, target) for each in ready)
            self._lists[choice, pair] = [p for p in found if p.does.mean > 0 or p.does.gain < 0]
        return self._lists[choice, pair]

    def _pairing(
        self, scorer: OptionScorer, pair: Hashable, user: Combatant, ready: Ready, target: Combatant
    ) -> Pairing:
        key = pair, ready.key, user.team == target.team
        if key not in self._single:
            if len(self._single) > _MOST_KNOWN:
                self._single.clear()
            self._single[key] = Pairing(self.valuer, scorer, user, ready, target)
        return self._single[key]

    def of_effect(self, user: Member, ready: Ready, target: Member) -> Pairing:
        """For what is no attack, and so is valued as the two began the fight."""
        found = self._single.get(key := (user.look, ready.key, target.look))
        if found is None:
            found = Pairing(self.valuer, self._scorer, user.fighter, ready, target.fighter)
            self._single[key] = found
        return found

    def of_rest(self, fight: Fight, user: Combatant, weapons: Uses, target: Member) -> Pairing:
        """For what is left of a multiattack."""
        level, scorer = user.paid_level(weapons[0]) or 0, self._scorer.during(fight)
        ready = Ready(
            weapons, fields.FREE, 1, level, 1, is_attack=True, is_area=False, has_conditions=False
        )
        pair = scorer.pair(user, target.fighter)
        return self._pairing(scorer, pair, user, ready, target.fighter)
