"""Logs are stored under these names. A release may add to them, and never rename or drop one."""

import msgspec
import pytest

from broquel.core.fight.events import Event, Step
from broquel.core.fight.history import History
from broquel.core.fight.narration import Narrator

CONDITION = {
    "id": "1",
    "name": "Held",
    "label": {"type": "message", "key": "Held", "context": "state"},
    "rules": {"modifiers": [{"to": "defence", "add": -2}]},
    "source": "ruling",
    "timer": {"until": "end", "of": "c1", "turns": 2},
    "by": "c1",
    "lasting": True,
    "given_as": "held",
}
STATE = {
    "name": "Iria",
    "sheet": {"name": "Iria", "hp": 9},
    "team": "player",
    "health": {"hp": 0, "max": 9},
    "out": True,
    "gone": True,
    "initiative": 7,
    "group": "g",
    "conditions": [CONDITION],
    "lost": ["w"],
    "stances": ["declined"],
    "spent": {"arrows": 1},
    "overrides": {"defence": 3},
    "at": [1, 0],
    "facing": "E",
    "elevation": 1,
    "moved": 2,
    "cover": {"*": 2},
    "gives_cover": False,
    "secret": True,
    "delayed": True,
}
CELL = {"cover": 1, "low": True, "difficult": True, "elevation": 1, "door": "open", "look": "x"}
SETTING = {
    "type": "amend",
    "name": "Bridge",
    "encounter": "e1",
    "system": "2d6",
    "rulings": {"half_cover": 1},
    "conditions": [{"name": "Wet"}],
    "board": {
        "type": "grid",
        "width": 2,
        "height": 1,
        "picture": "p",
        "kinds": [CELL],
        "rows": ["1"],
    },
    "obstacles": [
        {"name": "Wall", "before": [[[0, 0], {}]], "cover": 3, "timer": CONDITION["timer"]}
    ],
    "order": ["c1"],
    "waiting": [],
    "turn": None,
    "round": 2,
    "ended": True,
}
DICE = {"label": "2d6", "value": 5, "shown": "2+3"}
TERM = {
    "label": "Damage",
    "value": 7,
    "source": "text",
    "owner": "c1",
    "parts": [DICE, {"label": "FR", "value": 1, "unused": "a shot"}],
    "times": 3,
    "halved": True,
    "brief": True,
}
HARM = {
    "kind": "damage",
    "text": {
        "type": "message",
        "key": "{who} takes {n} wound.",
        "plural": "{who} takes {n} wounds.",
        "args": {"who": {"type": "who", "id": "c1", "name": "Old name"}, "n": 2},
    },
    "change": {"type": "update", "who": "c1", **STATE, "at": None, "initiative": None},
    "working": [TERM],
    "tone": "harm",
    "detail": "None left.",
    "private": True,
    "harm": 2,
    "by": "c1",
    "follow_up": {"who": "c1", "target": "c1", "weapon": "w"},
}
ENTER = {"type": "enter", "combatant": {"id": "c1", **STATE}}
PAINTED = {"type": "painted", "cells": [[[1, 0], CELL]]}
LOG = [
    {
        "events": [
            {"kind": "setup", "change": SETTING},
            {"kind": "join", "change": ENTER},
            {"kind": "board", "change": PAINTED},
        ]
    },
    {"events": [HARM]},
]


def read():
    return msgspec.json.decode(msgspec.json.encode(LOG), type=list[Step])


def test_every_stored_key_is_read_and_written_back():
    assert msgspec.json.decode(msgspec.json.encode(read())) == LOG


def test_a_stored_log_replays_and_a_null_clears_a_value():
    history = History(read())
    before, after = (history.state(n).combatants["c1"] for n in (1, 2))
    assert (before.at, before.initiative, after.at, after.initiative) == ((1, 0), 7, None, None)
    (line,) = Narrator(history.fight).lines(history.steps[1])
    assert line.text == "Iria takes 2 wounds. None left."


def said(key):
    return {"type": "message", "key": key}


@pytest.mark.parametrize(
    ("stored", "kind"),
    [
        ({"change": SETTING}, "setup"),
        ({"change": ENTER}, "join"),
        ({"change": PAINTED}, "board"),
        ({"change": {"type": "update", "who": "c1", "at": None}}, "move"),
        ({"change": {"type": "update", "who": "c1", "initiative": 3, "group": "g"}}, "initiative"),
        ({"change": {"type": "update", "who": "c1", "team": "x", "group": ""}}, "adjustment"),
        ({"change": {"type": "amend", "round": 2}, "tone": "round"}, "round"),
        ({"text": said("{who} uses {spell}."), "tone": "action"}, "cast"),
        ({"text": said("{who} tries to hide."), "tone": "action"}, "action"),
        ({"text": said("{who} fails to save."), "tone": "hit"}, "save_failed"),
        ({"text": "The fight starts.", "tone": "note"}, "note"),
    ],
)
def test_an_event_stored_without_a_kind_gets_one_and_keeps_its_tone(stored, kind):
    event = msgspec.json.decode(msgspec.json.encode(stored), type=Event)
    assert (event.kind, event.tone) == (kind, stored.get("tone", "plain"))
