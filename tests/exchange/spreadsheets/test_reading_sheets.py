"""Spreadsheets as people type and save them."""

import codecs
import io
from datetime import date

import pytest
import xlsxwriter

from broquel.core.errors import BadInput
from broquel.exchange.import_options import ImportOptions
from broquel.exchange.reading import read_file
from tests.exchange.files import ods, saved, without_ids, xls, xlsx

ROWS = [
    ["Nome", "PV", "FR", "AGI", "Espada", "Arma", "Dano", "Tipo"],
    ["Gómez", 20, 3, 5, 4, "Espada curta", "1d6+1", "C"],
    ["Conceição", 16, 2, -1, 3, "Facão", "1d6", "corte"],
]
PEOPLE = [
    {
        "name": name,
        "hp": hp,
        "attributes": {"FR": fr, "AGI": agi},
        "skills": {"Espada": skill},
        "weapons": [{"name": weapon, "damage": damage, "type": "C"}],
    }
    for name, hp, fr, agi, skill, weapon, damage, _ in ROWS[1:]
]
PEOPLE[0]["weapons"][0]["skill"] = "Espada"  # The weapon is named after it.


def text(separator=",", end="\n", cell="{}", rows=ROWS):
    return "".join(separator.join(map(cell.format, row)) + end for row in rows)


SAVED = {
    "commas": lambda: text(),
    "semicolons, with one at the end": lambda: text(";", ";\r\n"),
    "tabs": lambda: text("\t"),
    "old Mac line ends": lambda: text(end="\r"),
    "a sep line": lambda: "sep=:\r\n" + text(":"),
    "quoted, with tabs inside": lambda: text(cell='"\t{}"'),
    "lined up with spaces": lambda: text(cell=' "{}"  '),
    "a Markdown table": lambda: text("|", rows=[ROWS[0], ["---"] * 8, *ROWS[1:]]),
    "byte order mark": lambda: text().encode("utf-8-sig"),
    "Windows-1252": lambda: text(";").encode("cp1252"),
    "Mac Roman": lambda: text().encode("mac_roman"),
    "DOS": lambda: text().encode("cp850") + b"\x1a",
    "UTF-16": lambda: text("\t").encode("utf-16"),
    "UTF-16 with no mark": lambda: text().encode("utf-16-be"),
    "UTF-32": lambda: text().encode("utf-32"),
    "decomposed accents": lambda: text().replace("ó", "o\u0301").replace("ç", "c\u0327"),
    "titles and empty rows": lambda: "Os meus PNJ;;\nSessão 3, ponte\n\n" + text(";", "\n;;\n"),
    "the header again, and a total": lambda: text(rows=[*ROWS[:2], *ROWS[::2], ["Total", 36]]),
    "a footnote": lambda: text() + "\nExportado em 2030\n",
    "numbered rows": lambda: text(rows=[[n, *r] for n, r in zip(("", 0, 1), ROWS, strict=True)]),
    "decimal commas and minus signs": lambda: text(";").replace("20", "20,0").replace("-1", "−1"),
    "HTML": lambda: text(cell="<p><b>{}</b>&nbsp;</p>"),
    "a record to a column": lambda: text(rows=zip(*ROWS, strict=True)),
    "columns in reverse": lambda: text(rows=[row[::-1] for row in ROWS]),
    "XLSX": lambda: xlsx(Folla=ROWS),
    "XLSX with a title, off the corner": lambda: xlsx(F=[["PNJ"], [], *(["", *r] for r in ROWS)]),
    "XLSX with other sheets": lambda: xlsx(Leia=[["Olá", "a todos"]], Baleira=[], F=ROWS),
    "XLS": lambda: xls(ROWS),
    "ODS": lambda: ods(ROWS),
}


def people(tmp_path, content, system=None, **keys):
    return without_ids(read_file(saved(tmp_path, content), system, **keys).campaign.characters)


@pytest.mark.parametrize("way", SAVED)
def test_every_usual_way_of_saving_gives_the_same_characters(way, tmp_path):
    assert people(tmp_path, SAVED[way]()) == PEOPLE


@pytest.mark.parametrize(
    "headers",
    [
        "NAME,HIT_POINTS,Strength,agility,Espada,Weapon 1,Weapon 1 damage,Weapon1Type",
        "Nome,Pontos de Vida,Força,Agilidade,Espada,Nome da arma,Dano da arma,Tipo de dano",
        "Personaxe,Puntos de vida,Forza,Axilidade,Espada,Ataque,Dano,Tipo",
        "Nombre,Puntos de golpe,Fuerza,Agilidad,Espada,Ataque 1,Daño 1,Tipo de daño",
        "Nome / Name,HP (max),FR *,AGI:,Espada,Attack 1 name,Attack 1 damage,Attack 1 type",
    ],
)
def test_headers_are_known_in_four_languages_short_or_long(headers, tmp_path):
    assert people(tmp_path, text(rows=[headers.split(","), *ROWS[1:]])) == PEOPLE


@pytest.mark.parametrize(
    ("header", "cell", "fields"),
    [
        ("AC", "15 (leather armor)", {"ac": 15, "notes": "AC: 15 (leather armor)"}),
        ("HP", "22 (4d8 + 4)", {"hp": 22, "hp_dice": "4d8 + 4"}),
        ("HP", "12 hp", {"hp": 12}),
        ("Hit Dice", "2d8+2", {"hp": 11, "hp_dice": "2d8+2"}),
        ("Hit Dice", "1/4 d8 (1 hp)", {"hp": 1, "notes": "Hit Dice: 1/4 d8 (1 hp)"}),
        ("CR", "1,5", {"challenge": 1.5}),
        ("CR", "¼", {"challenge": 0.25}),
        ("Speed", "12 metros", {"speed": 8}),
        ("Speed", "7,5m", {"speed": 5}),
        ("Speed", "30", {"speed": 6}),
        ("Speed", "30.0", {"speed": 6}),
        ("Speed", "fly, swim", {"notes": "Speed: fly, swim"}),
        ("Speed", "8", {"speed": 8}),
        ("Speed (m)", "9", {"speed": 6}),
        ("Speed (cells)", "30", {"speed": 30}),
        ("Tamanho", "Grande", {"size": 2}),
        ("Type", "PJ", {"side": "player"}),
        ("Type", "undead", {"creature": "undead"}),
        ("SAB", "—", {}),
        ("STR (mod)", "+2", {"attributes": {"STR": 14}}),
        ("XP", "450", {"notes": "XP: 450"}),
        ("Stealth", "+6", {"skills": {"Stealth": 6}}),
        ("Abilities", "For 8, Des 14", {"attributes": {"STR": 8, "DEX": 14}}),
        ("Saves", "Dex, Sabedoria", {"saves": ["DEX", "WIS"]}),
        ("Immunities", "fogo, poison", {"immune": [{"type": "fire"}, {"type": "poison"}]}),
        ("Armour", "14", {"ac": 14}),
        ("Armour", "rusty mail", {"notes": "Armour: rusty mail"}),
        ("Notes", "a<br>b &amp; <c>", {"notes": "a\nb & <c>"}),
        (
            "Attack",
            "Bite +4 (1d6+2)",
            {"weapons": [{"name": "Bite", "to_hit": 4, "damage": "1d6+2"}]},
        ),
    ],
)
def test_a_cell_is_read_as_a_gm_means_it(header, cell, fields, tmp_path):
    assert people(tmp_path, f'Name\t{header}\nOrc\t"{cell}"', "d20") == [{"name": "Orc", **fields}]


def test_an_attack_in_prose_rolls(tmp_path):
    prose = "Bite. Melee Weapon Attack: +4 to hit, reach 10 ft. Hit: 7 (2d4 + 2) piercing damage."
    ((bite,),) = (c["weapons"] for c in people(tmp_path, f"Name;AC;Actions\nWolf;13;{prose}"))
    assert (bite["name"], bite["to_hit"], bite["reach"], bite["type"]) == ("Bite", 4, 2, "piercing")


def test_repeated_headers_are_further_items_or_text(tmp_path):
    content = "Nome;FOR;MOD;DEX;MOD;CA;Arma;Dano;Arma;Dano\nOrc;16;3;12;1;13;Machado;1d12;Dardo;1d6"
    (orc,) = people(tmp_path, content)
    assert orc["attributes"] == {"STR": 16, "DEX": 12}
    assert orc["weapons"] == [
        {"name": "Machado", "damage": "1d12"},
        {"name": "Dardo", "damage": "1d6"},
    ]
    assert orc["notes"] == "MOD: 3\nMOD: 1"


def test_in_eido_na_is_the_characters_or_the_weapons_by_where_it_stands(tmp_path):
    (xan,) = people(tmp_path, "Nome,VL,VE,nA,nR,Arma,bLA,nA\nXan,2,1,1,3,Lanza,2,4")
    assert xan["attributes"] == {"VL": 2, "VE": 1, "nA": 1, "nR": 3}
    assert xan["weapons"] == [{"name": "Lanza", "bLA": 2, "nA": 4}]


def test_characters_carry_the_gear_of_the_workbooks_other_sheets(tmp_path):
    content = xlsx(
        PNJ=[["Nome", "AGI", "Armas", "Escudo"], ["Iria", 5, "Lança, Arco", "Broquel"]],
        Armas=[["Arma", "Dano", "Tipo", "Custo"], ["Lança", "1d8", "P", "3 po"]],
        Escudos=[["Nome", "IP-P", "IP-C"], ["Broquel", 1, 2]],
    )
    campaign = read_file(saved(tmp_path, content)).campaign
    spear = {"name": "Lança", "damage": "1d8", "type": "P", "notes": "Custo: 3 po"}
    assert without_ids(campaign.gear)[0] == {**spear, "category": "weapons"}
    (iria,) = campaign.characters
    assert without_ids(iria["weapons"]) == [spear, {"name": "Arco"}]
    assert iria["shields"][0]["ip"] == {"P": 1, "C": 2}
    assert iria["shields"][0]["origin"] == campaign.gear[1]["id"]


def test_a_sheet_of_mixed_gear_reads_each_row_as_its_kind(tmp_path):
    content = (
        "Item,Type,Damage,AC,Cost\nAxe,weapon,1d8 slashing,,10\n"
        "Hide,armor,,12 + Dex (max 2),\nTarge,shield,,+2,"
    )
    axe, hide, targe = read_file(saved(tmp_path, content)).campaign.gear
    assert (axe["damage"], axe["type"], axe["notes"]) == ("1d8", "slashing", "Cost: 10")
    assert (hide["category"], hide["base"], hide["max_dex"]) == ("armour", 12, 2)
    assert (targe["category"], targe["bonus"]) == ("shields", 2)


def test_cells_settle_the_game_where_headers_do_not(tmp_path):
    for damage, system in (("1d4 fire", "d20"), ("1d4 Esp", "2d6")):
        path = saved(tmp_path, f"Weapon,Damage\nTorch,{damage}", "list.csv")
        assert read_file(path).campaign.system == system


def test_a_gms_choice_overrules_the_header(tmp_path):
    path = saved(tmp_path, text())
    column = read_file(path).tables[0].columns[4]
    assert (column.header, column.target) == ("Espada", "skills/*")
    reading = read_file(path, options=ImportOptions(choices={column.key: "attributes/PER"}))
    assert reading.campaign.characters[0]["attributes"]["PER"] == 4


def test_a_bad_cell_and_an_unknown_column_are_reported_and_kept(tmp_path):
    path = saved(tmp_path, "Nome,AGI,FR,Lema\nAna,abc,1,\nBea,2,1,Avante\nCruz,3,1,")
    reading = read_file(path, lenient=True)
    found = [(f.fate, f.record, f.field) for f in reading.report if f.fate != "rules"]
    assert found == [("unread", "Ana", "AGI"), ("text", "Bea", "Lema")]
    assert [c.get("notes") for c in reading.campaign.characters] == [
        "AGI: abc",
        "Lema: Avante",
        None,
    ]


def faulty_cell(write):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        page = book.add_worksheet("F")
        page.write_row(0, 0, ["Name", "AC", "CR"])
        page.write_row(1, 0, ["Orc", 13])
        write(page, book)
    return content.getvalue()


def dated(page, book):
    page.write_datetime(1, 2, date(2030, 1, 4), book.add_format({"num_format": "d-mmm"}))


REFUSED = {
    "row 2, column B, “Ana”, AGI: expected a number, found “abc”": "Nome,AGI,FR\nAna,abc,1",
    "row 2, column B, “Ana”, AGI: expected a whole number": "Nome;AGI;FR\nAna;1,5;1",
    "“1.234” could be thousands or decimals": "Name,AC,HP\nOrc,13,1.234",
    "HP: expected a number, found “12/7”": "Name,AC,HP\nOrc,13,12/7",
    "“4-Jan” is a date": "Name,AC,CR\nOrc,13,4-Jan",
    "“1d” is not dice": "Name,AC,Damage\nOrc,13,1d",
    "column D, “Orc”, PV: an earlier column gives another": "Name,AC,HP,PV\nOrc,13,5,6",
    "row 3, column A, The whole row: it has no name": "Name,AC,HP\nOrc,13,5\n,12,4",
    "row 2, “Snake”, The whole row: it has more cells": "Name,AC,HP\nSnake, Giant,13,5",
    r"row 2: a quote \(\"\) is not closed": 'Name,AC,HP\n"Orc,13,5\nElf,12,4',
    "give --system with one of 2d6, d20": "Name,HP\nOrc,5",
    "no rows under them": "Name,AC,HP\n",
    "no column is headed “Name”": "Quen,AC,HP\nOrc,13,5",
    "line 3: its encoding is mixed": "Name,AC,HP\nGómez,1,1\n".encode() + b"Jos\xe9,1,1",
    "line 2: its encoding is mixed or unknown": "Name,AC,HP\nГоблин,1,1".encode("cp1251"),
    "line 1: its encoding": codecs.BOM_UTF16_LE + b"N\0a",
    "sheet “F”, row 2, column C, “Orc”, CR: “2030-01-04” is a date": faulty_cell(dated),
    "column C, “Orc”, CR: it has a formula with an error": faulty_cell(
        lambda page, _: page.write_formula(1, 2, "=1/0", None, "#DIV/0!")
    ),
    "it has more than 50000 rows": faulty_cell(lambda page, _: page.write("XFD1048576", 1)),
    "npcs.csv: it is damaged": xlsx(F=ROWS)[:900],
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_is_bad_or_ambiguous_is_named(message, tmp_path):
    with pytest.raises(BadInput, match=message):
        read_file(saved(tmp_path, REFUSED[message]))


def test_the_third_edition_spreadsheets_give_their_numbers_and_keep_the_rest(shared_data):
    plain, workbook = (
        without_ids(
            read_file(shared_data / f"spreadsheets/srd35-monsters.{end}").campaign.characters
        )
        for end in ("csv", "xlsx")
    )
    assert plain == workbook
    assert len(plain) == 443
    assert all(monster["hp"] and monster["ac"] for monster in plain)
    rat = plain[1]
    assert (rat["name"], rat["hp"], rat["ac"]) == ("Rat", 1, 14)
    assert rat["attributes"] == {"STR": 2, "DEX": 15, "CON": 10, "INT": 2, "WIS": 12, "CHA": 2}
    assert [(w["name"], w["to_hit"], w["damage"]) for w in rat["weapons"]] == [("Bite", 4, "1d3-4")]
    assert "Saves: Fort +2, Ref +4, Will +1" in rat["notes"]
