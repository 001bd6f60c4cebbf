"""The ways in: each recognises its formats by their content, and gives None for any other."""

from collections.abc import Callable, Iterable
from functools import partial

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.campaign import Campaign
from broquel.core.errors import BadInput, at
from broquel.core.fields import MAX_NAME, MAX_TEXT, Record, entries
from broquel.core.messages import Words, counted, msg, render
from broquel.core.schema import CATEGORY
from broquel.exchange.dnd5e import database, equipment, improved_initiative
from broquel.exchange.dnd5e.actions import read_entries
from broquel.exchange.dnd5e.block import Block, Draft
from broquel.exchange.dnd5e.json_values import Json, object_of
from broquel.exchange.dnd5e.statistics import read_statistics
from broquel.exchange.native import MAX_RECORDS, check_items, items_in
from broquel.exchange.report import Finding, Reading
from broquel.systems.d20.game import D20
from broquel.systems.d20.sheet import SCHEMA

_WRAPPERS = ("results", "monsters", "creatures", "Creatures", "data")
MAX_BLOCK_TEXT = 10_000_000
MAX_LINES = 300_000
_SAMPLE = 20
"""How many of a list's entries are looked at to tell its format."""
_INITIATIVE = msg("Improved Initiative creatures")

_Source = tuple[str, Words, Callable[[], Block | Record]]
"""A record's name, its place in the file, and how to read it as a block or as gear."""


def read_json(data: object, name: str) -> Reading | None:
    if isinstance(data, dict) and (stored := improved_initiative.backup_entries(data)):
        return _backup(data, stored, name)
    if isinstance(data, dict):
        data = next((data[key] for key in _WRAPPERS if isinstance(data.get(key), list)), [data])
    if not isinstance(data, list):
        return None
    sample = [entry for entry in data[:_SAMPLE] if isinstance(entry, dict)]
    for recognises, reader, format in (
        (database.is_monster, database.read_monster, msg("5e-database monsters")),
        (equipment.is_equipment, equipment.read_equipment, msg("5e-database equipment")),
        (improved_initiative.is_creature, improved_initiative.read_creature, _INITIATIVE),
    ):
        if any(map(recognises, sample)):
            entries(data, MAX_RECORDS)
            check_items(sum(map(items_in, data)))
            sources = (
                (_name_of(entry), msg("no. {n}", n=n), partial(_read_object, reader, entry))
                for n, entry in enumerate(data, 1)
                if not _is_licence(entry)
            )
            return _reading(name, format, sources)
    return None


def read_text(text: str, name: str) -> Reading | None:
    from broquel.exchange.dnd5e.text import find_blocks

    if len(text) > MAX_BLOCK_TEXT:
        raise BadInput(msg("it is longer than {n} characters", n=MAX_BLOCK_TEXT))
    if text.count("\n") > MAX_LINES:
        raise BadInput(msg("it has more than {n} lines", n=MAX_LINES))
    for number, written in enumerate(text.split("\n"), 1):
        if len(written) > MAX_TEXT:
            too_long = msg("it is longer than {n} characters", n=MAX_TEXT)
            raise BadInput(too_long, msg("line {n}", n=number))
    sources = [(title, msg("line {n}", n=line), read) for title, line, read in find_blocks(text)]
    return _reading(name, msg("Stat blocks"), sources) if sources else None


def _backup(data: Json, stored: list[tuple[str, object]], name: str) -> Reading:
    sources = (
        (_name_of(value), key[:MAX_NAME], partial(improved_initiative.read_stored, key, value))
        for key, value in stored
    )
    reading = _reading(name, _INITIATIVE, sources)
    if count := improved_initiative.passed_over(data):
        detail = counted(
            "{n} spell or saved encounter stays in the file",
            "{n} spells and saved encounters stay in the file",
            count,
        )
        return replace(reading, report=(*reading.report, Finding("text", "", "", detail)))
    return reading


def _is_licence(entry: object) -> bool:
    return isinstance(entry, dict) and list(entry) == ["license"]


def _name_of(entry: object) -> str:
    name = entry.get("name", entry.get("Name")) if isinstance(entry, dict) else None
    return name[:MAX_NAME] if isinstance(name, str) else ""


def _read_object(reader: Callable[[Json], Block | Record], entry: object) -> Block | Record:
    return reader(object_of(entry))


def _reading(name: str, format: Words, sources: Iterable[_Source]) -> Reading:
    """A record too bad to read is reported and left out; the others are still read."""
    characters, gear, report = [], [], []
    for title, place, read in sources:
        try:
            found = read()
            if isinstance(found, Block):
                character, findings = _character(replace(found, place=(place,)))
                characters.append(character)
                report += findings
            else:
                gear.append(SCHEMA.read_gear(found))
                is_text = found[CATEGORY] == sheet.TRAITS
                report.append(Finding("text" if is_text else "rules", title, title, "", (place,)))
        except BadInput as error:
            field = ", ".join(render(part)[:MAX_NAME] for part in error.place)
            report.append(Finding("unread", title, field, error.cause, (place,)))
    campaign = Campaign(name, D20.key, characters=tuple(characters), gear=tuple(gear))
    return Reading(campaign, tuple(report), format)


def _character(block: Block) -> tuple[Record, list[Finding]]:
    side = sheet.PLAYER if block.is_player else None
    identity = SCHEMA.character.read({"name": block.name, "side": side})
    draft = Draft(block)
    for field, cause in block.problems:
        draft.report("unread", field, cause)
    read_statistics(draft)
    read_entries(draft)
    if block.description:
        draft.notes.append(block.description)
        draft.report("text", msg("Description"))
    if draft.notes:
        with at(sheet.NOTES.key):
            draft.put(sheet.NOTES.key, "\n".join(draft.notes))
    return {**identity, **draft.values}, draft.findings
