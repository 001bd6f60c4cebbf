"""The Eido game on paper."""

from broquel.core import sheet
from broquel.core.explained import Source, Term
from broquel.core.fields import Record
from broquel.core.fight.state import Combatant
from broquel.core.messages import msg, msg_in
from broquel.core.paper import Chapter, Facts, Paper, Part, Rule, Scores, Track
from broquel.core.phrases import listed
from broquel.systems import paper, shared
from broquel.systems.eido import sheet as s
from broquel.systems.eido import wounds

_TEXT, _GAME, _RULING = Source.TEXT, Source.GAME, Source.RULING
_BOXES = {s.LIGHT: wounds.LIGHT_IN_GRAVE, s.GRAVE: wounds.GRAVE_TO_FALL}

_MELEE = Chapter(
    msg("Melee"),
    (
        Rule(shared.ATTACK_ROLL, msg("Die + VL + bLA, against someone in the same Eido."), _TEXT),
        Rule(s.DEFENCE.label, msg("Die + VL + the best bLD of one weapon or shield."), _GAME),
        Rule(s.ESCAPE.label, msg("Die + VE, in place of a defence."), _GAME),
        Rule(
            s.RANGED_DEFENCE.label,
            msg(
                "A PX with a ranged weapon may answer with die + VL, and no bL. Winning stops the "
                "attack, and does nothing more."
            ),
            _TEXT,
        ),
    ),
)
_SHOTS = Chapter(
    msg("Shots"),
    (
        Rule(shared.ATTACK_ROLL, msg("Die + VL, with no bL, within the weapon's range."), _TEXT),
        Rule(s.TARGET.label, msg("Die + VE + the shield's bLO + the distance in Eidos."), _TEXT),
        Rule(
            msg("Distance"),
            msg("Count the fewest links between the two Eidos. With no path, there is no shot."),
            _RULING,
        ),
        Rule(
            msg("After a miss"),
            msg("A target in the shooter's Eido may strike back when its own turn comes."),
            _TEXT,
        ),
    ),
)
_GEAR = Chapter(
    msg("Gear"),
    (
        Rule(
            msg("Weapons"),
            msg("As bLA/bLD/bLO: short or ranged 0/0/0, medium 1/0/0, long 2/1/0."),
            _GAME,
        ),
        Rule(msg("Shields"), msg("Small 0/2/1, large 0/3/2."), _GAME),
    ),
)


def _basics(rulings: Record) -> Chapter:
    die = s.DIE.of(rulings)
    rules = (
        Rule(
            s.DIE.label,
            msg("Attacker and defender each roll {die}.", die=die),
            _GAME if die == s.DIE.default else _RULING,
        ),
        Rule(msg("Ties"), msg("An attack must beat the other roll: a tie is a miss."), _TEXT),
        Rule(
            msg("Order of play"),
            msg("Nobody rolls for it. The PX go in the GM's order, and then the DX creatures."),
            _RULING,
        ),
        Rule(msg("Starting a fight"), msg("A PX may start one only against another PX."), _TEXT),
    )
    return Chapter(shared.BASICS, rules)


def _harm(rulings: Record) -> Chapter:
    table = listed(
        msg("{wound} from {n}", wound=wound.label, n=s.TABLE.get(rulings, wound.key))
        for wound in s.WOUNDS
    )
    rules = (
        Rule(
            msg("Damage roll"),
            msg("After a hit: die + own nA + weapon's nA − victim's nR − its armour's nR."),
            _GAME,
        ),
        Rule(s.TABLE.label, msg("By the damage roll: {table}.", table=table), _RULING),
        Rule(
            msg("Falling"),
            msg(
                "{light} light wounds make one grave wound. {grave} grave wounds put the victim "
                "out, and so does one that is mortal or killing.",
                light=wounds.LIGHT_IN_GRAVE,
                grave=wounds.GRAVE_TO_FALL,
            ),
            _GAME,
        ),
        Rule(msg("shock"), msg("It lasts until the victim's next turn ends."), _GAME),
    )
    return Chapter(msg("Wounds"), rules)


def _creatures(rulings: Record) -> Chapter:
    hitting = (
        Rule(msg("After a hit"), msg("In this campaign, a creature that hits stays."), _RULING)
        if s.STAY_AFTER_HIT.of(rulings)
        else Rule(msg("After a hit"), msg("It vanishes once the damage is rolled."), _GAME)
    )
    rules = (
        Rule(
            msg("Appearing"),
            msg(
                "A creature appears only where there is a PX, and never moves. It vanishes if a "
                "ranged defence stops its attack."
            ),
            _TEXT,
        ),
        Rule(
            shared.ATTACK_ROLL,
            msg("It attacks only a PX in its own Eido, and vanishes after any other miss too."),
            _GAME,
        ),
        hitting,
    )
    return Chapter(msg("DX creatures"), rules)


def _rules(rulings: Record) -> list[Chapter]:
    own = [_basics(rulings), _MELEE, _SHOTS, _harm(rulings), _creatures(rulings), _GEAR]
    return [*own, paper.EVERY_FIGHT]


def _attribute(fighter: Combatant, key: str) -> Term:
    return shared.attribute(s.ATTRIBUTES, fighter, key, _GAME)


def _tracks(fighter: Combatant) -> list[Track]:
    return [Track(w.label, _BOXES.get(w.key, 1), fighter.health.get(w.key, 0)) for w in s.WOUNDS]


PAPER = Paper(
    scores=Scores(
        s.ATTRIBUTES,
        _attribute,
        {
            s.VL: msg_in("attribute", "fight"),
            s.VE: msg_in("attribute", "escape"),
            s.NA: msg_in("attribute", "attack level"),
            s.NR: msg_in("attribute", "resistance"),
        },
    ),
    headline=tuple(t.key for t in (s.DEFENCE, s.ESCAPE, s.TARGET, s.RANGED_DEFENCE, s.RESISTANCE)),
    side=(Part.HEALTH, Facts(s.TABLE.label, (s.TABLE,), of_rulings=True)),
    weapon_fields=(s.BLD,),
    tracks=_tracks,
    specimen={sheet.SIDE.key: sheet.PLAYER, sheet.WEAPONS: [{"name": "-", "kind": sheet.RANGED}]},
    formulas={
        s.DEFENCE.key: msg("VL + the best bLD"),
        s.ESCAPE.key: msg("VE"),
        s.TARGET.key: msg("VE + the shield's bLO"),
        s.RANGED_DEFENCE.key: msg("VL, with a ranged weapon"),
        s.RESISTANCE.key: msg("nR + the armour's nR"),
    },
    rules=_rules,
)
