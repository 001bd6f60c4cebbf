"""Text that is replaced in place reads, and is clicked, as if it had been written afresh."""

from random import Random

from PySide6.QtWidgets import QWidget

from broquel.ui.kit.layouts import column
from broquel.ui.kit.linked_text import LinkedText, Paragraph, Span, Table
from tests.ui.driving import click, links, show

WORDS = ("", "a", "two words", "two\nlines", "old\r\nMac\rlines", "para\u2029graph", "<b>")


def test_any_run_of_changes_ends_as_a_fresh_text_would():
    chance, clicked, window = Random(1), [], QWidget()
    kept = LinkedText("Kept")
    column(kept, on=window)
    show(window)

    def blocks(round):
        def spans(count):
            return [Span(chance.choice(WORDS)) for _ in range(count)]

        link = Span("go", "link", lambda: clicked.append(round))
        table = Table([spans(2), spans(2)])
        return [Paragraph(spans(2)), table, Paragraph([*spans(chance.randrange(3)), link]), table]

    for round in range(25):
        shown, fresh = blocks(round), LinkedText("Fresh")
        kept.show_blocks(shown)
        fresh.show_blocks(shown)
        assert kept.toPlainText() == fresh.toPlainText()
        assert list(links(window)) == ["go"]
        click(window, "go")
    assert clicked == list(range(25))
