"""The names that a formula can use, and what each one reads. `fight/situation.py` gives values."""

from collections.abc import Iterable
from enum import Flag, auto
from typing import Any

from msgspec import Struct

from broquel.core.errors import BadInput
from broquel.core.fields import Field, Numbers, Whole
from broquel.core.messages import msg
from broquel.core.names import fold, unknown_name
from broquel.core.notation.syntax import Name


class Reads(Flag):
    """What a rule depends on, besides the sheets and conditions of those that it is about.

    Caches and the fast forecast rely on this declaration, and never try a rule to find out.
    """

    NOTHING = 0
    DISTANCE = auto()
    HEALTH = auto()
    STANDING = auto()
    """Of its health, only whether it is out."""
    PLACES = auto()
    """Where anyone stands, how far it has moved, and whether others can act."""
    TURN = auto()
    CHANGING = HEALTH | STANDING | PLACES | TURN
    """All that changes as a fight goes on, even with no board."""
    EVERYTHING = DISTANCE | CHANGING


class Needs(Flag):
    """What must be happening for a name to have a value."""

    NOTHING = 0
    PAIR = auto()
    """There is an attacker and a target."""
    ABILITY = auto()
    """A weapon or an effect is being used."""
    MARGIN = auto()
    CRITICAL = auto()
    DAMAGE = auto()


class Fact(Struct, frozen=True):
    """A name that every game has."""

    key: str
    reads: Reads = Reads.NOTHING
    needs: Needs = Needs.NOTHING
    of_creature: bool = False
    """It can follow a role, as in `target.hp`."""
    takes_text: bool = False


FACTS = {
    fact.key: fact
    for fact in (
        Fact("hp", Reads.HEALTH, of_creature=True),
        Fact("max_hp", Reads.HEALTH, of_creature=True),
        Fact("has", of_creature=True, takes_text=True),
        Fact("attribute", of_creature=True, takes_text=True),
        Fact("moved", Reads.PLACES, of_creature=True),
        Fact("approached", Reads.PLACES, Needs.PAIR),
        Fact("enemy_beside", Reads.PLACES, of_creature=True),
        Fact("own_turn", Reads.TURN, of_creature=True),
        Fact("round", Reads.TURN),
        Fact("ally_beside_target", Reads.PLACES, Needs.PAIR),
        Fact("distance", Reads.DISTANCE, Needs.PAIR),
        Fact("melee", needs=Needs.ABILITY),
        Fact("ranged", needs=Needs.ABILITY),
        Fact("magic", needs=Needs.ABILITY),
        Fact("margin", needs=Needs.MARGIN),
        Fact("critical", needs=Needs.CRITICAL),
        Fact("damage", needs=Needs.DAMAGE),
        Fact("damage_type", needs=Needs.DAMAGE, takes_text=True),
        Fact("using", needs=Needs.ABILITY, takes_text=True),
        Fact("can_act", Reads.STANDING, of_creature=True),
        Fact("is_player", of_creature=True),
        Fact("is", of_creature=True, takes_text=True),
        Fact("gave", Reads.PLACES, Needs.PAIR, of_creature=True, takes_text=True),
        Fact("holding", Reads.PLACES, of_creature=True, takes_text=True),
        Fact("taken", Reads.TURN, Needs.DAMAGE),
        Fact("damage_of", needs=Needs.DAMAGE, takes_text=True),
        Fact("waiting", Reads.TURN, of_creature=True),
        Fact("ally_distance", Reads.PLACES, of_creature=True),
        Fact("covered", Reads.PLACES, Needs.PAIR, of_creature=True),
        Fact("in_cover", Reads.PLACES, of_creature=True),
        Fact("gives", needs=Needs.ABILITY, takes_text=True),
        Fact("deals", needs=Needs.ABILITY, takes_text=True),
        Fact("ally", Reads.PLACES, Needs.PAIR),
        Fact("enemy", Reads.PLACES, Needs.PAIR),
        Fact("ruling", takes_text=True),
        Fact("weapon_attack", needs=Needs.ABILITY),
        Fact("weapon_is", needs=Needs.ABILITY, takes_text=True),
        Fact("spell", needs=Needs.ABILITY),
        Fact("spell_level", needs=Needs.ABILITY),
        Fact("slot_level"),
        Fact("shares", needs=Needs.ABILITY),
        Fact("advantage", Reads.DISTANCE, Needs.ABILITY),
        Fact("disadvantage", Reads.DISTANCE, Needs.ABILITY),
        Fact("natural", needs=Needs.MARGIN),
        Fact("immune", of_creature=True, takes_text=True),
        Fact("concentrating", of_creature=True),
        Fact("strongest_spell", Reads.TURN, of_creature=True),
        Fact("kept_up", needs=Needs.ABILITY),
        Fact("can_matter", needs=Needs.ABILITY),
    )
}
ATTACKER, TARGET, GIVER = ROLES = ("attacker", "target", "giver")


class Vocabulary:
    """One game's names: the facts, its attributes, and the whole numbers of its sheet."""

    def __init__(self, fields: Iterable[Field[Any]], own: Iterable[Fact] = ()) -> None:
        """`own` are the names that the game works out itself."""
        self.own = {fact.key: fact for fact in own}
        fields = tuple(fields)
        self.attributes = next(
            (f for f in fields if isinstance(f, Numbers) and f.key == "attributes"),
            Numbers("attributes", msg("Attributes")),
        )
        self.numbers = {f.key: f for f in fields if isinstance(f, Whole) and f.key not in FACTS}
        self._keys = {fold(key): key for key in (*FACTS, *self.numbers, *self.own)}
        for option in self.attributes.options:
            self._keys |= {fold(name): option.key for name in (option.key, *option.aliases)}

    def resolve(self, name: Name) -> tuple[Name, Fact]:
        """The name in its usual spelling, and what it stands for."""
        role, key = fold(name.role), self._keys.get(fold(name.key))
        if role and role not in ROLES:
            raise unknown_name(name.role, ROLES)
        if key is None:
            raise unknown_name(name.key, self._keys.values())
        fact = self.own.get(key) or FACTS.get(key) or Fact(key, of_creature=True)
        if role and not fact.of_creature:
            raise BadInput(msg("write “{right}”, not “{wrong}”", right=key, wrong=str(name)))
        if fact.takes_text != (name.argument is not None):
            right = Name(key, role, "…" if fact.takes_text else None)
            raise BadInput(msg("write “{right}”, not “{wrong}”", right=str(right), wrong=str(name)))
        return Name(key, role, name.argument), fact
