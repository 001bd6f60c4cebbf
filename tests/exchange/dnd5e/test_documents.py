"""Stat blocks in GMs' documents: among comments, boxes and tables, or run together."""

import re
import textwrap

import pytest

from broquel.exchange.reading import read_text
from tests.exchange.dnd5e.blocks import PAGE, PORTUGUESE, REVISED, SPANISH, only, rules

AXE = "Melee Weapon Attack: +9 to hit, reach 5 ft., one target. Hit: 9 (1d10 + 4) slashing damage."
TABLE = PAGE[PAGE.index("STR") : PAGE.index("Saving")]
MARKDOWN = "## " + re.sub(
    r"(?m)^([A-Z][\w ]+(?: \(.*?\))?\.) ",
    r"\n***\1*** ",
    PAGE.replace("Actions\n", "### Actions\n")
    .replace("Reactions\n", "\n### Reactions\n")
    .replace(
        TABLE,
        "\n|STR|DEX|CON|INT|WIS|CHA|\n|-|-|-|-|-|-|\n"
        "|18 (+4)|12 (+1)|14 (+2)|8 (−1)|13 (+1)|10 (+0)|\n\n",
    ),
)
QUOTED = "".join(f"> {line}\n" for line in MARKDOWN.splitlines())
RAM = "| Armor Class | 17 |\n|---|---|\n| Hit Points | 60 |\n| Speed | 10 ft. |\n"


def read(text):
    return read_text(text, "file")


def before(mark, text, block=MARKDOWN):
    return block.replace(mark, f"\n{text}\n\n{mark}", 1)


ASIDES = {
    "a quoted variant": f"{MARKDOWN}\n> #### Variant: Zealot\n> ***Axe.*** {AXE}\n",
    "a variant among actions": before("***Mire", f"> **Variant: Zealot**\n>\n> ***Axe.*** {AXE}"),
    "a box with any title": before("***Mire", f"> ##### Zealots\n> ***Axe.*** {AXE}"),
    "a callout": before("### Reactions", f"> [!note] Zealot\n> ***Axe.*** {AXE}"),
    "a Homebrewery note": before("***Mire", f"{{{{note\n##### Zealot\n***Axe.*** {AXE}\n}}}}"),
    "an HTML aside": before("***Mire", f"<aside>\n<p>Zealot</p>\n<p>Axe. {AXE}</p>\n</aside>"),
    "a variant under a heading": before("### Reactions", f"#### Variant: Zealot\n***Axe.*** {AXE}"),
    "a variant with sections": f"{MARKDOWN}\n## Zealot Variant\n### Actions\n***Axe.*** {AXE}",
    "a variant paragraph": before("***Mire", "***Variant: Zealot.*** A zealot has AC 18."),
    "a plain variant": f"{PAGE}Variante: Zealot\nAxe. {AXE}",
    "a box after a quoted block": f"{QUOTED}\n> #### Zealot\n> ***Axe.*** {AXE}\n",
    "a box in a quoted block": f"{QUOTED}>\n>> **Zealot**\n>> Armor Class 18\n>> Axe. {AXE}\n",
    "a variant's own figures": f"{MARKDOWN}\n> ### Zealot\n> AC 18\n> HP 90\n> Speed 10 ft.\n",
    "prose after a quoted block": f"{QUOTED}\nA zealot must make a DC 9 Wisdom save or be stunned.",
    "a table of a ram": f"{MARKDOWN}\n#### Zealot's ram\n{RAM}",
    "a table with no heading": before("Magic Weapons", "") + f"\n{RAM}| Zealot | 2 |",
    "a table in the head": before("***Magic", f"{RAM}| Zealot | 2 |"),
    "a table of dice": before(
        "***Eel", "| d4 | Zealot |\n|-|-|\n| 1 | 2 |\n| 3 | 1d6 fire damage |"
    ),
    "a table before": f"### Zealot's ram\n{RAM}| Zealot | 2 |\n\n{MARKDOWN}",
    "an index before": f"| Name | AC | HP | CR |\n|-|-|-|-|\n| Zealot | 9 | 9 | 1 |\n\n{MARKDOWN}",
}


@pytest.mark.parametrize("frame", ["{{{{monster,frame\n{}}}}}\n{{{{pageNumber 2}}}}\n", "{}"])
def test_prose_after_the_last_attack_is_no_effect_of_its_hit(frame):
    block = frame.format(MARKDOWN[: MARKDOWN.index("\n***Eel")])
    warden = only(read(f"{block}\nHunters must make a DC 12 Wisdom saving throw or be frightened."))
    assert "on_hit" not in warden["weapons"][0]
    assert "Hunters" in str(warden)


def test_a_block_may_be_typed_as_one_sentence():
    brute = only(
        read(
            "Brute, Large giant, neutral. AC 12, HP 45, Speed 40 ft. Str 18, Dex 8, Con 14, Int 6, "
            f"Wis 8, Cha 6. CR 2. Actions: Axe: {AXE} Old Saw {AXE}"
        )
    )
    assert [brute[key] for key in ("name", "ac", "hp", "speed", "size")] == ["Brute", 12, 45, 8, 2]
    assert [weapon["name"] for weapon in brute["weapons"]] == ["Axe", "Old Saw"]


@pytest.mark.parametrize("way", ASIDES)
def test_what_stands_beside_a_block_changes_no_rule_and_is_kept(way):
    warden = only(read(ASIDES[way]))
    assert rules(warden) == rules(only(read(PAGE)))
    assert "zealot" in warden["notes"].lower()


COMMENTS = {
    "in the name": MARKDOWN.replace("Warden\n", "Warden <!-- zealot -->\n", 1),
    "in a figure": MARKDOWN.replace("Points 45", "Points <!-- zealot: 90 --> 45"),
    "round an action": before("***Mire", f"<!--\n***Zealot.*** {AXE}\n-->"),
    "round a block": f"<!-- {MARKDOWN.replace('Marsh', 'Zealot')} -->\n{MARKDOWN}",
    "in Obsidian": before("***Mire", f"%%\n***Zealot.*** {AXE}\n%%"),
    "as a link": before("Speed", "[//]: # (zealot: Speed 90 ft.)"),
    "struck out": MARKDOWN.replace("Class 15", "Class ~~19 zealot~~ 15"),
    "a style sheet": f"<style>\n.zealot {{ color: red }}\n</style>\n{MARKDOWN}",
    "front matter": f"---\ntags: zealot\n---\n{MARKDOWN}",
}


@pytest.mark.parametrize("way", COMMENTS)
def test_a_comment_is_no_content_and_is_reported(way):
    reading = read(COMMENTS[way])
    assert rules(only(reading), ("id",)) == rules(only(read(MARKDOWN)), ("id",))
    assert any(f.fate == "left" and "zealot" in str(f.detail).lower() for f in reading.report)


JOINS = {
    "spaces": lambda text: text.replace("\n", " "),
    "nothing": lambda text: re.sub(r"(?<=[\d).])\n", "", text).replace("\n", " "),
    "wrapped again": lambda text: textwrap.fill(text, 70),
    "the head": lambda text: text.replace("\n", " ", 6),
    "the foot": lambda text: text[:-420] + text[-420:].replace("\n", " "),
    "lines in pairs": lambda text: re.sub(r"\n(.*)\n", r" \1\n", text),
}


@pytest.mark.parametrize("way", JOINS)
@pytest.mark.parametrize("text", [PAGE, SPANISH, REVISED], ids=["en", "es", "24"])
def test_a_paste_may_lose_its_line_ends(text, way):
    assert rules(only(read(JOINS[way](text)))) == rules(only(read(text)))


def test_a_name_may_end_in_a_type_of_creature():
    text = PAGE.replace("Marsh Warden", "Marsh Dragon").replace("\n", " ")
    assert only(read(text))["name"] == "Marsh Dragon"


def test_several_blocks_may_be_on_one_line():
    portuguese = re.sub(r"[>*#|_]|:-:|(?<=> )- ", " ", PORTUGUESE)
    texts = PAGE, portuguese, SPANISH, REVISED
    reading = read(" ".join(" ".join(texts).split()))
    assert rules(list(reading.campaign.characters)) == [rules(only(read(t))) for t in texts]


@pytest.mark.parametrize("gap", [".", ".. ", ": ", " ", " — ", "", ", ", ".***", "\t"])
def test_an_attack_s_name_may_end_in_any_way(gap):
    assert rules(only(read(PAGE.replace("Bite. ", f"Bite{gap}")))) == rules(only(read(PAGE)))


@pytest.mark.parametrize(
    "title",
    [
        "Marsh Warden (CR 3)\nLarge fey (bog), lawful neutral",
        "Marsh Warden – CR 3\nLarge fey (bog), lawful neutral",
        "Marsh Warden [ND 3]\nLarge fey (bog), lawful neutral",
        "Marsh Warden, Challenge 3 (700 XP)\nLarge fey (bog), lawful neutral",
        "Marsh Warden (CR 3, 700 XP)\nLarge fey (bog), lawful neutral",
        "Marsh Warden\nCR 3\nLarge fey (bog), lawful neutral",
        "Marsh Warden\nLarge fey (bog), lawful neutral\nCR 3",
        "Marsh Warden\nLarge fey (bog), lawful neutral, CR 3",
    ],
)
def test_a_rating_may_stand_in_the_title(title):
    text = title + PAGE[PAGE.index("\nArmor") :].replace("Challenge 3 (700 XP)\n", "")
    assert rules(only(read(text))) == rules(only(read(PAGE)))


@pytest.mark.parametrize(
    ("title", "size"),
    [
        ("Lobo Grande\nBesta Média, neutra", 1),
        ("Sapo\nMonstruosidad Gargantuesca, sin alineamiento", 4),
        ("Sapo\nMorto-vivo (zumbi) Enorme, neutro e mau", 3),
        ("Sapo\nEnxame Grande de bestas Miúdas, imparcial", 2),
        ("Sapo\nGigante enorme", 3),
        ("Sapo\nDragão Imenso, caótico.", 4),
        ("Sapo\nTipo: Besta\nTamanho: Grande", 2),
        ("Speed Demon\nFiend, Huge, chaotic evil", 3),
    ],
)
def test_a_size_is_found_wherever_its_language_puts_it(title, size):
    beast = only(read(title + SPANISH[SPANISH.index("\nClase") :]))
    assert (beast["name"], beast["size"]) == (title.partition("\n")[0], size)


@pytest.mark.parametrize(
    "heading", ["Habilidades", "HABILIDADES ESPECIAIS", "Rasgos", "## Habilidades"]
)
def test_a_heading_of_traits_is_no_line_of_skills(heading):
    guard = only(
        read(SPANISH.replace("Acciones", f"{heading}\nCarga. Causa +3 de daño.\nAcciones"))
    )
    assert ("skills" in guard, guard["traits"][0]["name"]) == (False, "Carga")


def test_skills_may_stand_under_their_label():
    text = SPANISH.replace("Desafío", "Habilidades\nSigilo +3\nDesafío")
    assert only(read(text))["skills"] == {"Sigilo": 3}


@pytest.mark.parametrize("number", range(1, len(MARKDOWN.splitlines())))
def test_any_line_may_be_repeated(number):
    lines = MARKDOWN.splitlines()
    lines.insert(number, lines[number])
    assert rules(only(read("\n".join(lines)))) == rules(only(read(MARKDOWN)))


def test_a_repeat_that_adds_is_a_doubt_and_one_that_contradicts_is_a_fault():
    adding = read(PAGE.replace("Senses", "Skills Insight +2\nSenses") + "Challenge 3 (700 XP)")
    assert only(adding)["skills"] == {"Animal Handling": 3, "Stealth": 3, "Insight": 2}
    assert [str(doubt.field) for doubt in adding.doubts] == ["Challenge rating", "Skills"]
    contradicting = read(PAGE.replace("Hit Points", "Armor Class 19\nHit Points"))
    assert str(contradicting.unread[0]) == "line 1, “Marsh Warden”, AC: it is given twice"
    assert contradicting.campaign.characters[0]["ac"] == 15


@pytest.mark.parametrize(
    "lines",
    [
        "Attack: claw +9 melee (2d6+6)\nFull Attack: 2 claws +9 melee (2d6+6)",
        "Melee 2 claws +9 (2d6+6)",
        "Actions\n2 claws +9 (2d6+6)",
        "Actions\nMultiattack: Two claw attacks.\nClaw: +9 (2d6+6)",
    ],
)
def test_a_block_may_list_its_attacks_as_older_editions_do(lines):
    cat = only(read(PAGE[: PAGE.index("Magic W")] + lines))
    (claw,), (routine,) = cat["weapons"], cat["multiattacks"]
    assert (claw["to_hit"], claw["damage"]) == (9, "2d6+6")
    assert routine["attacks"] == [{"with": claw["name"], "count": 2}]


@pytest.mark.parametrize(
    "line", ["Initiative +5", "Init: +5", "Iniciativa 5", "Initiative +5 (15)"]
)
@pytest.mark.parametrize("where", ["Armor Class", "Speed", "Senses"])
def test_initiative_may_be_on_any_line_of_the_head(line, where):
    assert only(read(PAGE.replace(where, f"{line}\n{where}")))["overrides"]["initiative"] == 5
