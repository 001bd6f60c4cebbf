"""From the records that a format finds in a file to a `Reading`, with an account of each."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from msgspec import Struct, json
from msgspec.structs import replace

from broquel.core import not_played, sheet
from broquel.core.campaign import Campaign
from broquel.core.errors import BadInput
from broquel.core.fields import MAX_NAME, Record
from broquel.core.messages import Words, msg, render
from broquel.core.schema import CATEGORY
from broquel.exchange.dnd5e.block import Block, Remark, WholeRecord
from broquel.exchange.dnd5e.character import read_character
from broquel.exchange.dnd5e.json_values import Json, KeyTrackingDict, decoded, object_of
from broquel.exchange.import_options import ImportOptions
from broquel.exchange.native import MAX_RECORDS
from broquel.exchange.plausibility import check_plausibility
from broquel.exchange.report import Finding, Part, Reading, RecordSource
from broquel.systems import game_named
from broquel.systems.d20.sheet import FIFTH_EDITION, SCHEMA

SYSTEM = "d20"
_BOOKKEEPING = frozenset(
    (
        *("index", "url", "slug", "key", "image", "updated_at", "option_type", "option_set_type"),
        *("multiattack_type", "img_main", "Id", "Version", "Path", "ImageURL", "LastUpdateMs"),
        *("document", "document__slug", "document__url", "document__license_url", "spell_list"),
        *("bestiary", "statblock", "layout", "columns", "forceColumns", "columnWidth"),
    )
)
"""Keys that say nothing of a creature or an item. They are reported as one part."""
_LONGEST_EXCERPT = 2_000
_WHOLE = "whole"

Reader = Callable[[Json], Block | WholeRecord]


class UnreadRecord(Struct, frozen=True):
    """A record of a file, yet to be read."""

    name: str
    place: tuple[Words, ...]
    read: Block | Reader
    """Its block; or how to make a block, or a whole record, of `value`."""
    value: object = None
    """An object, or the text of one. If the file's text gave none, the `BadInput` that says why."""
    text: str = ""
    """As the file has it, where that is not JSON."""
    decode: Callable[[str], object] = decoded
    """How to read that text, once the GM has mended it."""
    remarks: tuple[Remark, ...] = ()
    """What the file has around it."""


def name_of(entry: object) -> str:
    name = entry.get("name", entry.get("Name")) if isinstance(entry, dict) else None
    return name[:MAX_NAME] if isinstance(name, str) else ""


def reading_of(
    name: str, format: Words, found: Iterable[UnreadRecord], options: ImportOptions
) -> Reading:
    """A record too bad to read is reported and left out; the others are still read."""
    characters: list[Record] = []
    gear: list[Record] = []
    sources, report = [], []
    game = game_named(SYSTEM)
    for number, each in enumerate(found):
        if number >= MAX_RECORDS:
            raise BadInput(msg("it has more than {n} entries", n=MAX_RECORDS))
        if number % 100 == 99:
            options.progress(0, 0)
        title = each.name[:MAX_NAME]
        source = RecordSource(f"{name}\n{number}\n{title}", name, title, each.place)
        if record := _record(each, source, options.mends.get(source.key, {})):
            source.id, source.category = sheet.ID.of(record), record.get(CATEGORY, "")
            check_plausibility(game, record, source)
            (gear if source.category else characters).append(record)
        report += source.findings
        if options.keeps_sources:
            sources.append(source)
    campaign = Campaign(
        name, SYSTEM, FIFTH_EDITION.rulings, characters=tuple(characters), gear=tuple(gear)
    )
    return Reading(campaign, tuple(report), format, sources=tuple(sources))


def with_findings(reading: Reading, findings: Iterable[Finding]) -> Reading:
    return replace(reading, report=(*reading.report, *findings))


def with_left_out(reading: Reading, outside: Json) -> Reading:
    """`outside` is what the file has besides its records."""
    left = (Finding("left", "", r.label, r.text) for r in left_out(KeyTrackingDict(outside)))
    return with_findings(reading, left)


def as_text(value: object) -> str:
    try:
        return value if isinstance(value, str) else json.encode(value).decode()
    except (RecursionError, UnicodeError):
        return "…"


def left_out(record: KeyTrackingDict) -> Iterator[Remark]:
    by_path: dict[str, dict[str, None]] = {}
    for path, value in record.unread():
        is_bookkeeping = path.rpartition(".")[2] in _BOOKKEEPING
        by_path.setdefault("" if is_bookkeeping else path, {})[as_text(value)] = None
    for path, texts in by_path.items():
        label = path[:MAX_NAME] or msg("Ids and links")
        yield Remark("left", label, ", ".join(texts)[:_LONGEST_EXCERPT])


def _record(found: UnreadRecord, source: RecordSource, mends: Mapping[str, str]) -> Record | None:
    """An item, and an object that gives no block, is one part, which is mended whole."""
    if isinstance(found.read, Block):
        return read_character(_with_remarks(found.read, found.remarks), source, mends)
    whole = Part(_WHOLE, msg("The whole record"), "", mends.get(_WHOLE))
    record = None
    try:
        tracked = KeyTrackingDict(object_of(_value(found, whole.mended)))
        read = found.read(tracked)
        remarks = (*found.remarks, *left_out(tracked))
        if isinstance(read, Block):
            record = read_character(_with_remarks(read, remarks), source, mends)
            if whole.mended is None:
                return record
        else:
            record = _made(read.record, (*read.remarks, *remarks), whole, source)
    except BadInput as error:
        field = ", ".join(render(part)[:MAX_NAME] for part in error.place)
        whole.findings.append(Finding("unread", source.name, field, error.cause, source.place))
    whole.text = found.text or ("" if isinstance(found.value, BadInput) else as_text(found.value))
    source.parts.insert(0, whole)
    return record


def _value(found: UnreadRecord, mended: str | None) -> object:
    if mended is not None:
        return found.decode(mended)
    if isinstance(found.value, BadInput):
        raise found.value
    return decoded(found.value)


def _with_remarks(block: Block, remarks: tuple[Remark, ...]) -> Block:
    return replace(block, remarks=(*block.remarks, *remarks)) if remarks else block


def _made(given: Record, remarks: tuple[Remark, ...], whole: Part, source: RecordSource) -> Record:
    if kept := [f"{render(r.label)}: {r.text}" for r in remarks if r.text and r.fate != "left"]:
        notes = given.get(sheet.NOTES.key)
        given = {**given, sheet.NOTES.key: "\n".join(filter(None, (notes, *kept)))}
    is_gear = CATEGORY in given
    record = SCHEMA.read_gear(given) if is_gear else SCHEMA.character.read(given)
    name = source.name = sheet.NAME.of(record)
    whole.values = dict(record)
    is_text = is_gear and _is_only_text(record)
    whole.findings.append(Finding("text" if is_text else "rules", name, name, "", source.place))
    for mark in sheet.NOT_PLAYED.of(record) if is_gear and not is_text else ():
        left = sheet.LEFT_TO_GM.of(mark) or sheet.NOTES.of(record)
        why = msg("“{text}” is left to the GM", text=left[:300])
        whole.findings.append(Finding("text", name, name, why, source.place))
    for remark in remarks:
        detail = remark.text if remark.fate == "left" else remark.cause
        finding = Finding(remark.fate, name, remark.label, detail, source.place)
        source.parts.append(Part("", remark.label, remark.text, findings=[finding]))
    return record


def _is_only_text(entry: Record) -> bool:
    """Whether it would count as not played, with no level and no marks to say otherwise."""
    marks = (sheet.NOT_PLAYED.key, sheet.NEEDS_NO_RULES.key, "level")
    unmarked = {key: value for key, value in entry.items() if key not in marks}
    return bool(not_played.of_item(entry[CATEGORY], unmarked))
