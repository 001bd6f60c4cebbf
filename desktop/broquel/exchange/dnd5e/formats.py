"""The ways in: each recognises its formats by their content, and gives None for any other."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from heapq import merge

from msgspec.structs import replace

from broquel.core.errors import BadInput
from broquel.core.fields import MAX_NAME, MAX_TEXT, entries
from broquel.core.messages import Words, counted, msg
from broquel.exchange import safe_xml
from broquel.exchange.dnd5e import (
    database,
    equipment,
    fantasy_statblocks,
    fight_club,
    fight_club_items,
    improved_initiative,
    json_gear,
    open5e,
    own_copy,
    statblock_notes,
)
from broquel.exchange.dnd5e.block import Block, Remark
from broquel.exchange.dnd5e.json_values import Json
from broquel.exchange.dnd5e.records import (
    Reader,
    UnreadRecord,
    name_of,
    reading_of,
    with_findings,
    with_left_out,
)
from broquel.exchange.dnd5e.text import find_blocks
from broquel.exchange.import_options import ImportOptions
from broquel.exchange.native import MAX_RECORDS, check_items, items_in
from broquel.exchange.report import Finding, Reading

_WRAPPERS = ("results", "monsters", "creatures", "Creatures", "data")
MAX_BLOCK_TEXT = 10_000_000
MAX_LINES = 300_000
_SAMPLE = 20
"""How many of a list's entries are looked at to tell its format."""
_PLAIN = ImportOptions()
_INITIATIVE = msg("Improved Initiative creatures")
STATBLOCKS = "Fantasy Statblocks"
_JSON_FORMATS: tuple[tuple[Callable[[Json], bool], Reader, Words], ...] = (
    (open5e.is_creature, open5e.read_creature, msg("Open5e creatures")),
    (open5e.is_first_monster, open5e.read_first_monster, msg("Open5e creatures")),
    (json_gear.is_open5e_item, json_gear.read_open5e_item, msg("Open5e equipment")),
    (database.is_monster, database.read_monster, msg("5e-database monsters")),
    (equipment.is_equipment, equipment.read_equipment, msg("5e-database equipment")),
    (improved_initiative.is_creature, improved_initiative.read_creature, _INITIATIVE),
    (fantasy_statblocks.is_creature, fantasy_statblocks.read_creature, STATBLOCKS),
    (json_gear.is_spell, json_gear.read_spell, msg("Spells")),
    (json_gear.is_reference, json_gear.read_reference, msg("Reference entries, kept as text")),
)
_XML_ROOTS = ("compendium", "monster", "spell", "item")
_XML_RECORDS = ("monster", "spell", "item", "feat", "class", "race", "background")
_XML_PROSE = ("text", "description")
_OWN_COPY = re.compile(rf"^<!-- {own_copy.KEY} ([^\n]*) -->[ \t]*$", re.MULTILINE)
_FRAME = "{{monster"


def read_json(data: object, name: str, options: ImportOptions = _PLAIN) -> Reading | None:
    if isinstance(data, dict) and (stored := improved_initiative.backup_entries(data)):
        return _backup(data, stored, name, options)
    outside: Json = {}
    if isinstance(data, dict):
        wrapper = next((key for key in _WRAPPERS if isinstance(data.get(key), list)), None)
        outside = {key: value for key, value in data.items() if wrapper and key != wrapper}
        data = data[wrapper] if wrapper else [data]
    if not isinstance(data, list):
        return None
    sample = [entry for entry in data[:_SAMPLE] if isinstance(entry, dict)]
    for recognises, reader, format in _JSON_FORMATS:
        if any(map(recognises, sample)):
            entries(data, MAX_RECORDS)
            check_items(sum(map(items_in, data)))
            found = (
                UnreadRecord(name_of(entry), (msg("no. {n}", n=n),), reader, entry)
                for n, entry in enumerate(data, 1)
                if not _is_licence(entry)
            )
            licences = {key: entry[key] for entry in filter(_is_licence, data) for key in entry}
            reading = with_left_out(
                reading_of(name, format, found, options), {**outside, **licences}
            )
            return with_findings(reading, _further_pages(outside, len(data)))
    return None


def _is_licence(entry: object) -> bool:
    return isinstance(entry, dict) and list(entry) == ["license"]


def _further_pages(outside: Json, count: int) -> Iterator[Finding]:
    total = outside.get("count")
    if isinstance(total, int) and total > count:
        detail = msg("it is one page, with {n} of {total} records", n=count, total=total)
        yield Finding("text", "", "", detail)


def _backup(
    data: Json, stored: list[tuple[str, object]], name: str, options: ImportOptions
) -> Reading:
    found = (
        UnreadRecord(
            name_of(value),
            (key[:MAX_NAME],),
            partial(improved_initiative.read_creature, key=key),
            value,
        )
        for key, value in stored
    )
    others = data.keys() - dict(stored).keys()
    reading = reading_of(name, _INITIATIVE, found, options)
    reading = with_left_out(reading, {key: data[key] for key in data if key in others})
    if count := improved_initiative.passed_over(data):
        detail = counted(
            "{n} spell or saved encounter stays in the file",
            "{n} spells and saved encounters stay in the file",
            count,
        )
        return with_findings(reading, [Finding("text", "", "", detail)])
    return reading


def read_yaml(text: str, name: str, options: ImportOptions = _PLAIN) -> Reading | None:
    """YAML, or a note that has some."""
    if not (creatures := statblock_notes.find_creatures(text)):
        return None
    findings: list[Finding] = []
    found = statblock_notes.resolved(creatures, findings)
    reading = with_findings(reading_of(name, STATBLOCKS, found, options), findings)
    if not reading.campaign.characters and not reading.unread:
        raise BadInput(msg("it only shows creatures that are defined elsewhere"))
    return reading


def read_xml(text: str, name: str, options: ImportOptions = _PLAIN) -> Reading | None:
    root = safe_xml.root_of(text)
    if root not in _XML_ROOTS:
        if root not in ("", "html") and text.lstrip().startswith("<?xml"):
            raise BadInput(msg("it is XML, but not a compendium for Fight Club 5e"))
        return None
    records = list(safe_xml.read_records(text, _XML_RECORDS, _XML_PROSE))
    spells = fight_club.FileSpells(each.value for each in records if each.tag == "spell")
    readers: dict[str, Reader] = {
        "monster": partial(fight_club.read_monster, spells=spells),
        "spell": fight_club.read_spell,
        "item": fight_club_items.read_item,
        "feat": fight_club_items.read_item,
    }
    found = (_xml_record(each, readers[each.tag]) for each in records if each.tag in readers)
    reading = reading_of(name, msg("Fight Club 5e compendium"), found, options)
    others = [each for each in records if each.tag not in readers]
    if len(others) == len(records) and not any(each.fault for each in others):
        raise BadInput(msg("the compendium has no monsters, spells or items"))
    return with_findings(reading, _passed_over(others))


def _xml_record(record: safe_xml.XmlRecord, reader: Reader) -> UnreadRecord:
    named = re.search(r"<name>([^<]{1,200})<", record.text) if record.fault else None
    name = named[1] if named else name_of(record.value)
    place = (msg("line {n}", n=record.line),)
    return UnreadRecord(name, place, reader, record.fault or record.value, record.text, _mended_xml)


def _mended_xml(text: str) -> object:
    record = next(safe_xml.read_records(text, _XML_RECORDS, _XML_PROSE), None)
    if record and record.fault:
        raise record.fault
    return record.value if record else {}


def _passed_over(records: list[safe_xml.XmlRecord]) -> Iterator[Finding]:
    kinds: Counter[str] = Counter()
    for each in records:
        place = (msg("line {n}", n=each.line),)
        if each.fault:
            yield Finding("unread", "", "", each.fault.cause, each.fault.place)
        elif each.tag in (safe_xml.TEXT, safe_xml.COMMENT):
            yield Finding("left", "", msg("Comment"), each.text, place)
        else:
            kinds[each.tag[:40]] += 1
            yield Finding("left", name_of(each.value), each.tag, each.text[:2_000], place)
    if kinds:
        listed = ", ".join(f"<{tag}> ({count})" for tag, count in kinds.most_common(10))
        yield Finding("text", "", "", msg("these stay in the file: {list}", list=listed))


def read_text(text: str, name: str, options: ImportOptions = _PLAIN) -> Reading | None:
    found = blocks_in(text)
    return reading_of(name, msg("Stat blocks"), found, options) if found else None


def blocks_in(text: str, file: tuple[Words, ...] = ()) -> list[UnreadRecord]:
    """The stat blocks of a text. `file` goes before the place of each."""
    text, copies = _without_copies(text, file)
    if len(text) > MAX_BLOCK_TEXT:
        raise BadInput(msg("it is longer than {n} characters", n=MAX_BLOCK_TEXT))
    if text.count("\n") > MAX_LINES and text.strip():
        raise BadInput(msg("it has more than {n} lines", n=MAX_LINES))
    for number, written in enumerate(text.split("\n"), 1):
        if len(written) > MAX_TEXT:
            too_long = msg("it is longer than {n} characters", n=MAX_TEXT)
            raise BadInput(too_long, msg("line {n}", n=number))
    blocks = [(line, _text_record(line, block, file)) for line, block in find_blocks(text)]
    if copies and not blocks and (rest := " ".join(text.replace("\\page", "").split())):
        line, last = copies.pop()
        copies.append((line, replace(last, remarks=(Remark("left", msg("Description"), rest),))))
    return [found for _, found in merge(copies, blocks, key=lambda each: each[0])]


def _text_record(line: int, block: Block, file: tuple[Words, ...]) -> UnreadRecord:
    edited = Remark("left", msg("Comment"), own_copy.KEY)
    remarks = tuple(own_copy.EDITED if each == edited else each for each in block.remarks)
    return UnreadRecord(
        block.name, (*file, msg("line {n}", n=line)), replace(block, remarks=remarks)
    )


def _without_copies(
    text: str, file: tuple[Words, ...]
) -> tuple[str, list[tuple[int, UnreadRecord]]]:
    """Take out each exported frame that its copy still matches. Other copies leave a mark.

    The text keeps its line ends, and each copy comes with its line.
    """
    kept: list[str] = []
    copies = []
    position, line = 0, 1
    for comment in _OWN_COPY.finditer(text):
        start = max(position, text.rfind(_FRAME, position, comment.start()))
        line += text.count("\n", position, start)
        frame = text[start : comment.start()]
        copy = own_copy.unsealed(comment[1], frame, (*file, msg("line {n}", n=line)))
        if copy:
            copies.append((line, copy))
        shown = "\n" * frame.count("\n") if copy else f"{frame}<!-- {own_copy.KEY} -->"
        kept += (text[position:start], shown)
        position, line = comment.end(), line + frame.count("\n")
    return "".join((*kept, text[position:])), copies
