"""The kinds of event, and how each looks in a log. Both are stored: add, and never rename."""

from typing import Literal

Kind = Literal[
    "",
    "setup",
    "start",
    "end",
    "no_one_left",
    "round",
    "turn",
    "initiative",
    "order",
    "join",
    "leave",
    "attack",
    "cast",
    "action",
    "trigger",
    "hit",
    "miss",
    "save_failed",
    "save_passed",
    "check_passed",
    "check_failed",
    "protected",
    "no_effect",
    "damage",
    "heal",
    "health",
    "down",
    "death_saves",
    "condition",
    "resource",
    "move",
    "board",
    "adjustment",
    "warning",
    "note",
]
"""What happened. The empty kind marks an event stored without one, and is replaced as it is read.

`action` is any act but an attack or a cast; `adjustment` is a change to a combatant's name, team or
numbers, or to the rulings.
"""

Tone = Literal[
    "plain", "round", "turn", "action", "hit", "miss", "harm", "heal", "fall", "warning", "note"
]
"""The colour and weight of a line. It is only for drawing: to know what happened, ask the kind."""

TONES: dict[Kind, Tone] = {
    "start": "action",
    "end": "action",
    "round": "round",
    "turn": "turn",
    "attack": "action",
    "cast": "action",
    "action": "action",
    "trigger": "action",
    "hit": "hit",
    "miss": "miss",
    "save_failed": "hit",
    "save_passed": "miss",
    "check_passed": "hit",
    "check_failed": "miss",
    "protected": "miss",
    "damage": "harm",
    "heal": "heal",
    "down": "fall",
    "death_saves": "fall",
    "warning": "warning",
    "note": "note",
}
"""Any other kind is plain."""

HEADLINES: frozenset[Kind] = frozenset({"start", "end", "turn", "attack", "cast", "action"})
"""The kinds that say what a step was; the rest of its events follow from them."""

# Format 1 stored no kinds. Its events are told apart by message, then by tone, then by change.

FORMAT_1_MESSAGES: dict[str, Kind] = {
    "The fight starts.": "start",
    "The fight ends.": "end",
    "Nobody is left standing: the fight is over.": "no_one_left",
    "{who} is moved in the order.": "order",
    "{who} attacks {target} with {weapon}.": "attack",
    "{who} uses {spell}.": "cast",
    "{who} is noticed.": "check_failed",
    "{who} goes unnoticed.": "check_passed",
    "An attack is not made: {who} is down or gone.": "no_effect",
    "{who} takes no wound.": "no_effect",
    "{who} has no {wound} to heal.": "no_effect",
    "Death saves of {who}: {state}.": "death_saves",
    "{condition} harms {who}.": "condition",
    "{who} needs {n} to recharge {pool}.": "resource",
    "{who} saves.": "save_passed",
    "{who} fails to save.": "save_failed",
    "{who} is safe in total cover.": "protected",
}

FORMAT_1_TONES: dict[Tone, Kind] = {
    "round": "round",
    "turn": "turn",
    "action": "action",
    "hit": "hit",
    "miss": "miss",
    "harm": "damage",
    "heal": "heal",
    "fall": "down",
    "warning": "warning",
    "note": "note",
}

FORMAT_1_FIELDS: dict[str, Kind] = {
    "system": "setup",
    "board": "board",
    "obstacles": "board",
    "order": "order",
    "team": "adjustment",
    "gone": "leave",
    "initiative": "initiative",
    "group": "order",
    "delayed": "order",
    "health": "health",
    "conditions": "condition",
    "spent": "resource",
    "at": "move",
    "facing": "move",
    "elevation": "move",
    "moved": "move",
}
"""The first of these fields that the change sets gives the kind."""
