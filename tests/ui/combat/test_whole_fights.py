"""A whole fight of each game, from initiative to summary, with the players' dice typed.

In a line of keys, `[text]` is a typed name, `{Chord}` a chord and `<Name>` a click. Every key,
chord and click is an input, dice included; the letters of names are counted apart. `pytest -s`
prints the counts.
"""

import re

from broquel.ui.combat.prompts.roll_prompt import RollPrompt
from tests.core.fight.test_triggers import SHIELD
from tests.forecast.people import brawler, hero
from tests.ui.combat.fights import (
    ANTIA,
    BREIXO,
    BRUXA,
    GOBLIN,
    IRIA,
    LOBO,
    SALTEADOR,
    OpenFight,
)
from tests.ui.combat.test_casting import BLAST
from tests.ui.combat.test_reactions import LEGEND, TAIL
from tests.ui.combat.test_table_talk import TWICE
from tests.ui.driving import click, press, type_text


class CountedFight(OpenFight):
    inputs = letters = for_dice = 0

    def play(self, keys, *rolled):
        """`rolled` is what Broquel's own dice show meanwhile."""
        self.rolls(*rolled)
        for name, chord, control, key in re.findall(r"\[(.*?)]|{(.*?)}|<(.*?)>|(.)", keys, re.S):
            was_rolling, is_idle, steps = (
                self._is_rolling,
                not self.dialog.combat.prompt,
                self.steps,
            )
            if control:
                click(self.dialog, control)
            elif chord:
                press(chord)
            else:
                type_text(name or key)
            self.letters += len(name)
            self.inputs += not name
            begins_roll = key.isdigit() and is_idle and (self._is_rolling or self.steps > steps)
            self.for_dice += was_rolling or begins_roll
        assert not self.dialog.combat.prompt, keys
        assert not self.dice.queue, keys

    @property
    def _is_rolling(self):
        return not self.fight.round or isinstance(self.dialog.combat.prompt, RollPrompt)

    def count(self):
        """Its rounds, turns and inputs."""
        assert self.fight.ended
        events = [event for step in self.live.history.done for event in step.events]
        turns = sum(event.kind == "turn" for event in events)
        print(
            f"\n{self.live.game.key}: {self.fight.round} rounds, {turns} turns, {self.steps} steps,"
            f" {self.inputs} inputs ({self.for_dice} for dice), {self.letters} letters of names"
        )
        return self.fight.round, turns, self.inputs


def test_a_d20_fight(tmp_path):
    ward = {"name": "Ward", "level": 1, "affects": "self", "concentration": True, "lasts": 10}
    cure = {"name": "Cure", "level": 1, "heal": "(slot_level)d8 + 3"}
    party = (
        hero("Fighter", hp=30, ac=17, to_hit=6, damage="1d8 + 3", **TWICE),
        hero("Rogue", hp=22, to_hit=6, damage="1d6 + 3"),
        hero("Cleric", hp=24, effects=[ward, cure], slots={"1": 3, "2": 2}),
        hero("Wizard", hp=12, traits=[SHIELD], effects=[BLAST], slots={"3": 2}),
    )
    maul = {"name": "Maul", "to_hit": 5, "damage": "2d12"}
    chief = brawler("Chief", hp=60, weapons=[maul, TAIL], traits=[LEGEND])
    table = CountedFight(tmp_path, "d20", *party, *[GOBLIN] * 4, chief, start=False, by_hand=True)
    table.play("18\n15\n12\n6\n", 10, 3)
    table.play("m\n15\n6\n\n4\nn")  # The first swing kills, and the second misses another.
    table.play("a[chief]\n14\n=18\n")  # A sneak attack that the sheet lacks.
    table.play("q\nn", 15)
    table.play("s1n")
    table.play("g[wiz]\n\n{Shift+N}", 10, 10, 18, 3)  # Shield turns two of three.
    table.play("s[gob 2],[gob 3],[chief]\n16\nn", 1, 1, 20)
    table.play("a[cleric]\n14\nn", 15, 8)  # The cleric keeps its concentration.
    assert table.hp("Fighter", "Cleric", "Wizard", "Chief") == [25, 16, 9, 34]
    table.play("{Shift+A}15[dex] 2d6\n16\n17\n18\n3\n11\n", 6)  # The ceiling falls.
    table.play("m[chief]\n12\n5\n20\n9\nn")
    table.play("2\n{Ctrl+Z}12\n3\nn")  # A mistyped roll is taken back.
    table.play("c[prone]\n[chief]\n\nn")
    table.play("a[wiz]\nn12\nn", 19, 5)  # The wizard falls, and makes a death save.
    table.play("<Stand up>a[rogue]\nn", 2)
    assert table.hp("Cleric", "Wizard", "Chief") == [13, 0, 8]
    table.play("15\n6\n\n15\n5\n")
    table.play("nns[cure]\n2[wiz]\n9\n<End the fight>")
    assert table.hp("Wizard", "Chief", "Goblin 4") == [12, 0, 0]
    assert table.count() == (3, 17, 135)


def test_a_2d6_fight(tmp_path):
    friend = {**IRIA, "name": "Martim"}
    cast = IRIA, friend, SALTEADOR, SALTEADOR
    table = CountedFight(tmp_path, "2d6", *cast, spare=[BRUXA], start=False, by_hand=True)
    table.play("12\n11\n", 2)
    table.play("8\n4\nn")  # 8 + 4 meets Defence 12, and 4 + FR 3 − IP 2 is 5.
    table.play("v27\nn")
    table.play("g[iria]\n{Shift+N}", 2, 2)
    table.play("l\nw25\nn")
    table.play("j[bruxa]\n", 2)
    table.play("a[salteador 2]\n11\n=14\nn")
    assert table.hp("Salteador 1", "Salteador 2") == [11, 4]
    table.play("d6[martim]\nn{Shift+N}")
    table.play("{Shift+A}9[agi]\n8\n3\n")
    table.play("u\nw1a[salteador 1]\n11\n=13\nh4[martim]\nn")
    table.play("11\n3\n")
    table.play("i[bruxa]\n{Shift+Del}<End the fight>")  # The witch flees.
    assert table.hp("Martim", "Salteador 1", "Salteador 2") == [18, 0, 0]
    assert table.count() == (3, 11, 76)


def test_an_eido_fight(tmp_path):
    cast = (ANTIA, {"at": "Praia"}), (BREIXO, {"at": "Faro"})
    board = {"links": [["Praia", "Faro"]]}
    table = CountedFight(
        tmp_path, "eido", *cast, board=board, spare=[LOBO], start=False, by_hand=True
    )
    table.play("\n")
    table.play("16n")  # A shot at the next Eido misses.
    table.play("j[lobo]\nn")
    table.play("a[breixo]\n6", 1)  # The wolf misses and vanishes, which passes the turn.
    table.play("{Shift+A}6[ve]\n5\n1\n")
    table.play("614\nn")  # 4 + the bow's 2 − nR 2 is a light wound.
    assert table["Breixo"].health["light"] == 1
    table.play("h[breixo]\n2{Shift+Z}[praia]\n")
    table.play("w161=30\n{Ctrl+E}")
    assert table["Antía"].out
    assert (table["Breixo"].at, table["Breixo"].health["light"]) == ("Praia", 0)
    assert table.count() == (2, 5, 36)
