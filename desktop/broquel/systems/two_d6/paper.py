"""The 2d6 game on paper."""

from broquel.core import sheet
from broquel.core.arithmetic import number
from broquel.core.board.cover import Cover
from broquel.core.explained import Source
from broquel.core.fields import Record
from broquel.core.messages import msg, msg_in
from broquel.core.paper import Chapter, Facts, Layers, Paper, Part, Rule, Scores, States
from broquel.systems import hit_points, paper, shared
from broquel.systems.two_d6 import numbers
from broquel.systems.two_d6 import sheet as s

_TEXT, _RULING = Source.TEXT, Source.RULING

_TURNS = Chapter(
    msg("Order of play"),
    (
        Rule(
            shared.INITIATIVE.label,
            msg(
                "Everyone rolls 2d6 + half(PER + FOV), once for the whole fight. The highest "
                "goes first, and an enemy wins a tie. Halves round down."
            ),
            _TEXT,
        ),
        Rule(
            msg("Further ties"),
            msg("The higher bonus goes first, and then whoever entered the fight earlier."),
            _RULING,
        ),
    ),
)
_ATTACKS = Chapter(
    msg("Attacks"),
    (
        Rule(
            shared.ATTACK_ROLL,
            msg(
                "Roll 2d6 + half(DES + the weapon's skill). Reaching the target's Defence is a hit."
            ),
            _TEXT,
        ),
        Rule(
            msg("Melee"),
            msg("A blow reaches the cell that the attacker faces, and the one on each side of it."),
            _TEXT,
        ),
        Rule(
            msg("Facing"),
            msg("There are four facings, and turning is free. The target's facing plays no part."),
            _RULING,
        ),
        Rule(
            msg("Range"),
            msg("Shots and spells need no facing. A diagonal step counts as one cell."),
            _RULING,
        ),
        Rule(msg("Extreme rolls"), msg("No roll is a critical hit or a fumble."), _RULING),
    ),
)
_DEFENCE = Chapter(
    s.DEFENCE.label,
    (
        Rule(
            msg("With a shield"),
            msg("7 + half(AGI + Escudo), even if Esquiva is better. A tonfa or a bracer counts."),
            _TEXT,
        ),
        Rule(msg("With no shield"), msg("7 + half(AGI + Esquiva)."), _TEXT),
        Rule(
            msg("Shield lost, or skill declined"),
            msg("7 + half(AGI). Esquiva does not stand in for a shield that was lost."),
            _TEXT,
        ),
        Rule(
            msg("Lost shields"),
            msg(
                "A shield takes its IP with it, and brings it back when it is picked up. With "
                "several, Defence drops only when the last one goes."
            ),
            _RULING,
        ),
    ),
)
_HARM = Chapter(
    sheet.DAMAGE.label,
    (
        Rule(
            msg("Weapons"),
            msg("In melee, add FR to the weapon's roll. A shot adds nothing."),
            _TEXT,
        ),
        Rule(
            s.IP.label,
            msg(
                "Take off the IP of skin, shields and armour for the attack's type: P piercing, "
                "C cutting, E crushing, M magical, Esp special. A hit still does at least 1."
            ),
            _TEXT,
        ),
        Rule(
            msg("Magic"),
            msg(
                "Roll the spell's damage once for each point of intensity, with no FR. That "
                "amount lands on the hit, and again as each of the target's turns starts, until it "
                "has landed as many times as the duration. IP counts each time."
            ),
            _RULING,
        ),
        Rule(
            msg("Other harm"),
            msg("A fall or a poison meets the IP of its type, which can stop all of it."),
            _RULING,
        ),
        Rule(hit_points.HP.label, msg("At 0, a combatant is out until it is healed."), _RULING),
    ),
)


def _rules(rulings: Record) -> list[Chapter]:
    half, more = (numbers.cover_bonus(rulings, c)[0] for c in (Cover.HALF, Cover.THREE_QUARTERS))
    cover = msg(
        "Total cover rules an attack out. Half cover gives {half} to Defence, and three-quarters "
        "cover gives {more}.",
        half=number(half, True),
        more=number(more, True),
    )
    grid = Chapter(msg("On the grid"), (Rule(msg("Cover"), cover, _RULING), *paper.GRID_RULES))
    return [_TURNS, _ATTACKS, _DEFENCE, _HARM, grid, paper.EVERY_FIGHT]


PAPER = Paper(
    scores=Scores(
        s.ATTRIBUTES,
        numbers.attribute,
        {
            s.FR: msg_in("attribute", "strength"),
            s.DES: msg_in("attribute", "dexterity"),
            s.AGI: msg_in("attribute", "agility"),
            s.PER: msg_in("attribute", "perception"),
            s.FOV: msg_in("attribute", "willpower"),
        },
    ),
    headline=(s.DEFENCE.key, shared.INITIATIVE.key, hit_points.HP.key),
    side=(
        States(s.DEFENCE.label, s.DEFENCE.key),
        Facts(shared.BASICS, (sheet.SPEED, sheet.SIZE, hit_points.HP_DICE)),
        Facts(s.SKILLS.label, (s.SKILLS,)),
    ),
    main=(Part.HEALTH, Layers(s.IP.label, "ip."), Part.ATTACKS),
    covered=(hit_points.HP, s.SKIN),
    specimen={sheet.SHIELDS: [{"name": "-"}]},
    formulas={
        s.DEFENCE.key: msg("7 + half(AGI + Escudo), or with no shield, 7 + half(AGI + Esquiva)"),
        shared.INITIATIVE.key: msg("half(PER + FOV)"),
    },
    rules=_rules,
)
