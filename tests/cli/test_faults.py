from broquel.app.fault_log import log_file
from broquel.cli import main, numbers
from tests.table import CASES


def test_a_fault_of_ours_is_logged_and_shows_no_traceback(monkeypatch, capsys):
    monkeypatch.setattr(numbers, "open_source", lambda options: 1 / 0)
    assert main(["stats", str(CASES / "turns.json")]) == 1
    said = capsys.readouterr().err
    assert (str(log_file()) in said, "Traceback" in said) == (True, False)
    assert "ZeroDivisionError" in log_file().read_text()
