"""The catalogues are whole and current, and the same things read the same in each language."""

import ast
import json
import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import msgspec
import pytest

from broquel.app.samples import sample_campaigns
from broquel.cli import main
from broquel.core.fight.attack_odds import all_attack_odds
from broquel.core.fight.events import Step
from broquel.core.fight.history import History
from broquel.core.fight.narration import Narrator
from broquel.core.languages import in_language, system_language
from broquel.core.opening import new_fight
from broquel.core.rolling import RandomDice
from broquel.systems import KEYS, game_of
from tests.table import CASES, Table, case_character

ROOT = Path(__file__).parents[1]
tool = SimpleNamespace(**runpy.run_path(str(ROOT / "packaging" / "translations.py")))
each_language = pytest.mark.parametrize("code", tool.TRANSLATED)


@pytest.fixture(scope="module")
def used():
    return tool.used_messages()


@each_language
def test_every_message_is_translated(code, used):
    catalogue = tool.updated(tool.read_catalogue(code), used)
    assert [m.id for m in catalogue if m.id and not all(tool.forms(m.string))] == []


@each_language
def test_a_translation_has_the_placeholders_of_its_english(code):
    def placeholders(text):
        return [
            set(re.findall(r"\{[^{}]*\}|[{}]|%\(\w+\)\w|%s", form)) for form in tool.forms(text)
        ]

    messages = (message for message in tool.read_catalogue(code) if message.id)
    assert [m.id for m in messages if placeholders(m.id) != placeholders(m.string)] == []


@each_language
def test_the_compiled_catalogue_is_current(code):
    assert (tool.LOCALE / f"{code}.mo").read_bytes() == tool.as_mo(tool.read_catalogue(code), code)


def test_the_extractor_sees_every_message_of_the_source(used):
    """It passes over a template that is no literal, and a call inside an f-string."""
    known = {(context, tool.forms(english)[0]) for context, english in used}
    unseen = []
    for path in (ROOT / "desktop").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            name = getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""
            if name in ("msg", "tr", "counted", "msg_in"):
                literals = [getattr(argument, "value", None) for argument in node.args]
                if (tuple(literals) if name == "msg_in" else (None, literals[0])) not in known:
                    unseen.append(f"{path.name}:{node.lineno}")
    assert unseen == []


@each_language
def test_the_samples_are_translated_and_keep_their_odds(code):
    def odds(campaign):
        game = game_of(campaign)
        fights = (new_fight(campaign, game, e, RandomDice(0)).fight for e in campaign.encounters)
        return [(p.allowed, p.hit) for fight in fights for p in all_attack_odds(game, fight)]

    with in_language(code):
        translated = sample_campaigns(KEYS)
    for english, other in zip(sample_campaigns(KEYS), translated, strict=True):
        assert other.name != english.name
        assert odds(other) == odds(english)


def test_an_old_log_reads_in_a_new_language():
    table = Table("2d6", *(case_character("2d6-duel", name) for name in ("Iria", "Salteador")))
    table.attack("Iria", "Salteador", "Espada curta", attack=8, damage=4)
    stored = History(msgspec.json.decode(msgspec.json.encode(table.history.steps), type=list[Step]))
    for code, defence in (("pt", "Defesa 12 ="), ("gl", "Defensa 12 ="), ("en", "Defence 12 =")):
        with in_language(code):
            lines = Narrator(stored.fight).lines(stored.steps[-1])
            assert any(text.startswith(defence) for line in lines for text in line.arithmetic)


@pytest.mark.parametrize(
    ("locale", "code"), [("pt_BR.UTF-8", "pt"), ("gl_ES", "gl"), ("de_DE", "en"), ("C", "en")]
)
def test_the_default_follows_the_system(locale, code, monkeypatch):
    for name in ("LANGUAGE", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LC_ALL", locale)
    assert system_language() == code


def test_a_commands_errors_and_help_are_translated_and_its_json_is_not(monkeypatch, capsys):
    call = ["play", str(CASES / "2d6-duel.json"), "--json"]
    main(call)
    english = json.loads(capsys.readouterr().out)
    monkeypatch.setenv("LANGUAGE", "pt_BR")
    main(call)
    assert json.loads(capsys.readouterr().out) == english
    assert (main(["stats", "absent.json"]), main(["--help"])) == (1, 0)
    printed = capsys.readouterr()
    assert ("não" in printed.err, printed.out.startswith("uso: ")) == (True, True)
