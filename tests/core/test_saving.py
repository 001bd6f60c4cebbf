import errno
import os
import sqlite3
from contextlib import closing

import pytest

from broquel.core.errors import BadInput
from broquel.core.file_writing import write_file


def test_a_file_is_replaced_and_no_draft_is_left(tmp_path):
    for content in (b"a longer first", b"second"):
        write_file(tmp_path / "out", content)
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("out", b"second")]


def test_a_full_disk_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "")

    write_file(tmp_path / "out", b"first")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BadInput, match="out: it cannot be written: the disk is full"):
        write_file(tmp_path / "out", b"second")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"first"]


def test_a_library_is_never_written_over_whatever_its_name(tmp_path):
    path = tmp_path / "out.pdf"
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE t (x)")
    content = path.read_bytes()
    with pytest.raises(BadInput, match="it is a library"):
        write_file(path, b"x")
    assert path.read_bytes() == content


def test_a_missing_folder_is_named_as_the_cause(tmp_path):
    with pytest.raises(BadInput, match="no such file or folder"):
        write_file(tmp_path / "gone" / "out", b"x")


def test_a_link_is_written_through_and_stays_a_link(tmp_path):
    try:
        (tmp_path / "link").symlink_to(tmp_path / "real")
    except OSError:
        pytest.skip("this account may not make symbolic links")
    if not (tmp_path / "link").is_symlink():
        pytest.skip("Wine says that it made a symbolic link, and makes none")
    write_file(tmp_path / "link", b"x")
    assert ((tmp_path / "link").is_symlink(), (tmp_path / "real").read_bytes()) == (True, b"x")
