"""Degrees of cover."""

from enum import IntEnum

from broquel.core.messages import Message, msg


class Cover(IntEnum):
    NONE = 0
    HALF = 1
    THREE_QUARTERS = 2
    TOTAL = 3

    @property
    def key(self) -> str:
        """Its name in files."""
        return self.name.lower()

    @property
    def label(self) -> Message:
        return _LABELS[self]

    @property
    def fraction(self) -> str:
        """What a board writes for partial cover."""
        return _FRACTIONS.get(self, "")

    @staticmethod
    def named(key: str) -> "Cover":
        return Cover[key.upper()]


_FRACTIONS = {Cover.HALF: "½", Cover.THREE_QUARTERS: "¾"}
_LABELS = {
    Cover.NONE: msg("no cover"),
    Cover.HALF: msg("half cover"),
    Cover.THREE_QUARTERS: msg("three-quarters cover"),
    Cover.TOTAL: msg("total cover"),
}
