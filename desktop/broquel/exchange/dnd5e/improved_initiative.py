"""The creatures and players of Improved Initiative, alone, in lists or in its backup."""

from collections.abc import Iterator

from broquel.core.errors import at
from broquel.exchange.dnd5e.block import Block, Entry, Remark, Section
from broquel.exchange.dnd5e.json_values import Json, inner, objects, text, texts
from broquel.exchange.dnd5e.words import ABILITIES
from broquel.exchange.grammar.text import flat
from broquel.systems import shared

_SECTIONS: dict[str, Section] = {
    "Traits": "trait",
    "Actions": "action",
    "BonusActions": "bonus action",
    "Reactions": "reaction",
    "LegendaryActions": "legendary",
    "MythicActions": "mythic",
}
_PLAYERS = ("PersistentCharacters", "PlayerCharacters")
_LIBRARIES = ("Creatures", *_PLAYERS)
_NOT_IMPORTED = ("SavedEncounters", "Spells")


def is_creature(value: Json) -> bool:
    return "StatBlock" in value or ("Name" in value and "Abilities" in value and "HP" in value)


def _library(key: str) -> str:
    """Which library a key of a backup holds an entry of. A key with no id holds a list of ids."""
    library, _, id = key.removeprefix("ImprovedInitiative.").partition(".")
    return library if id else ""


def backup_entries(backup: Json) -> list[tuple[str, object]]:
    return [(key, value) for key, value in backup.items() if _library(key) in _LIBRARIES]


def passed_over(backup: Json) -> int:
    """How many of a backup's entries are things that Broquel does not take."""
    return sum(_library(key) in _NOT_IMPORTED for key in backup)


def read_creature(holder: Json, key: str = "") -> Block:
    """`key` is its own in a backup. The characters that persist there may be the GM's."""
    creature = inner(holder, "StatBlock") or holder
    side = text(creature, "Player")
    if "Player" in creature and (side or _library(key) != "PlayerCharacters"):
        is_player = side == "player"
    else:
        is_player = _library(key) in _PLAYERS
    rank = text(creature, "Challenge")
    is_level = is_player or (rank[:1].isalpha() and not flat(rank).startswith("cr"))
    extra = text(creature, "InitiativeModifier")
    lines = {
        "kind": text(creature, "Type"),
        "ac": _annotated(creature, "AC"),
        "hp": _annotated(creature, "HP"),
        "level" if is_level else "challenge": rank,
        "extra_initiative": "" if extra == "0" else extra,
        "saves": _bonuses(creature, "Saves"),
        "skills": _bonuses(creature, "Skills"),
        "source": text(creature, "Source"),
    }
    # Its lists are phrases that were cut at their commas.
    for line, key in (
        ("speed", "Speed"),
        ("vulnerable", "DamageVulnerabilities"),
        ("resistant", "DamageResistances"),
        ("immune", "DamageImmunities"),
        ("conditions", "ConditionImmunities"),
        ("senses", "Senses"),
        ("languages", "Languages"),
    ):
        lines[line] = ", ".join(texts(creature, key))
    given = inner(creature, "Abilities")
    with at("Abilities"):
        scores = {ABILITIES[flat(key)]: text(given, key) for key in given if flat(key) in ABILITIES}
    name = text(holder, "Name") or text(creature, "Name")
    description = "\n".join(texts(creature, "Description") + texts(holder, "Notes"))
    entries = tuple(_entries(creature))
    return Block(name, lines, scores, entries, description, is_player, tuple(_remarks(creature)))


def _remarks(creature: Json) -> Iterator[Remark]:
    """What it would roll for the GM, who must now remember it."""
    roll = text(creature, "InitiativeSpecialRoll")
    if roll := roll or ("advantage" if creature.get("InitiativeAdvantage") is True else ""):
        yield Remark("text", shared.INITIATIVE.label, roll)


def _annotated(creature: Json, key: str) -> str:
    if not isinstance(creature.get(key), dict):
        return text(creature, key)
    with at(key):
        value, notes = text(creature[key], "Value"), text(creature[key], "Notes")
    return f"{value} {notes if not notes or '(' in notes else f'({notes})'}" if value else ""


def _bonuses(creature: Json, key: str) -> str:
    listed = objects(creature, key)
    with at(key):
        return ", ".join(f"{text(each, 'Name')} {text(each, 'Modifier')}" for each in listed)


def _entries(creature: Json) -> Iterator[Entry]:
    for key, section in _SECTIONS.items():
        if key == "MythicActions" and creature.get(key):
            yield Entry(section, "Mythic Actions", "")
        for power in objects(creature, key):
            with at(key):
                name, content = text(power, "Name").rstrip("."), text(power, "Content")
                usage = text(power, "Usage").strip("()")
            if name or content:
                yield Entry(section, f"{name} ({usage})" if usage else name or key, content)
