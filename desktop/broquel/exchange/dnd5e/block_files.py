"""Characters as Fantasy Statblocks, or as Markdown for the Homebrewery.

Each block is read back as it is written. If that gives another sheet, it carries its own copy.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from broquel.core import sheet
from broquel.core.campaign import Campaign
from broquel.core.errors import BadInput
from broquel.core.fields import Record
from broquel.core.items import items, profiles
from broquel.core.messages import msg
from broquel.core.progress import Progress
from broquel.exchange.dnd5e import fantasy_statblocks, formats, own_copy
from broquel.exchange.dnd5e.block import Block
from broquel.exchange.dnd5e.block_writing import block_of
from broquel.exchange.dnd5e.json_values import object_of
from broquel.exchange.dnd5e.listed_entries import HEADINGS
from broquel.exchange.dnd5e.statblock_notes import shown_keys
from broquel.exchange.dnd5e.words import ABILITIES
from broquel.exchange.grammar.text import flat
from broquel.exchange.item_ids import mentioned_ids
from broquel.exchange.report import Reading
from broquel.exchange.safe_yaml import YamlReader, to_yaml
from broquel.systems import game_of
from broquel.systems.d20 import sheet as d20
from broquel.systems.d20.game import D20

_NOT_CARRIED = (sheet.ID.key, sheet.PORTRAIT.key, sheet.PRESENT.key)
_KIND = re.compile(
    r"(?P<size>Tiny|Small|Medium|Large|Huge|Gargantuan) (?P<type>[^,()]+?)"
    r"(?: \((?P<subtype>[^()]+)\))?(?:, (?P<alignment>.+))?"
)
_NUMBER_AND_REMARK = re.compile(r"(\d+)(?: \(([^()]*)\))?")
_ABILITY_NAMES = {ability.key: ability.aliases[0].lower() for ability in d20.ABILITIES}
_HEAD = {"ac": "Armor Class", "hp": "Hit Points", "speed": "Speed", "initiative": "Initiative"}
_DETAILS = {
    "saves": "Saving Throws",
    "skills": "Skills",
    "vulnerable": "Damage Vulnerabilities",
    "resistant": "Damage Resistances",
    "immune": "Damage Immunities",
    "conditions": "Condition Immunities",
    "gear": "Gear",
    "senses": "Senses",
    "languages": "Languages",
    "challenge": "Challenge",
    "proficiency": "Proficiency Bonus",
}
_MARKUP = re.compile(r"[*_`\[\]|~%$#]|^[-+](?= |$)|^[>:=]|^-(?=-)|(?<=:):|(?<=^\d)\.")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", "{": "&#123;", "}": "&#125;", "\\": "&#92;"})
_NARROW = 1_800
"""The characters that fit in one column of a page."""


def block_chunks(campaign: Campaign, format: str, progress: Progress) -> Iterator[bytes]:
    game = game_of(campaign)
    if not isinstance(game, D20):
        raise BadInput(msg("only the characters of the d20 game can be written as stat blocks"))
    if not campaign.characters:
        raise BadInput(msg("there are no characters to write as stat blocks"))
    write, between = _WRITERS[format]
    for done, character in enumerate(campaign.characters):
        progress(done, len(campaign.characters))
        yield ((between if done else "") + write(block_of(game, character), character)).encode()


def _carried(character: Record) -> Record:
    """With its name first, and without what belongs to this library alone."""
    own = {key: value for key, value in character.items() if key not in _NOT_CARRIED}
    for key in sheet.LISTS:
        if key in own:
            own[key] = [{k: v for k, v in i.items() if k != sheet.ORIGIN.key} for i in own[key]]
    return {sheet.NAME.key: sheet.NAME.of(character), **own}


def _without_ids(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_without_ids(entry) for entry in value]
    if not isinstance(value, dict):
        return value
    return {key: _without_ids(each) for key, each in value.items() if key != sheet.ID.key}


def _missing_copy(
    character: Record, read: Callable[[str, str], Reading | None], text: str
) -> Record | None:
    """The sheet to carry, unless `text` gives it back."""
    carried = _carried(character)
    try:
        d20.SCHEMA.character.read(carried)
    except BadInput:
        return None  # It has fields of the house rules, which no import would take.
    try:
        reading = read(text, "")
    except BadInput:
        return carried
    if reading is None or reading.unread or mentioned_ids(carried) & _item_ids(carried):
        return carried
    return None if _without_ids(reading.campaign.characters) == _without_ids([carried]) else carried


def _item_ids(character: Record) -> set[str]:
    return {use.id for key, item in items(character) for use in profiles(key, item)}


def _statblock(block: Block, character: Record) -> str:
    text = to_yaml(_keys(block))
    if copy := _missing_copy(character, formats.read_yaml, text):
        shown = shown_keys(object_of(YamlReader().read(text).value))
        text += to_yaml({own_copy.KEY: own_copy.sealed(copy, shown)})
    return text


def _note(block: Block, character: Record) -> str:
    return f"## {_escaped(block.name)}\n\n```statblock\n{_statblock(block, character)}```\n"


def _keys(block: Block) -> dict[str, object]:
    lines = block.lines
    kind = _KIND.fullmatch(lines["kind"])
    keys: dict[str, object] = {"name": block.name}
    keys |= kind.groupdict() if kind else {"type": lines["kind"]}
    for key, remark_key in (("ac", "ac_class"), ("hp", "hit_dice")):
        found = _NUMBER_AND_REMARK.fullmatch(lines[key])
        keys |= {key: int(found[1]), remark_key: found[2]} if found else {key: lines[key]}
    saves = _pairs(lines.get("saves", ""))
    keys |= {
        "speed": lines["speed"],
        "modifier": int(lines["initiative"]) if "initiative" in lines else None,
        "stats": [int(block.scores[ability.key]) for ability in d20.ABILITIES],
        "saves": [{_ABILITY_NAMES[ABILITIES[flat(name)]]: bonus} for name, bonus in saves],
        "skillsaves": [{name: bonus} for name, bonus in _pairs(lines.get("skills", ""))],
        **{key: lines.get(line) for key, line in fantasy_statblocks.LINES.items()},
        "cr": lines.get("challenge", "").partition(" ")[0],
        "player": block.is_player or None,
    }
    for section in HEADINGS:
        key = next(key for key, each in fantasy_statblocks.SECTIONS.items() if each == section)
        entries = [entry for entry in block.entries if entry.section == section]
        if section == "mythic" and entries and entries[0].name == HEADINGS[section]:
            keys["mythic_description"] = entries.pop(0).text
        keys[key] = [{"name": entry.name, "desc": entry.text} for entry in entries]
    keys["description"] = block.description
    return {key: value for key, value in keys.items() if value not in (None, "", [])}


def _pairs(line: str) -> list[tuple[str, int]]:
    return [
        (name, int(bonus)) for name, bonus in re.findall(r"(?:^|, )(.+?) ([+-]\d+)(?=,|$)", line)
    ]


def _escaped(text: str) -> str:
    """One line of a GM's text, so that the Homebrewery shows it as it is."""
    pieces = re.split(r"(&#?\w+;)", text.strip().translate(_ENTITIES))
    return "".join(
        piece if number % 2 else _MARKUP.sub(r"\\\g<0>", piece)
        for number, piece in enumerate(pieces)
    )


def _paragraphs(text: str) -> str:
    return "\n\n".join(_escaped(line) for line in text.splitlines() if line.strip())


def _brew(block: Block, character: Record) -> str:
    def labelled(labels: dict[str, str]) -> list[str]:
        given = (key for key in labels if key in block.lines)
        return [f"**{labels[key]}** :: {_escaped(block.lines[key])}" for key in given]

    scores = (int(block.scores[ability.key]) for ability in d20.ABILITIES)
    lines = [
        f"## {_escaped(block.name)}",
        f"*{_escaped(block.lines['kind'])}*",
        "___",
        *labelled(_HEAD),
        "___",
        f"|{'|'.join(ability.key for ability in d20.ABILITIES)}|",
        "|:---:" * len(d20.ABILITIES) + "|",
        f"|{'|'.join(f'{score} ({(score - 10) // 2:+})' for score in scores)}|",
        "___",
        *labelled(_DETAILS),
        "___",
    ]
    for section, heading in HEADINGS.items():
        entries = [entry for entry in block.entries if entry.section == section]
        if entries and section != "trait":
            lines.append(f"### {heading}")
        for entry in entries:
            title = "" if entry.name == heading else f"***{_escaped(entry.name)}.*** "
            lines += (f"{title}{_paragraphs(entry.text)}".strip(), "")
    source = f"Source: {block.lines['source']}" if "source" in block.lines else ""
    if notes := _paragraphs(f"{source}\n{block.description}"):
        lines += ("#### Notes:", notes)
    body = "\n".join(lines).rstrip()
    text = f"{{{{monster,frame{',wide' if len(body) > _NARROW else ''}\n{body}\n}}}}\n"
    if copy := _missing_copy(character, formats.read_text, text):
        text += f"\n<!-- {own_copy.KEY} {own_copy.sealed(copy, text)} -->\n"
    return text


_WRITERS: dict[str, tuple[Callable[[Block, Record], str], str]] = {
    "yaml": (_statblock, "---\n"),
    "obsidian": (_note, "\n"),
    "homebrewery": (_brew, "\n\\page\n\n"),
}
"""By format: how a character is written, and what goes between two."""
