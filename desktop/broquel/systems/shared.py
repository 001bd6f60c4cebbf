"""Pieces that more than one game is built from."""

from collections.abc import Sequence

from msgspec.structs import replace

from broquel.core import moments, sheet
from broquel.core.dice import Dice
from broquel.core.explained import Source, Term, briefly, minus, total
from broquel.core.fields import Numbers
from broquel.core.fight.events import Event, Update
from broquel.core.fight.state import Combatant, Health
from broquel.core.fight.step_builder import Occasion
from broquel.core.game import Game, Resolution, Stat
from broquel.core.items import Profile
from broquel.core.messages import Message, Words, msg, msg_in
from broquel.core.modifiers import Modifier, Target, with_added_dice
from broquel.core.phrases import listed
from broquel.core.rolling import PreparedRoll, Roller
from broquel.core.schema import ItemKind

ATTACK = Target("attack", msg("Attack rolls"), narrowings=None)
DAMAGE = Target("damage", msg("Damage dealt"), takes_dice=True, is_damage=True)
INITIATIVE = Target("initiative", msg("Initiative"), takes_when=False)
ATTACK_TARGETS = (
    replace(ATTACK, takes_dice=True),
    Target("attack.melee", msg("Melee attack rolls"), takes_dice=True),
    Target("attack.ranged", msg("Ranged attack rolls"), takes_dice=True),
    DAMAGE,
)

BASICS = msg("Basics")
ATTACK_ROLL = msg("Attack roll")

# A game fills these in with `replace(WEAPONS, fields=…)`.
WEAPONS = ItemKind(sheet.WEAPONS, msg("Weapons"), msg("Weapon"))
SHIELDS = ItemKind(sheet.SHIELDS, msg("Shields"), msg("Shield"))
ARMOUR = ItemKind(sheet.ARMOUR, msg_in("list", "Armour"), msg_in("item", "Armour"))
SPELLS = ItemKind(sheet.EFFECTS, msg("Spells"), msg("Spell"))
TRAITS = ItemKind(sheet.TRAITS, msg("Traits"), msg("Trait"))


def attribute_targets(attributes: Numbers) -> list[Target]:
    return [
        Target(f"attribute.{option.key}", msg("Attribute: {name}", name=option.label))
        for option in attributes.options
    ]


def attribute(attributes: Numbers, fighter: Combatant, key: str, source: Source) -> Term:
    term = Term(attributes.label_of(key), attributes.get(fighter.sheet, key), source, fighter.id)
    changed = fighter.modified(term, f"attribute.{key}")
    return term if changed is term else briefly(changed)


def attack_key(weapon: Profile) -> str:
    return f"{ATTACK.key}.{weapon.id}"


def _attack_keys(weapon: Profile) -> tuple[str, ...]:
    kind = f"{ATTACK.key}.{sheet.KIND.of(weapon.values)}"
    return ATTACK.key, kind, f"{ATTACK.key}.{weapon.name}", attack_key(weapon)


def modified_attack(fighter: Combatant, weapon: Profile, bonus: Term) -> Term:
    if not fighter.modifiers:
        return bonus
    return fighter.modified(bonus, *_attack_keys(weapon), using=weapon)


class AddedDice:
    """The dice that modifiers add to an attack roll or a save. They are rolled apart from it."""

    def __init__(self, key: str, fighter: Combatant, modifiers: Sequence[Modifier]) -> None:
        givers = [modifier for modifier in modifiers if modifier.dice]
        self._roll = None
        if givers:
            self._label, self._owner = listed(m.label for m in givers), fighter.id
            dice = with_added_dice(Dice(), givers)
            self._is_penalty = dice.highest < 0  # Then the GM types what the dice show, unsigned.
            unsigned = dice.scaled(-1) if self._is_penalty else dice
            self._roll = PreparedRoll(key, fighter.who, self._label, unsigned)

    def __bool__(self) -> bool:
        return self._roll is not None

    def terms(self, roller: Roller) -> tuple[Term, ...]:
        if self._roll is None:
            return ()
        term = total(self._label, *self._roll.terms(roller), source=Source.GM, owner=self._owner)
        return (minus(term) if self._is_penalty else term,)


def attack_dice(fighter: Combatant, weapon: Profile) -> AddedDice:
    found = fighter.modifying(*_attack_keys(weapon), using=weapon) if fighter.modifiers else ()
    return AddedDice("added", fighter, found)


def damage_dice(fighter: Combatant, weapon: Profile, dice: Dice) -> Dice:
    """A weapon's `dice`, with those that modifiers add to its damage."""
    return with_added_dice(dice, fighter.modifying(DAMAGE.key, using=weapon))


def attack_stats(game: Game, fighter: Combatant) -> list[Stat]:
    return [
        Stat(
            attack_key(w),
            game.attack_bonus(fighter, w),
            msg("Attacks"),
            game.signs_attack,
            game.describe(fighter, w),
        )
        for w in fighter.held(sheet.WEAPONS)
    ]


def verdict(hits: bool, target: Combatant) -> Message:
    return (
        msg("It hits {who}.", who=target.who) if hits else msg("It misses {who}.", who=target.who)
    )


def change_health(
    resolution: Resolution,
    target: Combatant,
    health: Health,
    event: Event,
    detail: Words | None = None,
) -> None:
    """Log `event` as the change to `health`, and then any fall or recovery."""
    resolution.emit(replace(event, change=Update(target.id, health=health), detail=detail))
    set_out(resolution, target, resolution.game.health.is_out(health))


def set_out(resolution: Resolution, target: Combatant, out: bool) -> None:
    """Log a fall or a recovery, if that is a change."""
    if out and not target.out:
        resolution.emit(
            Event("down", msg("{who} is out.", who=target.who), Update(target.id, out=True))
        )
    elif target.out and not out:
        text = msg("{who} is back in the fight.", who=target.who)
        resolution.emit(Event("heal", text, Update(target.id, out=False)))
        resolution.reported.append(Occasion(moments.RECOVERS, target.id))


def report_harm(
    resolution: Resolution,
    before: Combatant,
    by: str,
    amount: int,
    types: tuple[str, ...] = (),
    critical: bool = False,
) -> None:
    """Tell triggers that a combatant, given as it was before, has been harmed and may be out."""
    if not (before.triggers or before.conditions or resolution[before.id].out):
        return
    occasion = Occasion(
        moments.DAMAGED, before.id, by, before.id, critical=critical, damage=amount, types=types
    )
    resolution.reported.append(occasion)
    if resolution[before.id].out and not before.out:
        resolution.reported.append(replace(occasion, moment=moments.FALLS))
