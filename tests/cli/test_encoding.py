"""Redirected output is UTF-8, whatever the system's own encoding. On Windows that is cp1252."""

import io
import json
import os
import subprocess
import sys

import pytest

from broquel.cli import main

NAME = "Ryōma 火"


@pytest.fixture
def sheet(tmp_path):
    path = tmp_path / "npcs.csv"
    path.write_text(f"Name,HP\n{NAME},9\n", "utf-8")
    return str(path)


def broquel(*arguments):
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    return subprocess.run(
        [sys.executable, "-m", "broquel", *arguments], env=env, capture_output=True
    )


def test_json_and_tables_in_a_file_are_utf8(sheet):
    printed = broquel("stats", sheet, "--system", "2d6", "--json").stdout.decode("utf-8")
    assert (json.loads(printed)["characters"][0]["name"], NAME in printed) == (NAME, True)
    assert NAME in broquel("stats", sheet, "--system", "2d6").stdout.decode("utf-8")


def test_errors_in_a_file_are_utf8(tmp_path):
    assert "Dōjō.json" in broquel("stats", tmp_path / "Dōjō.json").stderr.decode("utf-8")


class Terminal(io.BytesIO):
    def isatty(self):
        return True


def test_a_terminal_keeps_its_encoding_and_its_json_stays_valid(sheet, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(Terminal(), "latin-1"))
    assert main(["stats", sheet, "--system", "2d6", "--json"]) == 0
    assert json.loads(sys.stdout.buffer.getvalue().decode("ascii"))["characters"][0]["name"] == NAME


def test_a_program_that_calls_main_gets_its_stream_back_as_it_was(sheet, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["stats", sheet, "--system", "2d6"]) == 0
    assert NAME.encode() in sys.stdout.buffer.getvalue()
    assert (sys.stdout.encoding, sys.stdout.errors) == ("cp1252", "strict")
