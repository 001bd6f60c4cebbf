"""An evening of each game, from an empty library: preparation, two fights, a rest and paper.

In a line of keys, `[text]` is typed letters, `{Chord}` a chord and `<Name>` a click. Every key,
chord and click is an input, dice included; letters are counted apart. Players roll their own dice.
`pytest -s` prints the counts.
"""

import re
from collections import Counter

import pytest

from broquel.app.library.workspace import Workspace
from broquel.ui.combat.dialog import CombatDialog
from broquel.ui.kit.inputs import NumberBox
from broquel.ui.main.window import MainWindow
from tests.pdf.reading import ParsedPdf
from tests.ui import driving as gm
from tests.ui.combat.fights import LoadedDice

_INPUT = re.compile(r"\[(.*?)]|{(.*?)}|<(.*?)>|(.)", re.S)


class Evening:
    def __init__(self, folder):
        self.folder, self.dice = folder, LoadedDice()
        self.inputs, self.letters, self.turns = Counter(), 0, 0
        self.window = gm.show(MainWindow(Workspace(folder / "table.broquel", create=True)))
        self.window.resize(1366, 768)

    def _do(self, part, keys):
        for letters, chord, control, key in _INPUT.findall(keys):
            if control:
                boxes = gm.find_all(None, control, NumberBox)
                gm.click(boxes[0] if boxes else None, None if boxes else control)
            elif chord:
                gm.press(chord)
            else:
                gm.type_text(letters or key)
            self.letters += len(letters)
            self.inputs[part] += not letters

    def prepare(self, keys):
        self._do("preparation", keys)

    def rest(self, keys):
        self._do("rest", keys)

    def choose_file(self, part, path):
        """A double click, or Enter on the name that is offered."""
        gm.answer_file_dialog(path)
        gm.wait_for_jobs()
        self.inputs[part] += 1

    def start(self, keys, *rolled):
        self._do("fights", "{Ctrl+Return}")
        self.dialog = gm.top_dialog(CombatDialog)
        self.dialog.combat.dice = self.dice
        self.play(keys, *rolled)

    def play(self, keys, *rolled):
        """`rolled` is what Broquel's own dice show meanwhile."""
        self.dice.queue += rolled
        self._do("fights", keys)
        assert not self.dialog.combat.prompt, (keys, gm.texts(self.dialog.combat.prompt))
        assert not self.dice.queue, keys

    def finish(self, keys):
        history = self.dialog.live.history
        self._do("fights", keys)
        assert history.fight.ended
        self.turns += sum(event.kind == "turn" for step in history.done for event in step.events)
        self._do("fights", "<Close>")

    def health(self, key, *names):
        by_name = {c.name: c for c in self.dialog.live.fight.combatants.values()}
        return [by_name[name].health[key] for name in names]

    def printed(self, keys):
        path = self.folder / f"{self.inputs['paper']}.pdf"
        self._do("paper", f"{keys}{{Ctrl+P}}\n")
        self.choose_file("paper", path)
        gm.wait_until(path.exists)
        return ParsedPdf(path.read_bytes()).text

    def counts(self):
        print(f"\n{dict(self.inputs)}, {self.turns} turns, {self.letters} letters")
        return [self.inputs[part] for part in ("preparation", "fights", "rest", "paper")]


@pytest.fixture
def evening(tmp_path):
    evening = Evening(tmp_path)
    yield evening
    evening.window.close()
    evening.window.workspace.close()


def test_fifth_edition(evening, shared_data):
    evening.prepare("<New campaign…>[Tonight]\t[d20]\t[fif]\n")
    evening.prepare("{Ctrl+Shift+H}[Brais]\t\t5\n")
    evening.prepare("{Ctrl+Shift+H}[Mirela]\t[wiz]\n{Ctrl+Shift+H}[Osk]\t[cle]\n")
    evening.prepare("{Ctrl+3}{Ctrl+N}[The gate]<Add the party><Add a character>3[ goblin]\n")
    evening.prepare("<Choose the files…>")
    evening.choose_file("preparation", shared_data / "5e-database" / "5e-SRD-Monsters.json")
    evening.prepare("<Add>")
    evening.start("18\n15\n3\n", 10)
    evening.play("m\n15\n3\n\n4\nn")  # 3 + 4 kills a goblin, and the second swing misses another.
    evening.play("s[fire b]\n\n2\nn")
    evening.play("g[mirela]\n\n{Shift+N}", 10, 18, 4)  # Shield turns a 14, and not a 22.
    evening.play("s[sacred]\n[goblin 2]\n9\nn", 1)
    evening.play("{Shift+A}15[dex] 2d6[ fire]\n18\n3\n3\n", 8)  # A trap, which Brais halves.
    evening.play("m\n15\n5\n")
    assert evening.health("hp", "Brais", "Mirela", "Osk", "Goblin 3") == [40, 18, 30, 0]
    evening.finish("<End the fight>")

    evening.rest("{Ctrl+4}<Short rest…>1\t4\t2\t8\t1\t6\n")  # Each die adds 2 for CON.
    evening.prepare("{Ctrl+3}{Ctrl+N}[The riddle]<Add the party><Add a character>[gynos]\n<Add>")
    evening.start("18\n15\n3\n", 10)
    assert evening.health("hp", "Brais", "Mirela", "Osk") == [44, 30, 38]
    evening.play("m\n15\n5\n15\n5\n")  # The sphinx resists steel, and takes 4 of each 9.
    evening.play("q1[mirela]\nn", 15, 16)  # A legendary claw.
    evening.play("s[fireb]\n[gyno]\n28\nn", 1)
    evening.play("m[mirela]\n[osk]\nn", 15, 10, 2)  # Mirela falls, and the second claw misses Osk.
    evening.play("s[guiding]\n\n15\n=20\nn")
    evening.play("n12\nnn")  # Her death save, while the sphinx asks its riddle.
    evening.play("s[healing]\n[mirela]\n3\n")
    assert evening.health("hp", "Mirela", "Gynosphinx") == [7, 80]
    evening.finish("{Ctrl+E}")

    assert "Gynosphinx takes 28 damage" in evening.printed("{Ctrl+4}")
    evening.rest("<Rest the party>")
    assert "Fireball" in evening.printed("{Ctrl+1}<Search>[mirela]\n")
    assert evening.counts() == [30, 120, 15, 10]


def test_2d6(evening):
    evening.prepare("<New campaign…>[Tonight]\n")
    for name in ("Leonor", "Duarte"):
        evening.prepare(f"{{Ctrl+N}}[{name}]<A player><Hit points>{{Ctrl+A}}18")
        evening.prepare("<FR>{Ctrl+A}3\t5\t4\t3\t5<Add to Skills>[Sword] 5\n[Shield] 4\n")
        evening.prepare("<Add: Weapon>[long s]\n<Add: Shield>[buck]\n")
    evening.prepare("{Ctrl+3}{Ctrl+N}[The ford]<Add the party><Add a character>2[ thug]\n")
    evening.start("10\n11\n", 2)
    evening.play("4\n6\nn")  # 4 + 5 meets Defence 9, and 6 + FR 3 − IP 1 is 8.
    evening.play("3\nn")
    evening.play("g[leonor]\n{Shift+N}", 9, 4, 8)  # 9 + 2 meets 11, and 4 + FR 3 − IP 1 is 6.
    evening.play("{Shift+A}9[agi] 1d6\n5\n4\n", 4)  # The bank gives way, and Leonor halves it.
    evening.play("8\n2\nn")
    evening.play("8\n=14\n")
    assert evening.health("hp", "Duarte", "Leonor", "Roadside thug 2") == [14, 10, 0]
    evening.finish("<End the fight>")

    evening.rest("{Ctrl+4}<Rest the party>")
    evening.prepare("{Ctrl+3}{Ctrl+N}[The hut]<Add the party><Add a character>[witch]\n")
    evening.start("2\n3\n", 12)
    evening.play("s[ember]\n[duarte]\nn", 10, 5)  # It lands again as his turn starts.
    evening.play("9\n5\nn")
    evening.play("9\n1\n")
    assert evening.health("hp", "Duarte", "Leonor", "Hedge witch") == [8, 18, 0]
    evening.finish("<End the fight>")

    assert "Hedge witch takes 8 damage" in evening.printed("{Ctrl+4}")
    assert "Long sword" in evening.printed("{Ctrl+1}<Search>[leonor]\n")
    assert evening.counts() == [69, 62, 2, 10]


def test_eido(evening):
    evening.prepare("<New campaign…>[Tonight]\t[eido]\n")
    for name, weapon in (("Uxía", "spear"), ("Brais", "hand")):
        evening.prepare(f"{{Ctrl+N}}[{name}]<A player><VL>{{Ctrl+A}}5\t4\t2\t1")
        evening.prepare(f"<Add: Weapon>[{weapon}]\n")
    evening.prepare("{Ctrl+3}{Ctrl+N}[The beach]<Add the party>")
    evening.prepare("<More for Uxía>")
    gm.choose_menu(None, "Team", "Enemies")
    evening.inputs["preparation"] += 2
    evening.start("\n")
    evening.play("16n")  # 1 + 6 is no match for 6 + 6.
    evening.play("611\n")  # 6 + 7 beats 1 + 5, and 1 + nA 2 + the spear's 2 − nR 1 is light.
    evening.play("j[hound]\nn")
    evening.play("a[brais]\n6", 1)  # The hound misses and vanishes, which passes the turn.
    evening.play("{Shift+A}6[ve]\n5\n")
    assert evening.health("light", "Brais", "Uxía") == [1, 0]
    evening.finish("{Ctrl+E}")

    evening.rest("{Ctrl+4}<Rest the party>")
    evening.prepare("{Ctrl+3}")
    evening.start("\n")
    assert evening.health("light", "Brais") == [0]
    evening.play("613\nn")  # 3 + 4 − 1 is a grave wound.
    evening.play("16")
    assert evening.health("grave", "Brais", "Uxía") == [0, 1]
    evening.finish("{Ctrl+E}")

    assert "Uxía takes a grave wound" in evening.printed("{Ctrl+4}")
    assert "Spear" in evening.printed("{Ctrl+1}<Search>[uxia]\n")
    assert evening.counts() == [36, 33, 2, 10]
