"""What the walk types, pastes and opens."""

from PySide6.QtGui import QColor, QImage

from broquel_resources import FOLDER
from tests.exchange.dnd5e.blocks import PAGE, PORTUGUESE, REVISED, SPANISH

NUMBERS = ("0", "1", "1", "2", "2", "3", "4", "5", "6", "7", "9", "12", "20", "-1", "+3", "40")
WORDS = ("a", "e", "o", "r", "Goblin", "Lança", "Iria", "3 a", "2 o", "1d6", "2d6+3", "Espada 3")
AWKWARD = (
    *("", " ", "999", "99999999999999999999", "1,5", "−2", "1e9", "NaN", "٣", "²", "1/0", "-"),
    *("0d0", "d", "1000d1000", "1d6+", "((1)", "1d6-9", "%", "_", "%s %1", "{n}", "{", "\\", '"'),
    *("'; --", "=1+1", "a,b", "a:b", "a.b", "con", "[*]", "&&", "ß", "İ", "竜", "🐉", "תנין"),
    *("D&D <b>Conceição</b> Hyūga", "Lanc\u0327a", "\u202eabc", "\u200b", "a\tb", "a\nb", "\x00"),
    *("W" * 80, "Ñandú " * 60, "word " * 3000),
)
IMPORTS = (
    PAGE,
    PORTUGUESE,
    REVISED,
    SPANISH,
    "Nome;PV;AGI;Sorte;Lema\nAna;9;abc;1;\nBea;10;2;2;Avante\nCruz;11;3;3;\n",
    "Name\tHP\tAC\tSpeed\tTags\nOgre <b>\t59\t11\t40 ft.\tgiant\nRat & co\t1\t10\t20 ft.\tbeast\n",
    'name,damage,kind,range\nSling,1d4,ranged,6\n"Club, big",1d8+1,melee,\n',
    '{"system": "eido", "characters": [{"name": "Moura"}]}',
)


def typed(chance):
    return chance.choice(chance.choices((NUMBERS, WORDS, AWKWARD), (5, 3, 3))[0])


def pasted(chance):
    """Something to import: whole, cut short, or with awkward text in the middle."""
    text = chance.choice(IMPORTS)
    cut = chance.randrange(len(text))
    spoilt = text[:cut] + chance.choice(AWKWARD) + text[cut:]
    return chance.choice((text, text, text, text[:cut], spoilt))


def lay_out_files(folder):
    """One of each kind that a picker asks for. Any of them may be given to any picker."""
    picture = QImage(300, 200, QImage.Format.Format_RGB32)
    picture.fill(QColor("teal"))
    picture.save(str(folder / "picture.png"))
    (folder / "rows.csv").write_text(IMPORTS[4], "cp1252")
    (folder / "block.md").write_text(PAGE, "utf-8")
    (folder / "spoilt.broquel").write_bytes(b"SQLite format 3\0" + bytes(300))
    for sample in (FOLDER / "samples").glob("*.json"):
        (folder / sample.name).write_bytes(sample.read_bytes())
