import pytest
from PySide6.QtGui import QImage

from broquel.core.errors import BadInput
from broquel.ui.editors import pictures
from tests.ui.driving import answer_file_dialog, choose_menu, click, find, top_dialog
from tests.ui.editors.sheets import named, opened, put, says


def picture(path, width, height, format=QImage.Format.Format_RGB32):
    image = QImage(width, height, format)
    image.fill(0)
    assert image.save(str(path))
    return path


def test_a_portrait_is_scaled_down_kept_and_removed(store, tmp_path):
    editor = opened(store, "Iria")
    click(editor, "Portrait")
    answer_file_dialog(picture(tmp_path / "Sessão 1.png", 1000, 2000))
    kept = QImage.fromData(store.workspace.picture(named(store, "Iria")["portrait"]))
    assert (kept.width(), kept.height()) == (256, 512)
    click(editor, "Portrait")
    choose_menu(None, "Remove the portrait")
    assert "portrait" not in named(store, "Iria")
    store.workspace.undo()
    assert find(editor, "Portrait").picture.height() == 512


def test_a_file_that_is_no_picture_is_refused_by_name(store, tmp_path):
    (tmp_path / "notes.png").write_text("not a picture")
    click(opened(store, "Iria"), "Portrait")
    answer_file_dialog(tmp_path / "notes.png")
    assert says(top_dialog(), "notes.png: it is not a PNG")
    assert "portrait" not in named(store, "Iria")


def test_a_picture_past_a_limit_is_refused_with_the_limit(tmp_path):
    vast = picture(tmp_path / "vast.png", 8000, 8000, QImage.Format.Format_Mono)
    with pytest.raises(BadInput, match=r"8000 × 8000 pixels.* at most 60 million"):
        pictures.read_picture(vast, 512)
    with (tmp_path / "heavy.png").open("wb") as file:
        file.truncate(41_000_000)
    with pytest.raises(BadInput, match="at most 40 MB"):
        pictures.read_picture(tmp_path / "heavy.png", 512)


def test_a_picture_cut_short_is_refused(tmp_path):
    path = picture(tmp_path / "cut.png", 300, 300)
    path.write_bytes(path.read_bytes()[:120])
    with pytest.raises(BadInput, match="damaged"):
        pictures.read_picture(path, 512)


def test_a_sheet_opens_even_if_its_kept_portrait_is_damaged(store):
    put(store, name="Blur", portrait=store.workspace.keep_picture(b"junk"))
    assert find(opened(store, "Blur"), "Portrait").picture is None
