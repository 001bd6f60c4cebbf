"""A game file comes from a stranger: each mistake gets a message that names its place."""

import copy
from random import Random

import pytest

from broquel.app.printing import blank_sheet, reference
from broquel.core.errors import BadInput, BroquelError
from broquel.core.fight import engine
from broquel.core.fight.actions import Start
from broquel.core.fight.attack_odds import all_attack_odds
from broquel.exchange.game_files import built_in_record, read_game_file, read_game_text
from broquel.systems import KEYS
from tests.games.playing import FILES, refusal, written
from tests.table import Table

HEAD = 'broquel_game = 1\nkey = "mine"\nname = "Mine"\n[[attributes]]\nkey = "STR"\n'


def numbers(**formulas):
    return "".join(
        f"[[numbers]]\nkey = '{key}'\nformula = '{text}'\n" for key, text in formulas.items()
    )


DOUBLING = numbers(n0="STR", **{f"n{i}": f"n{i - 1} + n{i - 1}" for i in range(1, 60)})
CHAIN = numbers(**{f"n{i}": f"n{i + 1}" for i in range(90)}, n90="1")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (numbers(a="b + 1", b="c", c="a"), "no. 1 “a”, formula: these formulas need each other: "),
        (numbers(a="a"), "“a”, formula: these formulas need each other: a → a"),
        (
            numbers(a="b", b="STX"),
            "no. 2 “b”, formula: “STX” is not a known name; did you mean “STR”",
        ),
        (numbers(defence="STR / (2 - 2)"), "“defence”, formula: it divides by zero"),
        (
            numbers(damage="999999d999999"),
            "“damage”, formula: 999999d999999 has more than 200 dice",
        ),
        (numbers(a="(" * 10_000 + "1" + ")" * 10_000), "“a”, formula: it is longer than 1000"),
        (numbers(a="(" * 400 + "1" + ")" * 400), "“a”, formula: its brackets go more than"),
        (numbers(a='__import__("os")'), "“__import__” is not a known name"),
        (numbers(defence="1d6"), "“defence”, formula: dice cannot be rolled here"),
        (numbers(defence="target.STR"), "“target.STR” has no value here"),
        (numbers(defence="a", a="margin"), "“defence”, formula: “a” has no value here"),
        (numbers(hp="max_hp + 1"), "“hp”, formula: it cannot depend on how a fight stands"),
        (numbers(a="1d6", b="half(a)"), "“b”, formula: “a” is dice"),
        (numbers(STR="1"), "the name “STR” is taken"),
        (numbers(d6="1"), "key: expected one word that is not dice"),
        (DOUBLING, "written out, it has more than 500 parts"),
        (CHAIN, "it has more than 50 levels"),
        ('[attack]\nhits = "hits"', "attack, hits: these formulas need each other"),
        (
            numbers(a="1d6 + hits").replace("formula", "rolled_by = 'target'\nformula")
            + "[attack]\nhits = 'a'",
            "need each other",
        ),
        ('[attack]\nroll = "1d1000"\nagainst = "1d1000"', "attack: its dice can fall in more than"),
        ('[attack]\nrol = "1d6"', "attack: “rol” is not a known field; did you mean “roll”"),
        ('[[fields]]\nkey = "notes"', "fields, no. 1 “notes”: the name “notes” is taken"),
        ('[[fields]]\nkey = "a"\ndefault = "x"', "“a”, default: expected a whole number"),
        (
            '[[conditions]]\nname = "Wet"\nmodifiers = [{ to = "nope" }]',
            "“Wet”, modifiers, no. 1, to",
        ),
        ('[[results]]\nkey = "a"\ntable = "1d6"', "“a”: “rows” is missing"),
        ('[[wounds]]\nkey = "cut"', "wounds: the worst wound that has boxes"),
        ('[harm]\noverflow = "CON"', "harm, overflow: “CON” is not a known name"),
        ('[paper]\nheadline = ["luck"]', "paper, headline: “luck” is not a known name"),
        ("[attack\n", "it is not a game file: .*line 6"),
        ("a = " + "[" * 10_000 + "]" * 10_000, "it is nested too deeply"),
        ("a" + ".a" * 50_000 + " = 1", "line 6: it is nested too deeply"),
        ("default = " + "9" * 10_000, "a number has at most 18 digits"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_with_its_place(text, message):
    with pytest.raises(BadInput, match=message):
        read_game_text(HEAD + text)


def test_a_newer_a_huge_a_missing_and_a_foreign_file_are_refused(tmp_path, capsys):
    campaign = written(tmp_path, {"system": "pool"})
    for content, message in (
        (HEAD.replace("= 1", "= 2"), "newer Broquel"),
        (HEAD + "#" * 300_000, "larger than 200 kB"),
        ("title = 'x'", "“broquel_game” is missing"),
    ):
        (tmp_path / "game.toml").write_text(content, encoding="utf-8")
        said = refusal(capsys, "stats", campaign, "--game", tmp_path / "game.toml")
        assert (message in said, "game.toml" in said) == (True, True)
    assert "cannot be read" in refusal(capsys, "stats", campaign, "--game", tmp_path / "none.toml")


def test_a_bad_game_makes_no_library(tmp_path, capsys):
    path = written(
        tmp_path, {"system": "2d6", "formulas": {"defence": "initiative", "initiative": "defence"}}
    )
    assert "need each other" in refusal(capsys, "import", path, "--library", tmp_path / "a.broquel")
    assert not (tmp_path / "a.broquel").exists()


def armed(name, **more):
    return {"name": name, "hp": 900, "weapons": [{"name": "W", "damage": "1d6"}], **more}


def test_a_division_by_a_sheets_zero_gives_zero_and_says_so():
    table = Table("2d6", armed("A"), armed("B"), formulas={"defence": "7 + 6 / AGI"})
    assert "a division by zero gives 0" in table.attack("A", "B", "W", attack=7).log()
    assert table.defence("B") == 7


def test_results_that_feed_each_other_are_stopped_and_the_log_says_where():
    again = {"key": "again", "name": "Again", "counts_as": "hit", "then": [{"with": "W"}] * 8}
    table = Table("2d6", armed("A"), armed("B"), house_rules={"results": [again]})
    log = table.attack("A", "B", "W").log()
    assert 1 < log.count("A attacks B") < 200
    assert "Too many triggers follow “Again”" in log


def test_dice_that_a_sheet_makes_too_many_for_odds_can_still_be_rolled():
    formulas = {"roll": "1d(AGI)", "against": "1d(target.AGI)", "hits": "roll > against"}
    people = (armed(name, attributes={"AGI": 999}) for name in "AB")
    table = Table("2d6", *people, formulas=formulas)
    assert table.attack("A", "B", "W", attack=999, defence=1, damage=3).hp("B") == 897
    with pytest.raises(BadInput, match="W: its dice can fall in more than"):
        assert table.attack_odds("A", "B", "W").hit


ODD_VALUES = (
    *("", "x", "0", "1d6", "damage", "hits", "margin", "defence", "attack", "hp", "target.hp"),
    *(
        "weapon.damage",
        "dice",
        "flag",
        "per_type",
        "type",
        "attribute",
        "target",
        "zones",
        "wounds",
    ),
    *("range", "skill", "initiative", "taken", "shields", "{who}", 0, -1, 7, 10**7, True, [], {}),
    *(["x"], ["shields"], [{}], 1.5),
)


def mutated(record, random):
    """One value is replaced, removed, or taken from elsewhere in the file."""
    record, slots = copy.deepcopy(record), []
    pending = [record]
    for holder in pending:
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            if key not in ("reference", "comment") or random.random() < 0.1:
                slots.append((holder, key))
                if isinstance(holder[key], dict | list):
                    pending.append(holder[key])
    (holder, key), (other, other_key) = random.choices(slots, k=2)
    choice = random.random()
    if choice < 0.25:
        del holder[key]
    elif choice < 0.45 and isinstance(holder, dict) and isinstance(other, dict):
        holder[other_key] = copy.deepcopy(other[other_key])
    else:
        holder[key] = copy.deepcopy(other[other_key] if choice < 0.6 else random.choice(ODD_VALUES))
    return record


def play_briefly(record):
    people = [{"name": n, "side": "player", "weapons": [{"name": "W"}]} for n in "AB"]
    table = Table("any", *people, game=record)
    table.act(Start(), force=True)
    for odds in all_attack_odds(table.game, table.fight):
        step = engine.resolve(table.game, table.fight, [odds.action], table.dice, force=True)
        assert step.events
    for document in (reference, blank_sheet):
        assert document(table.campaign)


def fuzz(seed, rounds):
    """How many of the changed files could be played. Any error but ours is a failure."""
    random, played = Random(seed), 0
    records = [*map(built_in_record, KEYS), *map(read_game_file, sorted(FILES.iterdir()))]
    for _ in range(rounds):
        try:
            play_briefly(mutated(random.choice(records), random))
            played += 1
        except BroquelError:
            pass
    return played


def test_a_changed_file_is_refused_or_plays():
    assert 5 < fuzz(seed=1, rounds=80) < 80


def test_triggers_that_feed_each_other_each_fire_once_and_the_log_names_them():
    harms = [{"on": "damaged", "damage": "1"}]
    traits = [{"name": name, "triggers": harms} for name in ("Thorns", "Rust")]
    table = Table("2d6", armed("A"), armed("B"), house_rules={"traits": traits})
    log = table.do("damage", target="B", amount=1).log()
    assert table.hp("B") == 900 - 1 - 2 - 2  # Each of the two, and the other inside it.
    assert log.count("Thorns of B is set off by its own effects") == 1
