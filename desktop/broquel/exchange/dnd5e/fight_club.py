"""The monsters and spells of a compendium for Fight Club 5e and Game Master 5e."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

from msgspec.structs import replace

from broquel.core.errors import BadInput, at
from broquel.core.fields import Record, expected
from broquel.core.messages import msg
from broquel.core.names import fold
from broquel.exchange.dnd5e import spell_records
from broquel.exchange.dnd5e.block import Block, Entry, Remark, Section, WholeRecord
from broquel.exchange.dnd5e.json_values import Json, is_set, listed, text_of
from broquel.exchange.dnd5e.listed_entries import (
    HEADINGS,
    EntryList,
    Figures,
    recharge,
    spell_lines,
    without_zeros,
)
from broquel.exchange.dnd5e.records import name_of
from broquel.exchange.dnd5e.spell_text import SpellText
from broquel.exchange.grammar.text import flat
from broquel.exchange.safe_xml import TEXT
from broquel.systems.d20 import sheet as d20

_SIZES = {"T": "Tiny", "S": "Small", "M": "Medium", "L": "Large", "H": "Huge", "G": "Gargantuan"}
_SCHOOLS = {
    "A": "Abjuration",
    "C": "Conjuration",
    "D": "Divination",
    "EN": "Enchantment",
    "EV": "Evocation",
    "I": "Illusion",
    "N": "Necromancy",
    "T": "Transmutation",
}
_LINES = {
    "ac": "ac",
    "hp": "hp",
    "speed": "speed",
    "init": "initiative",
    "cr": "challenge",
    "save": "saves",
    "skill": "skills",
    "languages": "languages",
    "source": "source",
    "vulnerable": "vulnerable",
    "resist": "resistant",
    "immune": "immune",
    "conditionImmune": "conditions",
}
_SINGLE = ("ac", "hp", "speed", "init", "cr")
_SECTIONS: dict[str, Section] = {
    "trait": "trait",
    "action": "action",
    "bonus": "bonus action",
    "reaction": "reaction",
    "legendary": "legendary",
    "mythic": "mythic",
}
_TRAITS_AS_LINES = {"source": "source", "proficiency bonus": "proficiency"}
_HEADING = re.compile(r"(?P<mythic>mythic actions)|lair actions|regional effects")
_BONUS_ACTION = re.compile(r" ?\(bonus action\)", re.IGNORECASE)
_LEGENDARY_COUNT = re.compile(r"legendary actions \((\d)/(?:turn|round)\)")


def values(holder: Json, tag: str) -> list[str]:
    """The text of each element with this tag."""
    with at(tag):
        found = (each.get(TEXT) if isinstance(each, dict) else each for each in listed(holder, tag))
        return list(filter(None, map(text_of, found)))


def said(holder: Json, tag: str, joint: str = ", ") -> str:
    return joint.join(values(holder, tag))


class FileSpells:
    """The spells that a compendium defines, which its monsters name."""

    def __init__(self, spells: Iterable[object]) -> None:
        objects = (spell for spell in spells if isinstance(spell, dict))
        self._by_name = {fold(name_of(spell)): spell for spell in objects}
        self.homebrew = cache(self._homebrew)

    def level(self, name: str) -> int | None:
        spell = self._by_name.get(fold(name))
        level = "" if spell is None else str(spell.get("level") or 0)
        return int(level) if re.fullmatch("[0-9]", level) else spell_records.level_of(name)

    def _homebrew(self, name: str) -> Record | None:
        """Nothing for a spell of the SRD, or for one with a fault: its own record reports it."""
        if (spell := self._by_name.get(fold(name))) is None:
            return None
        with suppress(BadInput):
            text = _spell_text(spell)
            if spell_records.is_homebrew(text):
                record = spell_records.read_spell(text).record
                d20.SCHEMA.read_gear(record)
                return record
        return None


def read_monster(monster: Json, spells: FileSpells) -> Block:
    size = said(monster, "size")
    kind = f"{_SIZES.get(size.upper(), size)} {said(monster, 'type')}".strip()
    passive = said(monster, "passive")
    senses = [*values(monster, "senses"), passive and f"passive Perception {passive}"]
    lines = {line: said(monster, tag) for tag, line in _LINES.items()}
    lines["kind"] = ", ".join(filter(None, (kind, said(monster, "alignment"))))
    lines["senses"] = ", ".join(filter(None, senses))
    for tag in ("vulnerable", "resist", "immune"):
        lines[_LINES[tag]] = said(monster, tag, "; ")
    repeats = {}
    for tag in _SINGLE:
        lines[_LINES[tag]], *more = values(monster, tag) or [""]
        repeats[_LINES[tag]] = tuple(more)
    found = EntryList()
    found.check_size(_SIZES.get(size.upper(), size))
    for tag, section in _SECTIONS.items():
        with at(tag):
            _add_section(found, listed(monster, tag), section, lines)
    _add_spells(found, monster, spells)
    return Block(
        said(monster, "name"),
        lines,
        {ability.key: said(monster, ability.key.lower()) for ability in d20.ABILITIES},
        tuple(found.entries),
        said(monster, "description", "\n"),
        remarks=tuple(found.remarks),
        repeats=repeats,
        own_spell=spells.homebrew,
    )


def _add_section(
    found: EntryList, entries: list[object], section: Section, lines: dict[str, str]
) -> None:
    for entry in entries:
        if not isinstance(entry, dict):
            found.add(section, "", text_of(entry))
            continue
        name, prose = said(entry, "name"), said(entry, "text", "\n")
        line = _TRAITS_AS_LINES.get(flat(name)) if section == "trait" else None
        if line and not lines.get(line) and (line == "source" or re.match(r"\+\d", prose)):
            lines[line] = prose
            continue
        if section in ("legendary", "mythic") and (heading := _HEADING.match(flat(name))):
            section = "mythic" if heading["mythic"] else "lair"
        own: Section = section
        if dict.get(entry, "@category") in ("lair", "mythic"):
            own = entry["@category"]
        elif section == "action" and _BONUS_ACTION.search(name):
            own, name = "bonus action", _BONUS_ACTION.sub("", name)
        name = found.limited(name, _limit(said(entry, "recharge")))
        if count := _LEGENDARY_COUNT.fullmatch(flat(name)):
            name = HEADINGS["legendary"]
            if not re.search(r"can take \w+ legendary|action uses", flat(prose)):
                prose = f"Legendary Action Uses: {count[1]}. {prose}".strip()
        found.add(own, name, prose, list(_figures(found, name, prose, values(entry, "attack"))))


def _limit(code: str) -> str:
    if re.fullmatch(r"[Dd][1-6]", code):
        return recharge(code[1])
    rests = {"SHORT": "Recharges after a Short or Long Rest", "LONG": "Recharges after a Long Rest"}
    return rests.get(code.upper(), code.title())


def _figures(found: EntryList, name: str, prose: str, attacks: list[str]) -> Iterator[Figures]:
    """From `Bite|4|1d6+2`: what the roll is called, its bonus and its damage."""
    for attack in attacks:
        label, bonus, damage = (*map(str.strip, attack.split("|", 2)), "", "")[:3]
        if flat(label) not in flat(f"{name} {prose}"):
            found.remarks.append(Remark("left", name, attack))
        yield without_zeros(bonus, damage)


def _add_spells(found: EntryList, monster: Json, spells: FileSpells) -> None:
    """The spells and the slots that its text does not list are added to it, as a block has them."""
    casting = [n for n, entry in enumerate(found.entries) if "spellcasting" in flat(entry.name)]
    stated = " ".join(found.entries[n].text for n in casting)
    names = [name.strip() for name in said(monster, "spells").split(",") if name.strip()]
    slots = _slots(monster)
    if stated_slots := list(map(int, re.findall(r"(\d{1,2}) slots?\)", stated))):
        if slots and list(filter(None, slots)) != stated_slots:
            found.doubt("slots", said(monster, "slots"))
        slots = []
    by_name: dict[str, int | None] = {}
    for name in names:
        if any(slots):
            by_name[name] = spells.level(name)
        elif _spaced(name) not in _spaced(stated):
            by_name[name] = None
    if not (lines := list(spell_lines(by_name, slots))):
        return
    prepared = [n for n in casting if "innate" not in flat(found.entries[n].name)]
    if holder := prepared or (casting if not any(slots) else []):
        entry = found.entries[holder[0]]
        found.entries[holder[0]] = replace(entry, text="\n".join((entry.text, *lines)))
    else:
        found.entries.append(Entry("trait", "Spellcasting", "\n".join(lines)))


def _spaced(text: str) -> str:
    return re.sub(r"\W+", " ", f" {flat(text)} ")


def _slots(monster: Json) -> list[int]:
    """From the first level on. Only a class's slots open with the number of its cantrips."""
    text = said(monster, "slots")
    if not re.fullmatch(r"[\d, ]*", text) or re.search(r"\d{3}|\d \d", text):
        with at("slots"):
            raise expected(msg("numbers with commas between them"), text)
    return [int(each.strip() or 0) for each in text.split(",")] if text else []


def read_spell(spell: Json) -> WholeRecord:
    return spell_records.read_spell(_spell_text(spell))


def _spell_text(spell: Json) -> SpellText:
    school = said(spell, "school")
    tags = [_SCHOOLS.get(school.upper(), school), *said(spell, "classes").split(",")]
    return SpellText(
        name=said(spell, "name"),
        level=said(spell, "level") or "0",
        time=said(spell, "time"),
        range=said(spell, "range"),
        duration=said(spell, "duration"),
        text=said(spell, "text", "\n"),
        components=said(spell, "components"),
        is_ritual=is_set(spell, "ritual"),
        tags=tuple(tags),
    )
