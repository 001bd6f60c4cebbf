"""The preview, on a document whose pages are each one colour."""

from io import BytesIO

import pytest
from reportlab.pdfgen.canvas import Canvas

from broquel.ui.kit.colours import colours
from broquel.ui.printing.pdf_pages import PdfPages
from broquel.ui.printing.preview import Preview
from tests.ui.driving import press, settle, show, wheel

RED, GREEN, BLUE = "#ff0000", "#00ff00", "#0000ff"


def document(*fills):
    content = BytesIO()
    canvas = Canvas(content, pagesize=(300, 600))
    for fill in fills:
        canvas.setFillColor(fill)
        canvas.rect(0, 0, 300, 600, stroke=False, fill=True)
        canvas.showPage()
    canvas.save()
    return content.getvalue()


@pytest.fixture
def preview():
    preview = Preview()
    preview.resize(400, 300)
    show(preview).show_pdf(document(RED, GREEN, BLUE))
    return preview


def seen(preview, across=0.5):
    settle()
    image = preview.viewport().grab().toImage()
    return image.pixelColor(round(image.width() * across), image.height() // 2).name()


def test_pages_fill_the_width_and_scroll_by_keys_and_wheel(preview):
    assert (seen(preview), seen(preview, 0.1)) == (RED, RED)
    press("PgDown", "PgDown", "PgDown")
    assert seen(preview) == GREEN
    for _ in range(12):
        wheel(preview.viewport(), -1)
    assert seen(preview) == BLUE


def test_whole_pages_keep_the_place_and_turn_one_at_a_time(preview):
    press("PgDown", "PgDown", "PgDown")
    preview.show_whole_page(True)
    assert (seen(preview), seen(preview, 0.1)) == (GREEN, colours().border.name())
    press("PgDown")
    assert seen(preview) == BLUE


def test_a_new_document_starts_at_its_top_and_none_leaves_it_empty(preview):
    press("PgDown", "PgDown", "PgDown")
    preview.show_pdf(document(GREEN, RED, RED))
    assert seen(preview) == GREEN
    preview.clear()
    assert (seen(preview), preview.verticalScrollBar().maximum()) == (colours().border.name(), 0)


def test_only_the_pages_in_view_are_drawn(preview, monkeypatch):
    drawn, draw = [], PdfPages.image
    monkeypatch.setattr(PdfPages, "image", lambda *args: drawn.append(args[1]) or draw(*args))
    preview.show_pdf(document(*[RED] * 200))
    press("Down", "Down")
    assert (seen(preview), drawn) == (RED, [0])
