import errno
import os
import sys
import threading
from io import BytesIO

import pdfplumber
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QTimer
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QDialog, QLineEdit, QProgressBar, QWidget

from broquel.app import printing
from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.workspace import Workspace
from broquel.app.loading import load_campaign
from broquel.app.table.fights import begin_fight
from broquel.app.transfer.importing import carry_out, plan_import
from broquel.core.errors import BadInput, BroquelError
from broquel.core.fight.actions import Start
from broquel.core.messages import msg
from broquel.core.rolling import RandomDice
from broquel.ui.kit.theme import Theme, apply_theme
from broquel.ui.printing import commands
from broquel.ui.printing.dialog import DocumentChoice, PrintDialog
from broquel.ui.printing.preview import Preview
from broquel.ui.printing.printer import new_printer, send
from tests.exchange.map_files import picture
from tests.pdf.making import AWKWARD, case, png
from tests.pdf.reading import ParsedPdf
from tests.ui import driving as gm


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "en_GB.UTF-8")
    workspace = Workspace(tmp_path / "library.broquel", create=True)
    plan = plan_import(workspace, case("2d6-duel"))
    carry_out(workspace, plan)
    yield CampaignStore(workspace, plan.head.id)
    workspace.close()


@pytest.fixture
def window():
    window = QWidget()
    window.resize(900, 600)
    return gm.show(window)


@pytest.fixture
def out(tmp_path):
    (tmp_path / "Sessão 1").mkdir()
    return tmp_path / "Sessão 1" / "out.pdf"


def iria(store):
    return next(c for c in store.everything("characters") if c["name"] == "Iria")


def previewed(dialog):
    gm.wait_until(lambda: not gm.find_all(dialog, "Making the document", QProgressBar))
    shown = dialog.findChild(Preview).pages
    pages = PdfReader(BytesIO(shown.content)).pages if shown else []
    return " ".join(page.extract_text() for page in pages)


def exported(path):
    """Enter, and a name in the file picker."""
    gm.press("Return")
    suggested = gm.answer_file_dialog(path)
    gm.wait_until(path.exists)
    return ParsedPdf(path.read_bytes()), suggested


def test_one_character_is_exported_with_enter_and_a_name(window, store, out):
    commands.print_characters(window, store, [iria(store)["id"]])
    document, suggested = exported(out)
    assert suggested == "Iria - Character sheet.pdf"
    assert (len(document.pages), "Shield lost 9" in document) == (1, True)
    assert "Saved out.pdf" in gm.texts(window)
    assert gm.top() is window


def test_the_preview_follows_the_choices_and_the_paper_is_remembered(window, store, out):
    ids = [character["id"] for character in store.everything("characters")]
    dialog = commands.print_characters(window, store, ids)
    assert "Salteador" in previewed(dialog)
    assert f"{len(ids)} pages" in gm.texts(dialog)
    gm.press("Down")
    assert "NPC cards" in previewed(dialog)
    gm.click(dialog, "Letter")
    gm.choose(dialog, "Language", "Galego")
    gm.click(dialog, "Export PDF…")
    gm.answer_file_dialog(out)
    gm.wait_until(out.exists)
    assert ParsedPdf(out.read_bytes()).structure.root_object["/Lang"] == "gl"
    commands.print_reference(window, store)
    document, _ = exported(out.with_name("reference.pdf"))
    assert (document.size, "Order of play" in document) == ((612, 792), True)


def test_the_screens_theme_does_not_reach_the_paper(qapp, window, store, out):
    commands.print_characters(window, store, [])
    light, _ = exported(out)
    apply_theme(qapp, Theme.DARK)
    commands.print_characters(window, store, [])
    assert exported(out.with_name("dark.pdf"))[0].content == light.content


def test_an_encounter_is_exported_as_its_pack(window, store, out):
    commands.print_encounter(window, store, store.everything("encounters")[0]["id"])
    assert {"Tracker", "Salteador", "Odds", "Forecast"} <= set(exported(out)[0].bookmarks)


def test_a_log_is_exported_for_the_gm_or_as_markdown_for_the_players(window, store, out):
    live = begin_fight(store, store.everything("encounters")[0])
    live.do([Start()], RandomDice(1))
    commands.print_log(window, live)
    assert "16/16" in exported(out)[0]
    dialog = commands.print_log(window, live)
    gm.click_row(gm.find(dialog, "Document"), "Players' log")
    gm.click(dialog, "Export Markdown…")
    gm.answer_file_dialog(out.with_suffix(".md"))
    text = out.with_suffix(".md").read_text("utf-8")
    assert ("Salteador" in text, "16/16" in text) == (True, False)


def test_a_name_stays_text_and_its_portrait_is_printed(window, store, out):
    portrait = store.workspace.keep_picture(png())
    store.put(
        "characters", record := {**iria(store), "name": AWKWARD, "portrait": portrait}, msg("Edit")
    )
    commands.print_characters(window, store, [record["id"]])
    document, suggested = exported(out)
    assert (AWKWARD in document, len(document.pictures())) == (True, 1)
    assert "/" not in suggested


def test_a_warning_stays_on_screen_after_the_export(window, store, out):
    broken = {**iria(store), "portrait": store.workspace.keep_picture(b"broken")}
    store.put("characters", broken, msg("Edit"))
    dialog = commands.print_characters(window, store, [broken["id"]])
    exported(out)
    assert any("portrait of Iria" in text for text in gm.texts(dialog))


def test_a_full_disk_is_told_and_the_dialog_stays(window, store, out, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "")

    dialog = commands.print_reference(window, store)
    previewed(dialog)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        gm.press("Return")
        gm.answer_file_dialog(out)
    assert any("the disk is full" in text for text in gm.texts(dialog))
    assert list(out.parent.iterdir()) == []
    assert "Order of play" in exported(out)[0]


def test_a_long_job_shows_progress_and_cancel_stops_it(window, store, out):
    stopped = threading.Event()

    def endless(press):
        try:
            while not stopped.wait(0.005):
                press.progress(3, 10)
        finally:
            stopped.set()

    dialog = PrintDialog(window, store.workspace, [DocumentChoice("Long", "", endless)])
    try:
        gm.wait_until(lambda: gm.find(dialog, "Making the document", QProgressBar).value() == 3)
        gm.press("Return")
        gm.answer_file_dialog(out)
        gm.click(dialog, "Cancel")
        assert stopped.wait(10)
    finally:
        stopped.set()
    assert not out.exists()


def test_a_document_that_cannot_be_made_says_why(window, store):
    def refuse(press):
        raise BadInput("no room on the board")

    dialog = PrintDialog(window, store.workspace, [DocumentChoice("Pack", "", refuse)])
    assert previewed(dialog) == ""
    assert "no room on the board" in gm.texts(dialog)
    assert not gm.find(dialog, "Export PDF…").isEnabled()


def file_printer(out):
    def made(title, paper):
        printer = new_printer(title, paper)
        printer.setOutputFileName(str(out))
        return printer

    return made


def test_with_no_printer_and_so_no_print_dialog_it_says_so(window, store, out, monkeypatch):
    monkeypatch.setattr("broquel.ui.printing.printer._DIALOG_NEEDS_A_PRINTER", True)
    monkeypatch.setattr("broquel.ui.printing.dialog.new_printer", file_printer(out))
    dialog = commands.print_characters(window, store, [])
    previewed(dialog)
    gm.click(dialog, "Print…")
    assert "This computer has no printer. Export a PDF instead." in gm.texts(dialog)


class AcceptingDialog(QDialog):
    """In place of the system's own print dialog, which a test cannot click."""

    def __init__(self, printer, parent):
        super().__init__(parent)
        QTimer.singleShot(0, self, self.accept)

    def setMinMax(self, first, last):
        pass


def test_print_sends_every_page_to_the_printer(window, store, out, monkeypatch):
    monkeypatch.setattr("broquel.ui.printing.dialog.new_printer", file_printer(out))
    if sys.platform != "linux":
        monkeypatch.setattr("broquel.ui.printing.printer._DIALOG_NEEDS_A_PRINTER", False)
        monkeypatch.setattr("broquel.ui.printing.dialog.QPrintDialog", AcceptingDialog)
    ids = [character["id"] for character in store.everything("characters")]
    dialog = commands.print_characters(window, store, ids)
    previewed(dialog)
    gm.click(dialog, "Print…")
    if sys.platform == "linux":
        asking = gm.top_dialog(QPrintDialog)
        assert asking.findChild(QLineEdit, "filename").text() == str(out)
        gm.click(asking, "Print")
    gm.wait_until(out.exists)
    gm.wait_for_jobs()
    document = ParsedPdf(out.read_bytes())
    assert (len(document.pages), document.size) == (len(ids), (595, 842))
    assert 0.005 < document.darkness() < 0.1


def test_a_range_of_pages_prints_only_those(store, out):
    campaign = load_campaign(store)
    content = printing.sheets(campaign, campaign.characters).content
    printer = new_printer("Sheets", "a4")
    printer.setOutputFormat(QPrinter.OutputFormat.PdfFormat)
    printer.setOutputFileName(str(out))
    printer.setFromTo(2, 2)
    send(content, printer, lambda done, total: None)
    assert len(ParsedPdf(out.read_bytes()).pages) == 1
    printer.setFromTo(90, 99)
    with pytest.raises(BroquelError, match="none of those pages"):
        send(content, printer, lambda done, total: None)


def test_the_players_map_can_have_the_walls_that_its_picture_lacks(window, store, tmp_path):
    walls = [{"from": [1, 1], "to": [3, 1]}, {"from": [3, 1], "to": [4, 1]}]
    picture_id = store.workspace.keep_picture(picture(60, 40))

    def players_map(door):
        board = {"rows": ["." * 6] * 4, "picture": picture_id}
        board["walls"] = [walls[0], {**walls[1], **door}]
        cast = [{"character": iria(store)["id"], "at": [2, 2]}]
        record = {"name": "Crypt", "board": board, "combatants": cast}
        id = store.put("encounters", record, msg("Add"))["id"]
        dialog = commands.print_encounter(window, store, id)
        assert not gm.find_all(dialog, "Walls over the picture")
        gm.press("Down")
        return dialog

    def thick_lines(dialog):
        """As widths and lengths, in points."""
        assert "Iria" not in previewed(dialog)
        with pdfplumber.open(BytesIO(dialog.findChild(Preview).pages.content)) as document:
            lines = document.pages[1].lines
        return sorted((e["linewidth"], round(e["width"])) for e in lines if e["linewidth"] > 2)

    dialog = players_map({})
    assert thick_lines(dialog) == []
    gm.click(dialog, "Walls over the picture")
    with_no_door = thick_lines(dialog)
    assert {length for _, length in with_no_door} == {72, 144}
    gm.click(dialog, "Cancel")
    assert thick_lines(players_map({"door": "closed"})) == with_no_door
