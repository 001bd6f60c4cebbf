"""Counts over many fights. Both methods fill one, and two of them add up."""

from collections import Counter

from msgspec import Struct, field

HEALTH_BANDS = 10


class Tally(Struct):
    """Combatants are counted by id."""

    fights: int = 0
    stalemates: int = 0
    wins: Counter[str] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)
    falls: Counter[str] = field(default_factory=Counter)
    lost: Counter[str] = field(default_factory=Counter)
    """Health lost, in the units of the gauge."""
    wounds: Counter[tuple[str, str]] = field(default_factory=Counter)
    """The fights in which a combatant took at least one wound of a kind."""
    party_fallen: Counter[int] = field(default_factory=Counter)
    party_lost: Counter[int] = field(default_factory=Counter)
    """By the band of its health that the party lost, from 0 to `HEALTH_BANDS`."""
    dealt: Counter[str] = field(default_factory=Counter)
    taken: Counter[str] = field(default_factory=Counter)
    falls_first: Counter[str] = field(default_factory=Counter)
    """Among the party."""
    deaths: Counter[str] = field(default_factory=Counter)
    lasting_harm: int = 0
    """The fights in which one of the party died, or was put out by wounds."""
    spent: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By the keys of pools."""

    def add(self, other: "Tally") -> None:
        for name in self.__struct_fields__:
            counted = getattr(self, name)
            counted += getattr(other, name)
            setattr(self, name, counted)
