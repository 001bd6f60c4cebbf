"""Files for the tests of reading and writing."""

import io
from functools import cache

import xlsxwriter
from msgspec.structs import replace

from broquel.core.campaign import SavedFight
from broquel.core.opening import new_fight
from broquel.core.rolling import RandomDice
from broquel.exchange import script
from broquel.exchange.native import CharacterIndex
from broquel.exchange.reading import read_file
from broquel.exchange.writing import file_chunks
from broquel.systems import game_named
from tests.table import CASES

CASE_FILES = sorted(path for path in CASES.glob("*.json") if ".expected" not in path.name)


def saved(folder, content, name="npcs.csv"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def written(campaign, format):
    return b"".join(file_chunks(campaign, format))


def without_ids(value):
    if isinstance(value, list | tuple):
        return [without_ids(entry) for entry in value]
    if isinstance(value, dict):
        return {k: without_ids(v) for k, v in value.items() if k not in ("id", "origin")}
    return value


def xlsx(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for name, rows in sheets.items():
            page = book.add_worksheet(name)
            for number, row in enumerate(rows):
                page.write_row(number, 0, row)
    return content.getvalue()


def xls(rows):
    import xlwt

    book, content = xlwt.Workbook(), io.BytesIO()
    page = book.add_sheet("Folla1")
    for number, row in enumerate(rows):
        for position, cell in enumerate(row):
            page.write(number, position, cell)
    book.save(content)
    return content.getvalue()


def ods(rows, repeated=1):
    from odf.opendocument import OpenDocumentSpreadsheet
    from odf.table import Table, TableCell, TableRow
    from odf.text import P

    book, page, content = OpenDocumentSpreadsheet(), Table(name="Folla1"), io.BytesIO()
    for row in rows:
        page.addElement(line := TableRow(numberrowsrepeated=repeated))
        for value in row:
            typed = {"valuetype": "float", "value": value}
            cell = TableCell(**({"valuetype": "string"} if isinstance(value, str) else typed))
            cell.addElement(P(text=str(value)))
            line.addElement(cell)
    book.spreadsheet.addElement(page)
    book.write(content)
    return content.getvalue()


def png(colour="red"):
    from PIL import Image

    content = io.BytesIO()
    Image.new("RGB", (4, 4), colour).save(content, "PNG")
    return content.getvalue()


@cache
def with_fight(path):
    """A case's campaign, with a portrait, and its script as a fight paused after an undo."""
    campaign = read_file(path).campaign
    game, record = game_named(campaign.system), campaign.encounters[0]
    history = new_fight(campaign, game, record, RandomDice(1))
    index = CharacterIndex(campaign.characters)
    script.play(game, history, record.get("script", []), index, RandomDice(1))
    cursor = max(1, history.cursor - 1)
    fight = SavedFight("fight", tuple(history.steps), cursor, started="2030-01-02T20:00:00+00:00")
    first, *others = campaign.characters
    people = ({**first, "portrait": "face"}, *others)
    return replace(campaign, characters=people, fights=(fight,), pictures={"face": png()})
