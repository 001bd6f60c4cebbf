"""Reading a file's sheets into a campaign."""

import re
from collections.abc import Iterator, Sequence
from sys import intern

from broquel.core import sheet
from broquel.core.campaign import Campaign
from broquel.core.errors import BadInput
from broquel.core.fields import MAX_NAME, Record
from broquel.core.game import Game
from broquel.core.messages import Words, msg
from broquel.core.names import fold
from broquel.core.schema import CATEGORY
from broquel.exchange.grammar.lengths import FEET, METRES
from broquel.exchange.import_options import ImportOptions
from broquel.exchange.native import check_items, items_in
from broquel.exchange.report import (
    Column,
    Finding,
    FindingKind,
    Part,
    Reading,
    RecordSource,
    TableReading,
)
from broquel.exchange.spreadsheets import numbers, words
from broquel.exchange.spreadsheets.guessing import Page, guess_game
from broquel.exchange.spreadsheets.headers import unit_of
from broquel.exchange.spreadsheets.markup import plain
from broquel.exchange.spreadsheets.matching import Matcher, match_columns, may_be_other_than_cells
from broquel.exchange.spreadsheets.rows import GearList, ReadColumn, Row, refuse
from broquel.exchange.spreadsheets.slots import (
    AS_TEXT,
    BY_HEADER,
    CHARACTERS,
    GAME,
    GEAR,
    LEFT_OUT,
    NOTHING,
    contents,
    slots_of,
)
from broquel.exchange.spreadsheets.table import Table, column_name
from broquel.exchange.spreadsheets.values import Value, read_cell
from broquel.exchange.spreadsheets.words import phrase

MAX_BAD_CELLS = 100_000
_EXAMPLES = 3
_MAIN_FIELDS = ("hp", "ac", "speed", "attributes", "overrides", "challenge")
"""A column that seems to be for one of these is not passed over in silence."""
_ADDS_DEX = re.compile(r"\+.*\bde[sx]", re.IGNORECASE)
_KINDS = frozenset(("weapons", "armas", "armor", "armour", "armaduras", "armadura", "shields"))


def read_tables(tables: Sequence[Table], name: str, options: ImportOptions) -> Reading:
    pages = [Page(table, name) for table in tables if any(map(any, table.rows))]
    game = guess_game([p for p in pages if not p.table.hidden], options)
    sheets = [_Sheet(page, name, game, options) for page in pages]
    total, done = sum(len(s.page.table.rows) for s in sheets), 0
    items = 0
    gear: list[Record] = []
    characters: list[Record] = []
    for each in sorted(sheets, key=lambda each: each.holds == CHARACTERS):
        stock = {(item[CATEGORY], fold(sheet.NAME.of(item))): item for item in gear}
        for record in each.records(stock):
            (characters if each.holds == CHARACTERS else gear).append(record)
            check_items(items := items + items_in(record))
            options.progress(done := done + 1, total)
    report = [finding for each in sheets for finding in each.findings]
    if not gear and not characters and not any(f.fate == "unread" for f in report):
        cause = msg("it has headers, and no rows under them")
        if all(each.holds == NOTHING for each in sheets):
            cause = msg("no header is that of a field, such as “Name”")
        report.append(Finding("unread", "", "", cause if sheets else msg("it is empty")))
    campaign = Campaign(
        name,
        game.key,
        game.new_rulings,
        tuple(gear),
        characters=tuple(characters),
        rules=game.rules,
    )
    accounts = tuple(each.account for each in sheets)
    sources = tuple(source for each in sheets for source in each.sources)
    is_open = all(column.target != GAME.key for each in accounts for column in each.columns)
    return Reading(campaign, tuple(report), msg("Spreadsheet"), accounts, is_open, sources=sources)


def _usual(target: str, cells: Sequence[str]) -> dict[str, object]:
    """Where some armour says "+ Dex", a bare number adds none."""
    return {"max_dex": 0} if target == "base" and any(map(_ADDS_DEX.search, cells)) else {}


def _is_kind(name: str) -> bool:
    """Whether it is like "Martial weapons" or "Heavy armour", which head parts of a list."""
    return not _KINDS.isdisjoint(phrase(name))


class _Sheet:
    def __init__(self, page: Page, file: str, game: Game, options: ImportOptions) -> None:
        self.page, self._game, self._mends = page, game, options.mends
        self._group = f"{file}\n{page.table.name}"
        self.findings = [Finding("unread", "", "", e.cause, e.place) for e in page.faults]
        self._keeps_sources = options.keeps_sources
        self.sources: list[RecordSource] = []
        self._labels = [h or column_name(n) for n, (h, _) in enumerate(page.columns.values())]
        self._places = [page.table.place(None, n)[-1:] for n in range(len(page.columns))]
        self._bad = 0
        self.holds = options.choices.get(ImportOptions.table_key(game.key, page.key), "")
        if self.holds not in (*contents(game), NOTHING):
            self.holds = NOTHING if page.table.hidden else page.guess(game)[0]
        self._chosen = {
            key: target
            for key in page.columns
            if (target := options.choices.get(ImportOptions.column_key(game.key, self.holds, key)))
        }
        self._targets = [LEFT_OUT] * len(page.columns)
        if self.holds == NOTHING:
            self._notice("text", msg("it is left out"), page.table.place(0)[:-1])
        else:
            self._targets, _ = match_columns(slots_of(game, self.holds), page.columns, self._chosen)
            self._settle_name()
            self._note_titles()
        self._verbatim = GAME.key in self._targets
        self._columns: dict[str, list[ReadColumn]] = {}

    @property
    def account(self) -> TableReading:
        game = self._game.key
        columns = (
            Column(
                header or column_name(position),
                ImportOptions.column_key(game, self.holds, key),
                self._targets[position],
                tuple(cells[:_EXAMPLES]),
            )
            for position, (key, (header, cells)) in enumerate(self.page.columns.items())
            if header or cells
        )
        key = ImportOptions.table_key(game, self.page.key)
        return TableReading(self.page.table.name, key, self.holds, tuple(columns))

    def _notice(self, fate: FindingKind, cause: Words, place: tuple[Words, ...]) -> None:
        self.findings.append(Finding(fate, "", "", cause, place))

    def _settle_name(self) -> None:
        """With no header that says "Name", the first column of text may be the names."""
        if sheet.NAME.key in self._targets:
            return
        place = self.page.table.place(self.page.top)
        self._notice("unread", msg("no column is headed “Name”"), place)
        for position, (_, cells) in enumerate(self.page.columns.values()):
            if cells and self._targets[position] == AS_TEXT:
                self._targets[position] = sheet.NAME.key
                return

    def _note_titles(self) -> None:
        for number, row in enumerate(self.page.table.rows[: self.page.top]):
            if text := ", ".join(filter(None, row)):
                place = self.page.table.place(number)
                self.findings.append(Finding("left", "", msg("Heading"), text, place))

    def _columns_for(self, holds: str) -> list[ReadColumn]:
        """In a sheet of mixed gear, "AC" is one field for armour and another for shields."""
        if holds not in self._columns:
            slots, found = slots_of(self._game, holds), []
            for position, (header, cells) in enumerate(self.page.columns.values()):
                target = self._targets[position]
                if target not in (AS_TEXT, LEFT_OUT) and not slots.get(target):
                    target = Matcher(slots).match(header, cells)
                if target not in (LEFT_OUT, CATEGORY):
                    slot = slots.get(target)
                    found.append(ReadColumn(position, header, slot, _usual(target, cells)))
            self._columns[holds] = found
        return self._columns[holds]

    def records(self, gear: GearList) -> Iterator[Record]:
        if sheet.NAME.key not in self._targets:
            return
        self._note_guesses()
        table, named = self.page.table, self._targets.index(sheet.NAME.key)
        held: tuple[Row, str] | None = None
        for number in range(self.page.top + 1, len(table.rows)):
            cells = [*table.rows[number], *[""] * (len(self._targets) - len(table.rows[number]))]
            if held and not self._name(cells) and self._adds_items(cells):
                held[0].go_on()
                self._fill(*held, self._parts(held[0].source, number, cells, f"{number} "))
                continue
            if held:
                yield from self._finished(*held, gear)
                held = None
            if self._is_no_record(number, cells, self._name(cells)):
                continue
            key = f"{self._group}\n{number}\n{cells[named][:MAX_NAME]}"
            source = RecordSource(key, self._group, "", table.place(number))
            if self._keeps_sources:
                self.sources.append(source)
            parts = self._parts(source, number, cells)
            cells = [parts[n].to_read if n in parts else "" for n in range(len(cells))]
            source.name = self._name(cells)[:MAX_NAME]
            try:
                kind = self._kind(number, cells, source.name)
            except BadInput as error:
                refuse(source, error)
                self.findings += source.findings
                continue
            held = Row(source, self._verbatim), str(kind.value)
            held[0].imply(kind.besides)
            self._fill(*held, parts)
        if held:
            yield from self._finished(*held, gear)

    def _name(self, cells: list[str]) -> str:
        name = cells[self._targets.index(sheet.NAME.key)]
        return " ".join((name if self._verbatim else plain(name)).split())

    def _parts(
        self, source: RecordSource, number: int, cells: list[str], prefix: str = ""
    ) -> dict[int, Part]:
        """A row's cells by position, added to `source`. Of the empty ones, only the name's."""
        mends, place = self._mends.get(source.key, {}), self.page.table.place(number)
        is_turned = self.page.table.turned
        parts = {}
        for position, cell in enumerate(cells):
            if cell or (not prefix and self._targets[position] == sheet.NAME.key):
                key, label = intern(f"{prefix}{position}"), self._labels[position]
                where = self.page.table.place(number, position) if is_turned else None
                parts[position] = Part(
                    key, label, cell, mends.get(key), place=where or place + self._places[position]
                )
        source.parts += parts.values()
        return parts

    def _fill(self, row: Row, holds: str, parts: dict[int, Part]) -> None:
        for column in self._columns_for(holds):
            if column.position in parts:
                row.take(column, parts[column.position])

    def _finished(self, row: Row, holds: str, gear: GearList) -> Iterator[Record]:
        record = row.record(self._game, "" if holds == CHARACTERS else holds, gear)
        findings = row.source.findings
        self.findings += findings
        self._bad += sum(finding.fate == "unread" for finding in findings)
        if self._bad > MAX_BAD_CELLS:
            first = next(f for f in self.findings if f.fate == "unread")
            problem = msg(
                "{problem} (more than {n} cells are bad)", problem=first.detail, n=MAX_BAD_CELLS
            )
            raise BadInput(problem, *first.place)
        if record:
            yield record

    def _adds_items(self, cells: list[str]) -> bool:
        """Whether the row has items and nothing else, as under a name merged over several rows."""
        if self.holds != CHARACTERS or self._overflows(cells):
            return False
        slots = [c.slot for c in self._columns_for(CHARACTERS) if cells[c.position]]
        return bool(slots) and all(slot and slot.items for slot in slots)

    def _note_guesses(self) -> None:
        for position, (key, (header, cells)) in enumerate(self.page.columns.items()):
            target, place = self._targets[position], self.page.table.place(self.page.top, position)
            if target == LEFT_OUT and cells:
                self.findings.append(Finding("left", "", self._labels[position], cells[0], place))
            elif key not in self._chosen and (guess := self._guess(header, cells, target)):
                self._notice("text" if target == AS_TEXT else "rules", guess, place)

    def _guess(self, header: str, cells: Sequence[str], target: str) -> Words:
        if target.endswith(f"/{FEET}") and not unit_of(header):
            return msg("“{header}” is taken to be in feet", header=header)
        if target.endswith(f"/{METRES}") and not unit_of(header):
            return msg("“{header}” is taken to be in metres", header=header)
        is_speed = target == sheet.SPEED.key and self._game.space == "grid" and not self._verbatim
        if is_speed and may_be_other_than_cells(header, cells):
            return msg("“{header}” is taken to be in cells", header=header)
        if target.endswith(f"/{words.MODIFIER}"):
            return msg("“{header}” is taken to be a modifier, and given a score", header=header)
        if target.endswith(BY_HEADER):
            return msg("“{header}” is taken to be a skill", header=header)
        if target == AS_TEXT and any(map(numbers.is_number, cells[:_EXAMPLES])):
            slots, taken = slots_of(self._game, self.holds), "/ ".join(self._targets) + "/"
            for slot in (s for word in phrase(header) for s in slots.by_header.get((word,), ())):
                if slot.field.key in _MAIN_FIELDS and f"{slot.key}/" not in taken:
                    return msg(
                        "“{header}” stays as text, and no column gives {field}",
                        header=header,
                        field=slot.label,
                    )
        return ""

    def _is_no_record(self, number: int, cells: list[str], name: str) -> bool:
        """Whether the row is empty, the header again, a heading, a footnote or a total."""
        table = self.page.table
        filled = [cell for cell in cells if cell.strip("-:= ")]
        if not filled or table.rows[number] == self.page.header_row:
            return True
        is_wide = sum(target not in (AS_TEXT, LEFT_OUT) for target in self._targets) > 2
        is_apart = self.holds == CHARACTERS or not any(table.rows[number - 1])
        is_heading = len(filled) == 1 and (filled[0].startswith("# ") or (is_wide and is_apart))
        is_heading |= len(filled) == 1 and len(cells) > 2 and _is_kind(name)
        is_ours = self._verbatim and cells[self._targets.index(GAME.key)] == self._game.key
        if is_heading or (not is_ours and phrase(filled[0]) in words.TOTALS):
            left = msg(
                "“{text}” is taken for a heading or a total, and left out",
                text=", ".join(filled)[:200],
            )
            self._notice("text", left, table.place(number))
            return True
        return False

    def _kind(self, number: int, cells: list[str], name: str) -> Value:
        """What the row is. Raises `BadInput` for one that can be nothing."""
        table = self.page.table
        if not name:
            place = table.place(number, self._targets.index(sheet.NAME.key))
            raise BadInput(msg("it has no name"), *place)
        if not table.name and not table.turned and self._overflows(cells):
            cause = msg("it has more cells than the header: put quotes round text with a separator")
            raise BadInput(cause, *table.place(number))
        if CATEGORY not in self._targets:
            if self.holds == sheet.ARMOUR and phrase(name) in words.OPTIONS[sheet.SHIELDS]:
                return Value(sheet.SHIELDS)
            if self.holds == GEAR:
                raise BadInput(msg("no column says what kind of item it is"), *table.place(number))
            return Value(self.holds)
        position = self._targets.index(CATEGORY)
        slot = slots_of(self._game, GEAR).own[CATEGORY]
        try:
            return read_cell(slot, cells[position])
        except BadInput as error:
            raise BadInput(error.cause, *table.place(number, position)) from None

    def _overflows(self, cells: list[str]) -> bool:
        headed = max(n for n, cell in enumerate(self.page.header_row, 1) if cell or n == 1)
        beyond = zip(cells[headed:], list(self.page.columns)[headed:], strict=True)
        return any(cell and key not in self._chosen for cell, key in beyond)
