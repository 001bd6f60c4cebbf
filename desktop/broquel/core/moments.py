"""The moments of a fight that a trigger or the end of a condition can wait for.

Their keys are stored in sheets: add, and never rename.
"""

from msgspec import Struct

from broquel.core.fields import Option
from broquel.core.formulas.vocabulary import Needs
from broquel.core.messages import Message, msg


class Moment(Struct, frozen=True, eq=False):
    key: str
    label: Message
    offers: Needs = Needs.NOTHING
    """The names that a formula can use at it."""
    interrupts: bool = False
    """A roll or a spell waits for it. Its triggers do no harm, so that the odds stay exact both
    with them and without, and are choices unless they say that they are automatic."""

    @property
    def option(self) -> Option:
        return Option(self.key, self.label)


_ATTACK = Needs.PAIR | Needs.ABILITY
_ROLLED = _ATTACK | Needs.MARGIN | Needs.CRITICAL
_HARMED = Needs.PAIR | Needs.DAMAGE | Needs.CRITICAL

TURN_START = Moment("turn_start", msg("Its turn starts"))
TURN_END = Moment("turn_end", msg("Its turn ends"))
TARGETED = Moment("targeted", msg("It is about to be attacked"), _ATTACK, interrupts=True)
WOULD_BE_HIT = Moment("would_be_hit", msg("An attack would hit it"), _ROLLED, interrupts=True)
WAS_ATTACKED = Moment("was_attacked", msg("It has been attacked"), _ROLLED)
HITS = Moment("hits", msg("It hits"), _ROLLED | Needs.DAMAGE)
ATTACKS = Moment("attacks", msg("It attacks, or harms with an effect"), _ATTACK)
DAMAGED = Moment("damaged", msg("It takes damage"), _HARMED)
FALLS = Moment("falls", msg("It falls"), _HARMED)
LEAVES_REACH = Moment("enemy_leaves_reach", msg("An enemy leaves its reach"), Needs.PAIR)

JOINS = Moment("joins", msg("It enters the fight"))
CASTS = Moment("casts", msg("It uses a spell or an effect"), Needs.ABILITY)
ENEMY_CASTS = Moment("enemy_casts", msg("An enemy casts a spell"), _ATTACK, interrupts=True)
FAILS_SAVE = Moment("fails_save", msg("It fails a save"), _ATTACK | Needs.MARGIN, interrupts=True)
AFFECTED = Moment("affected", msg("An effect is about to reach it"), _ATTACK, interrupts=True)
DOWNS = Moment("downs", msg("It puts someone out"), _ROLLED | Needs.DAMAGE)
RECOVERS = Moment("recovers", msg("It is back in the fight"))

MOMENTS = {
    moment.key: moment
    for moment in (
        TURN_START,
        TURN_END,
        TARGETED,
        WOULD_BE_HIT,
        WAS_ATTACKED,
        HITS,
        ATTACKS,
        DOWNS,
        DAMAGED,
        FALLS,
        RECOVERS,
        AFFECTED,
        FAILS_SAVE,
        CASTS,
        ENEMY_CASTS,
        LEAVES_REACH,
        JOINS,
    )
}
OPTIONS = tuple(moment.option for moment in MOMENTS.values())

# These only end conditions.
SAVES = Moment("saves", msg("It rolls a save"))
CHECKS = Moment("checks", msg("It rolls a test"))
CANNOT_ACT = Moment("cannot_act", msg("It cannot act"))
GIVER_CANNOT_ACT = Moment("giver_cannot_act", msg("Its giver cannot act"))
GIVER_LEAVES = Moment("giver_leaves", msg("Its giver is out of reach"))
LEAVES_AREA = Moment("leaves_area", msg("It leaves the area"))
HEALED = Moment("healed", msg("It is healed by magic"))
HELPED = Moment("helped", msg("Someone takes an action to end it"))
AFFECTS_OTHER = Moment("affects_other", msg("It affects someone else"))
LOSES_COVER = Moment("loses_cover", msg("It loses its cover"))

_ENDINGS = {
    ATTACKS: msg("until it attacks"),
    HITS: msg("until it hits"),
    CASTS: msg("until it uses a spell or an effect"),
    WAS_ATTACKED: msg("until it has been attacked"),
    DAMAGED: msg("until it takes damage"),
    FALLS: msg("until it falls"),
    AFFECTS_OTHER: msg("until it affects someone else"),
    RECOVERS: msg("until it is back in the fight"),
    SAVES: msg("until it rolls a save"),
    CHECKS: msg("until it rolls a test"),
    CANNOT_ACT: msg("while it can act"),
    GIVER_CANNOT_ACT: msg("while its giver can act"),
    GIVER_LEAVES: msg("while its giver is within reach"),
    LEAVES_AREA: msg("until it leaves the area"),
    HEALED: msg("until it is healed by magic"),
    HELPED: msg("until someone takes an action to end it"),
    LOSES_COVER: msg("until it loses its cover"),
}
UNTIL = {moment.key: words for moment, words in _ENDINGS.items()}
"""How long a condition lasts, by the moment that ends it."""
ENDINGS = tuple(moment.option for moment in _ENDINGS)
