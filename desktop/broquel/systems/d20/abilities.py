"""What everyone can do in the d20 game, in the same shapes as a sheet's effects and triggers."""

from broquel.core.fields import Record
from broquel.core.game import CommonAbility
from broquel.core.messages import msg
from broquel.systems.d20 import sheet as s

DEATH_SAVE_DC = 10
STEALTH_ROLL = "stealth"
_HIDE = {"when": "in_cover", "check": 'skill("Stealth")', "roll": STEALTH_ROLL}
_THIS_TURN = {"affects": "self", "turns": 0}
_CONTEST = {"range": 1, "check": 'skill("Athletics")', "opposed": "target.escape_bonus"}
_UNCONSCIOUS = {"condition": "Unconscious", "ends_on": ["recovers"]}

COMMON = (
    CommonAbility(
        "death_save",
        msg("Death save"),
        {
            "takes": "free",
            "when": "dying",
            "when_out": True,
            "affects": "self",
            "save": "plain",
            "dc": DEATH_SAVE_DC,
            "magical": False,
            "roll": "death_save",
            "then": [
                # A tally is refused, even when forced, for one who is up.
                {"after": "always", "when": "natural = 20 and hp > 0", "tally": "successes"},
                {"after": "always", "when": "natural = 20", "heal": "1"},
                {"after": "always", "when": "natural = 1", "tally": "failures", "tally_count": 2},
                {"after": "hit", "when": "natural > 1 and natural < 20", "tally": "failures"},
                {"after": "miss", "when": "natural > 1 and natural < 20", "tally": "successes"},
            ],
        },
        says=msg("{who} makes a death save against {n}.", n=DEATH_SAVE_DC),
        refusal=msg("{who} is not dying."),
    ),
    CommonAbility(
        "hide",
        msg("Hide"),
        {
            **_HIDE,
            "affects": "self",
            "dc": "hiding_dc",
            "then": [{"when": 'not has("Hidden")', "condition": "Hidden"}],
        },
        says=msg("{who} tries to hide."),
        refusal=msg("{who} has no cover from any enemy to hide behind."),
        is_always_offered=True,
        variant=(
            s.STRICT_HIDING.key,
            {
                **_HIDE,
                "affects": "enemies",
                "only": "covered or not in_cover",
                "dc": "target.passive_perception",
                "then": [{"affects": "self", "condition": "Hidden", "against_target": True}],
            },
        ),
    ),
    CommonAbility(
        "dodge",
        msg("Dodge"),
        {"affects": "self", "condition": "Dodging", "turns": 1, "until": "start"},
    ),
    CommonAbility("dash", msg("Dash"), {**_THIS_TURN, "gives": [{"to": "speed", "add": "speed"}]}),
    CommonAbility("disengage", msg("Disengage"), {**_THIS_TURN, "gives": [{"to": "moves_freely"}]}),
    CommonAbility(
        "stand_up",
        msg("Stand up"),
        {
            **_THIS_TURN,
            "takes": "free",
            "when": 'has("Prone")',
            "ends": "Prone",
            "gives": [{"to": "speed", "halves": True}],
        },
        says=msg("{who} stands up."),
        refusal=msg("{who} is not prone."),
    ),
    CommonAbility(
        "help",
        msg("Help against an enemy"),
        {
            "range": 1,
            "gives": [{"to": "attacked_with_advantage"}],
            "turns": 1,
            "turns_of": "user",
            "until": "start",
            "ends_on": ["was_attacked"],
        },
    ),
    CommonAbility(
        "stabilise",
        msg("Stabilise"),
        {
            "range": 1,
            "only": "target.dying",
            "check": 'skill("Medicine")',
            "dc": 10,
            "tally": "successes",
            "tally_count": 3,
        },
    ),
    CommonAbility("free", msg("Wake or free"), {"range": 1, "frees": True}),
    CommonAbility(
        "grapple",
        msg("Grapple"),
        {
            **_CONTEST,
            "condition": "Grappled",
            "escape": '10 + skill("Athletics")',
            "ends_on": ["giver_cannot_act", "giver_leaves"],
        },
    ),
    CommonAbility("shove", msg("Shove to the ground"), {**_CONTEST, "condition": "Prone"}),
    CommonAbility(
        "opportunity_attack",
        msg("Opportunity attack"),
        {
            "on": "enemy_leaves_reach",
            "takes": "reaction",
            "optional": True,
            "when": 'not (target.has("Hidden") or target.has("Invisible") or has("Blinded"))',
            "with_melee": True,
        },
    ),
    CommonAbility("falling", msg("Unconscious"), {"on": "falls", "when": "dying", **_UNCONSCIOUS}),
    CommonAbility(
        "fallen",
        msg("Unconscious"),
        {"on": "joins", "when": "dying", "when_out": True, **_UNCONSCIOUS},
    ),
    CommonAbility(
        "revealing",
        msg("Hidden"),
        {"on": "casts", "when": 'ruling("strict_hiding") and has("Hidden")', "ends": "Hidden"},
    ),
)

CONCENTRATION: Record = {
    "triggers": [
        {
            "id": "concentration",
            "on": "damaged",
            "when": "can_act",
            "save": "CON",
            "dc": "max(10, half(damage))",
            "magical": False,
            "roll": "concentration",
            "then": [{"ends_itself": True}],
        }
    ]
}
