import time

import pytest
from PySide6.QtWidgets import QDialog, QMainWindow

from broquel.core.errors import BadInput
from broquel.core.languages import in_language
from broquel.core.messages import tr
from broquel.ui.kit.buttons import button
from broquel.ui.kit.dialogs import show_message
from broquel.ui.kit.faults import install_fault_hook, log_file, report
from broquel.ui.kit.files import ask_to_open, ask_to_save, safe_file_name
from broquel.ui.kit.jobs import JobDialog
from tests.ui import driving as gm


@pytest.fixture
def window():
    return gm.show(QMainWindow())


def test_enter_takes_a_messages_last_offer_and_the_dialog_is_deleted(window):
    seen = []
    show_message(window, "Full", "<b>disk</b>", ("Retry", lambda: seen.append(1)))
    assert "<b>disk</b>" in gm.texts(None)
    gm.press("Return")
    assert seen == [1]
    assert not window.findChildren(QDialog)


@pytest.mark.parametrize(
    ("text", "name"),
    [("../a/b: c?", "a b c.pdf"), ("Sessão 1", "Sessão 1.pdf"), ("???", "Untitled.pdf")],
)
def test_a_suggested_file_name_is_legal_everywhere(text, name):
    assert safe_file_name(text, ".pdf") == name


def test_pickers_add_the_suffix_and_hand_over_a_path(window, tmp_path):
    seen, kinds = [], [("PDF", "*.pdf")]
    ask_to_save(window, "Export", "Iria/Águia", kinds, seen.append)
    assert gm.answer_file_dialog(tmp_path / "Sessão") == "Iria Águia.pdf"
    seen[0].touch()
    ask_to_open(window, "Open", kinds, seen.append)
    gm.answer_file_dialog(seen[0])
    assert seen == [tmp_path / "Sessão.pdf"] * 2
    assert not window.findChildren(QDialog)


def test_a_job_speaks_the_windows_language(window):
    seen = []
    with in_language("pt"):
        JobDialog(window, "Printing", lambda progress: tr("Close"), seen.append)
    gm.wait_for_jobs()
    assert seen == ["Fechar"]


def test_cancel_stops_a_job_and_gives_no_result(window):
    def slow(progress):
        for _ in range(2000):
            progress(1, 4)
            time.sleep(0.005)

    seen = []
    JobDialog(window, "Printing", slow, seen.append)
    gm.wait_until(lambda: "1 of 4" in gm.texts(None))
    gm.click(None, "Cancel")
    gm.wait_for_jobs()
    assert seen == []
    assert not window.findChildren(QDialog)


def test_a_jobs_bad_input_is_shown_as_its_message(window):
    def broken(progress):
        raise BadInput("it cannot be empty", "row 3")

    JobDialog(window, "Importing", broken, print)
    gm.wait_for_jobs()
    assert "row 3: it cannot be empty" in gm.texts(gm.top_dialog())
    assert not log_file().exists()


def test_a_fault_is_logged_and_shown_once_without_a_traceback(window):
    window.setCentralWidget(button("Divide", lambda: 1 / 0))
    remove = install_fault_hook()
    try:
        gm.click(window, "Divide")
    finally:
        remove()
    report(ValueError("again"))
    assert len(window.findChildren(QDialog)) == 1
    assert "ZeroDivision" not in " ".join(gm.texts(None))
    assert "ZeroDivisionError" in log_file().read_text(encoding="utf-8")
    gm.click(None, "Close")
    assert gm.top() is window
