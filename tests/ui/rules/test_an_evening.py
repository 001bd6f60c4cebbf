"""A game with botches, hit locations and a trigger for everyone, from the forms to paper."""

from PySide6.QtWidgets import QPlainTextEdit

from broquel.core.rolling import RandomDice
from broquel.ui.combat.dialog import CombatDialog
from broquel.ui.combat.panels.start_panel import StartPanel
from tests.pdf.reading import ParsedPdf
from tests.ui import driving as gm
from tests.ui.rules.editing import add, apply, figure, go, type_formula


def build(window):
    gm.choose_menu(window, "File", "New game…")
    gm.type_text("Long nights")
    gm.choose(None, "Start from", "Dice pool starter")
    gm.click(None, "Create")
    go(window, "Criticals and tables")
    botch = add(window, "Result", "Fumble")
    type_formula(botch, "Only if", 'roll = 0 and roll("1") > 0')
    gm.click(window, "Edit Fumble")
    add(window, "Consequence", "Hit location")
    gm.click(window, "Edit Hit location")
    heavy = add(window, "Consequence", "Heavy blow")
    type_formula(heavy, "Only if", "taken >= 2")
    gm.click(heavy, "Add: Further effect")
    gm.fill(heavy, "Gives the condition", "Hampered")
    go(window, "Conditions and traits")
    trait = add(window, "Trait")
    gm.fill(trait, "Name", "Shake it off")
    gm.click(trait, "Add: Trigger")
    gm.choose(trait, "When", "Its turn ends")
    trigger = gm.find(trait, "Edit Its turn ends").parentWidget()
    gm.fill(trigger, "Only if", 'has("Hampered")')
    gm.click(trait, "Effects")
    gm.fill(trait, "Ends the condition", "Hampered")
    go(window, "Order of play")
    type_formula(window, "Initiative roll", "(half(AGILITY))d6")
    gm.click(window, "The order is found anew each round")
    go(window, "Translations")
    apply(window)


def log(dialog):
    return gm.find(dialog, "Log", QPlainTextEdit).toPlainText()


def printed(path):
    gm.press("Return")
    gm.answer_file_dialog(path)
    gm.wait_until(path.exists)
    gm.wait_for_jobs()
    return ParsedPdf(path.read_bytes()).text


def test_it_is_built_played_and_printed(program, tmp_path):
    window = program.prepare().start()
    build(window)
    assert figure(window, "Hits") == "77%"
    gm.press("Ctrl+3")
    gm.click(window, "Start the fight")
    dialog = gm.top_dialog(CombatDialog)
    dialog.combat.dice = RandomDice(2)
    assert "2d6 +5" in gm.texts(dialog)
    gm.fill(dialog, "The initiative of Teo", 12)
    gm.fill(dialog, "The initiative of Inés", 6)
    gm.click(gm.find(dialog, "Before the fight", StartPanel), "Start the fight")
    assert [fighter.name for fighter in dialog.live.fight.present][:2] == ["Teo", "Inés"]

    gm.press("a", "Return", "0")
    assert "Teo: Attack roll: dice that show 1" in gm.texts(dialog)
    gm.press("2", "Return")
    assert "Fumble: it misses" in log(dialog)
    assert dialog.live.fight.actor.lost

    gm.press("n", "a", "Return", "6")
    gm.wait_until(lambda: "Inés: Hit location" in gm.texts(dialog))
    gm.press("6", "Return")
    assert "It lands on the head." in log(dialog)
    assert "reels from the blow." in log(dialog)

    gm.choose_menu(dialog, "Dice", "Players roll their own dice")
    gm.press("n", "n", "n")
    assert dialog.live.fight.round == 2
    assert "Hampered ends for" in log(dialog)
    assert log(dialog).count("Inés has initiative") == 2
    dialog.close()

    gm.press("Ctrl+1", "Ctrl+P")
    sheet = printed(tmp_path / "sheet.pdf")
    assert "Shake it off" in sheet
