"""A creature of Fantasy Statblocks, the plugin for Obsidian, in its fifth-edition layout."""

import re
from collections.abc import Iterator

from broquel.core.errors import BadInput, at
from broquel.core.fields import expected
from broquel.core.messages import msg
from broquel.exchange.dnd5e.block import Block, Section
from broquel.exchange.dnd5e.json_values import Json, is_set, listed, text_of
from broquel.exchange.dnd5e.listed_entries import EntryList, figures_of
from broquel.exchange.dnd5e.markup import plain
from broquel.exchange.dnd5e.words import ABILITIES
from broquel.exchange.grammar.text import flat
from broquel.systems.d20 import sheet as d20

LINES = {
    "damage_vulnerabilities": "vulnerable",
    "damage_resistances": "resistant",
    "damage_immunities": "immune",
    "condition_immunities": "conditions",
    "senses": "senses",
    "languages": "languages",
    "gear": "gear",
    "cr": "challenge",
    "pb": "proficiency",
    "source": "source",
}
"""By its key, the line of a block that a plain value is."""
SECTIONS: dict[str, Section] = {
    "traits": "trait",
    "actions": "action",
    "bonus_actions": "bonus action",
    "reactions": "reaction",
    "legendary_actions": "legendary",
    "mythic_actions": "mythic",
    "lair_actions": "lair",
    "regional_effects": "lair",
}
_INTRODUCTIONS = {
    "legendary_actions": ("Legendary Actions", "legendary_description"),
    "mythic_actions": ("Mythic Actions", "mythic_description"),
    "regional_effects": ("Regional Effects", ""),
}
_ROLLER = re.compile(r"`?dice: ?([^`|]{1,60})((?:\|[\w()+− -]{1,40}){0,6})`( ?\()?")
"""The markup of the Dice Roller plugin."""
_SPELL_LINE = re.compile(
    r"(?:cantrips?|at.will|truques|a vontade|constant|level \d|\d)[^:.]{0,40}:"
)


def is_creature(value: Json) -> bool:
    return "name" in value and "stats" in value and ("ac" in value or "hp" in value)


def read_creature(creature: Json) -> Block:
    if "stats" not in creature and (layout := _said(creature, "layout")) and "5e" not in layout:
        raise BadInput(msg("its layout, “{name}”, is not the fifth edition's", name=layout[:60]))
    subtype = _said(creature, "subtype")
    kind = f"{_said(creature, 'size')} {_said(creature, 'type')}".strip()
    kind += f" ({subtype})" if subtype else ""
    lines = {
        "kind": ", ".join(filter(None, (kind.strip(), _said(creature, "alignment")))),
        "ac": _bracketed(_said(creature, "ac"), _said(creature, "ac_class")),
        "hp": _hit_points(_said(creature, "hp"), _said(creature, "hit_dice")),
        "speed": _said(creature, "speed"),
        "initiative": _said(creature, "modifier") or _said(creature, "initiative"),
        "level": _said(creature, "level"),
        "saves": _bonuses(creature, "saves"),
        "skills": _bonuses(creature, "skillsaves") or _bonuses(creature, "skills"),
        **{line: _said(creature, key) for key, line in LINES.items()},
    }
    found = EntryList()
    found.check_size(_said(creature, "size"))
    for key, section in SECTIONS.items():
        _add_section(found, creature, key, section)
    _add_spells(found, creature)
    scores, bad_table = _scores(creature)
    return Block(
        _said(creature, "name"),
        lines,
        scores,
        tuple(sorted(found.entries, key=lambda entry: entry.section != "trait")),
        "\n".join(filter(None, (_said(creature, key, "\n") for key in ("description", "desc")))),
        is_set(creature, "player"),
        tuple(found.remarks),
        bad_table=bad_table,
    )


def _said(holder: Json, key: str, joint: str = ", ") -> str:
    with at(key):
        return _words(holder.get(key), joint)


def _words(value: object, joint: str = ", ") -> str:
    """Unquoted, a link such as [[Goblin]] is a list in a list, and "a: b" is an object."""
    if isinstance(value, list):
        if len(value) == 1 and isinstance(value[0], list):
            return _words(value[0]).rpartition("|")[2]
        return joint.join(filter(None, map(_words, value)))
    if isinstance(value, dict):
        return joint.join(f"{plain(key)}: {_words(value[key])}".strip() for key in value)
    return text_of(_ROLLER.sub(_rolled, value) if isinstance(value, str) else value)


def _rolled(markup: re.Match[str]) -> str:
    """The plugin shows a text of its own if it is given one, and the dice often follow."""
    if shown := re.search(r"text\(([^()]*)\)", markup[2]):
        return shown[1] + (markup[3] or "")
    return "(" if markup[3] and "avg" in markup[2] else markup[1] + (markup[3] or "")


def _bracketed(value: str, remark: str) -> str:
    return f"{value} ({remark})" if value and remark else value or remark


def _hit_points(points: str, dice: str) -> str:
    is_repeated = dice.replace(" ", "") in points.replace(" ", "")
    return points if is_repeated else _bracketed(points, dice.strip("()"))


def _scores(creature: Json) -> tuple[dict[str, str], str]:
    """By ability; or else the text of what is not six scores."""
    given = creature.get("stats")
    if isinstance(given, dict):
        named = [key for key in given if flat(key) in ABILITIES]
        return {ABILITIES[flat(key)]: _said(given, key) for key in named}, ""
    scores = [_words(each) for each in given] if isinstance(given, list) else []
    scores = scores or re.split(r"[,;] ?| (?!\()", _said(creature, "stats"))
    if len(scores) != len(d20.ABILITIES):
        return {}, ", ".join(scores)
    return {ability.key: score for ability, score in zip(d20.ABILITIES, scores, strict=True)}, ""


def _bonuses(creature: Json, key: str) -> str:
    """From `stealth: 6`, alone or in a list, or from `name: Stealth` with `desc: +6`."""
    found = []
    for entry in listed(creature, key):
        if not isinstance(entry, dict):
            found.append(_words(entry))
        elif "name" in entry:
            found.append(f"{_said(entry, 'name')} {_said(entry, 'desc')}")
        else:
            found += (f"{_titled(plain(name))} {_said(entry, name)}" for name in entry)
    return ", ".join(found)


def _titled(name: str) -> str:
    return name.replace("_", " ").title().replace(" Of ", " of ") if name.islower() else name


def _add_section(found: EntryList, creature: Json, key: str, section: Section) -> None:
    title, introduction = _INTRODUCTIONS.get(key, ("", ""))
    said = _said(creature, introduction, "\n") if introduction else ""
    entries = listed(creature, key)
    if said or (entries and key != "legendary_actions" and title):
        found.add(section, title, said)
    with at(key):
        for entry in entries:
            _add_entry(found, section, entry)


def _add_entry(found: EntryList, section: Section, entry: object) -> None:
    if isinstance(entry, list):  # As the plugin's first versions have it.
        found.add(section, _words(entry[:1]), _words(entry[1:]))
    elif not isinstance(entry, dict):
        found.add(section, "", _words(entry))
    elif "name" in entry or "desc" in entry:
        name = _said(entry, "name")
        with at(name):
            inner = [_inner_entry(each) for each in listed(entry, "traits")]
            prose = "\n".join(filter(None, (_said(entry, "desc", "\n"), *inner)))
            found.add(section, name, prose, [figures_of(entry)])
    else:
        for name in entry:
            found.add(section, plain(name), _said(entry, name, "\n"))


def _inner_entry(entry: object) -> str:
    if not isinstance(entry, dict):
        raise expected(msg("an object"), entry)
    return ". ".join(filter(None, (_said(entry, "name").rstrip("."), _said(entry, "desc", "\n"))))


def _spell_lines(creature: Json) -> Iterator[str]:
    for key in ("spells", "spellsNotes"):
        for entry in listed(creature, key):
            with at(key):
                yield from _words(entry, "\n").splitlines()


def _add_spells(found: EntryList, creature: Json) -> None:
    """The plugin makes a trait of each introduction and the lists that follow it."""
    traits: list[list[str]] = []
    for line in _spell_lines(creature):
        has_lists = traits and any(_SPELL_LINE.match(flat(each)) for each in traits[-1])
        if not traits or (has_lists and re.search(r"spellcast|casts? .{0,60}:$", flat(line))):
            traits.append([])
        traits[-1].append(line)
    for lines in traits:
        prose = "\n".join(lines)
        if not any(_letters(prose) in _letters(entry.text) for entry in found.entries):
            is_innate = "innate" in flat(lines[0])
            found.add("trait", "Innate Spellcasting" if is_innate else "Spellcasting", prose)


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", flat(text))
