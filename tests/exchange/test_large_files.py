"""A large exchange file is read an entry at a time, to the same result as a small one."""

import json
import random
import re

import pytest
from msgspec.structs import replace

from broquel.core.errors import BadInput
from broquel.exchange import json_stream, reading
from broquel.exchange.native import json_chunks, to_json
from broquel.exchange.reading import read_file
from tests.exchange.files import saved, with_fight
from tests.table import CASES

FOUGHT = with_fight(CASES / "2d6-duel.json")


@pytest.fixture
def streamed(monkeypatch):
    """Every file counts as large and past the limit for whole ones, and comes in odd chunks."""
    monkeypatch.setattr(reading, "STREAMED_FROM", 0)
    monkeypatch.setattr(reading, "MAX_BYTES", 0)
    monkeypatch.setattr(json_stream, "_CHUNK", 37)


def reversed_keys(value):
    if isinstance(value, dict):
        return {key: reversed_keys(value[key]) for key in reversed(value)}
    return list(map(reversed_keys, value)) if isinstance(value, list) else value


REWRITES = {
    "as it is": lambda data: json.dumps(data, indent=1, ensure_ascii=False).encode(),
    "one line": lambda data: json.dumps(data, separators=(",", ":")).encode(),
    "sorted": lambda data: json.dumps(data, indent=4, sort_keys=True).encode(),
    "reversed": lambda data: json.dumps(reversed_keys(data), indent="\t").encode(),
    "Notepad": lambda data: json.dumps(data, indent=2).replace("\n", "\r\n").encode("utf-8-sig"),
    "PowerShell": lambda data: json.dumps(data, indent=2, ensure_ascii=False).encode("utf-16"),
}


@pytest.mark.parametrize("rewrite", REWRITES)
def test_it_comes_back_whole_however_another_tool_has_saved_it(streamed, rewrite, tmp_path):
    campaign = replace(FOUGHT, name='Ponte "]}" \\ Velha 🎲')
    content = REWRITES[rewrite](json.loads(to_json(campaign)))
    assert read_file(saved(tmp_path, content)).campaign == campaign


def test_the_export_is_laid_out_as_the_standard_library_would():
    content = to_json(FOUGHT).decode()
    assert content == json.dumps(json.loads(content), indent=1, ensure_ascii=False) + "\n"


def outcome(path):
    try:
        return read_file(path).campaign.name
    except BadInput as error:
        return re.sub("“(.).*” is out of place", r"\1 is out of place", str(error))


SMALL = """{"broquel": 1, "system": "2d6", "name": "Mesa", "rulings": {},
 "characters": [{"name": "Iria", "hp": 20, "tags": ["a]", "b"]},
  {"name": "Lobo"}],
 "fights": [], "pictures": {}}
"""


def test_a_slip_anywhere_gets_the_error_that_it_gets_in_a_small_file(tmp_path, monkeypatch):
    monkeypatch.setattr(json_stream, "_CHUNK", 7)
    monkeypatch.setattr(json_stream, "_SUSPICIOUSLY_LONG", 20)
    slips = [SMALL[:n] + SMALL[n + 1 :] for n in range(len(SMALL)) if SMALL[n] in "[]{},:"]
    slips += [SMALL[:n] for n in range(0, len(SMALL), 3)]
    chance = random.Random(1)
    for _ in range(200):
        n = chance.choice([n for n in range(len(SMALL)) if SMALL[n] in "]}, \n"])
        slips.append(SMALL[:n] + chance.choice([",", "]", "}", "NaN", "//", "'", "["]) + SMALL[n:])
    slips += [SMALL.replace('"fights"', key) for key in ('"name"', '"fihgts"')]
    slips += [SMALL.replace("20", text) for text in ("[" * 200, "1e999", '"x"', '1, "hp": 2')]
    for slip in slips:
        path = saved(tmp_path, slip)
        monkeypatch.setattr(reading, "STREAMED_FROM", 10**9)
        expected = outcome(path)
        monkeypatch.setattr(reading, "STREAMED_FROM", 0)
        assert outcome(path) == expected, slip


def test_a_damaged_fight_and_a_stray_byte_are_placed(streamed, tmp_path):
    data = json.loads(to_json(FOUGHT))
    data["fights"].append({**data["fights"][0], "id": "second", "cursor": 999})
    assert "fights, no. 2: its log is damaged" in outcome(saved(tmp_path, json.dumps(data)))
    content = SMALL.encode().replace(b"Lobo", b"L\xf3bo")
    assert "line 3: its encoding is mixed" in outcome(saved(tmp_path, content))


def test_fights_that_are_not_needed_are_passed_over(streamed, tmp_path):
    campaign = read_file(saved(tmp_path, to_json(FOUGHT)), needs_fights=False).campaign
    assert campaign == replace(FOUGHT, fights=())


def test_an_entry_past_the_limit_is_neither_read_nor_written(streamed, tmp_path, monkeypatch):
    path = saved(tmp_path, to_json(FOUGHT))
    monkeypatch.setattr(json_stream, "MAX_ENTRY", 20_000)
    assert "column 3: it is longer than 20000 characters" in outcome(path)
    with pytest.raises(BadInput, match=r"fights, no\. 1: it is longer than 20000"):
        list(json_chunks(FOUGHT))


def test_a_full_temporary_folder_is_named(tmp_path, monkeypatch):
    def refuse(*arguments, **options):
        raise OSError(28, "No space left on device")

    path = saved(tmp_path, to_json(FOUGHT))
    monkeypatch.setattr("broquel.core.spool._IN_MEMORY", 1)
    monkeypatch.setattr("tempfile.TemporaryFile", refuse)
    assert "temporary folder cannot be written: the disk is full" in outcome(path)
