"""What a draft of the rules would do: to one attack, and to the campaign's characters."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QGridLayout, QWidget

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.rules.trial import Difference, Trial
from broquel.core import sheet
from broquel.core.errors import BroquelError
from broquel.core.fields import Record
from broquel.core.fight.attack_odds import AttackOdds
from broquel.core.messages import counted, render, tr
from broquel.core.odds import percent
from broquel.core.rolling import RandomDice, Roller
from broquel.forecast.matchups import cell_of
from broquel.storage.search import Listed
from broquel.ui.forecast.odds_table import figure_names, figures
from broquel.ui.kit.buttons import button
from broquel.ui.kit.charts import BarChart
from broquel.ui.kit.inputs import ComboBox
from broquel.ui.kit.layouts import clear, column, row
from broquel.ui.kit.text import ElidedLabel, heading, label, muted, set_tip

MAX_COMPARED = 20
"""How many characters are worked out again at each pause in the typing."""
_MAX_TRIED = 5
"""How many of each side are tried for an attack that the rules allow."""
_MAX_LISTED = 300
_SHORT_VALUES = 16
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def _menu(name: str) -> ComboBox:
    box = ComboBox(name)
    box.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return box


def _players_first(store: CampaignStore) -> list[Listed]:
    return sorted(store.find("characters"), key=lambda entry: entry.category != sheet.PLAYER)


def _wrapped(text: str, role: str = "") -> QWidget:
    wrapped = label(text, role, wrap=True)
    wrapped.setMinimumWidth(1)
    return wrapped


class AttackTrial(QWidget):
    def __init__(self, store: CampaignStore) -> None:
        super().__init__()
        self.dice: Roller = RandomDice()
        self._store, self._setting = store, f"trial {store.id}"
        self._trials: tuple[Trial, Trial] | None = None
        self._odds: AttackOdds | None = None
        self._attacker, self._target = _menu(tr("Attacker")), _menu(tr("Target"))
        self._weapon = _menu(tr("Weapon"))
        self._figures = QGridLayout()
        self._figures.setColumnStretch(0, 1)
        self._figures.setHorizontalSpacing(12)
        self._figures.setVerticalSpacing(2)
        self._remark = label("", "caption", wrap=True)
        self._chart = BarChart(tr("Outcomes"), 48)
        self._roll = button(tr("Roll it"), self._roll_it, icon="dice", role="quiet")
        self._log = column(spacing=2)
        self._choices = QWidget()
        form = QFormLayout(self._choices, verticalSpacing=4)
        form.setContentsMargins(0, 0, 0, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for box in (self._attacker, self._weapon, self._target):
            form.addRow(muted(box.accessibleName()), box)
        title = row((heading(tr("Try an attack")), 1), self._roll)
        column(title, self._choices, self._figures, self._remark, self._chart, self._log, on=self)
        for box in (self._attacker, self._target, self._weapon):
            box.chosen.connect(self._chosen)

    def compare(self, now: Trial, draft: Trial) -> None:
        self._trials = now, draft
        listed = _players_first(self._store)
        match self._store.workspace.setting(self._setting):
            case [str(attacker), str(weapon), str(target)]:
                pass
            case _:
                attacker, weapon, target = now.first_allowed(self._pairs(listed)) or ("", "", "")
        options = [(entry.id, entry.name) for entry in listed]
        self._attacker.set_options(options, attacker)
        sides = {entry.id: entry.category for entry in listed}
        own = sides.get(str(self._attacker.key()))
        opponent = next((id for id, side in sides.items() if side != own), "")
        self._target.set_options(options, target if target in sides else opponent)
        self._show(weapon)

    def _pairs(self, listed: Sequence[Listed]) -> Iterator[tuple[Record, Record]]:
        """The first few attackers and targets, with those of opposite sides first."""
        players = [entry for entry in listed if entry.category == sheet.PLAYER]
        few = [*players[:_MAX_TRIED], *listed[len(players) :][:_MAX_TRIED]]
        found = self._store.several("characters", [entry.id for entry in few])
        pairs = sorted(permutations(few, 2), key=lambda pair: pair[0].category == pair[1].category)
        return ((found[attacker.id], found[target.id]) for attacker, target in pairs)

    def _chosen(self) -> None:
        self._show(str(self._weapon.key()))
        chosen = (self._attacker, self._weapon, self._target)
        self._store.workspace.remember(self._setting, [str(box.key()) for box in chosen])

    def _show(self, weapon: str) -> None:
        clear(self._figures)
        clear(self._log)
        self._odds = None
        attacker, target = (
            self._store.get("characters", str(box.key())) for box in (self._attacker, self._target)
        )
        self._choices.setVisible(attacker is not None)
        remark = tr("Add a character with a weapon, to see its odds here.")
        if attacker and target:
            try:
                remark = self._show_odds(attacker, weapon, target)
            except BroquelError as error:
                remark, self._odds = str(error), None
        self._remark.setText(remark)
        self._chart.setVisible(self._odds is not None)
        self._roll.setEnabled(self._odds is not None)

    def _show_odds(self, attacker: Record, weapon: str, target: Record) -> str:
        """Returns a remark on them."""
        assert self._trials
        now, draft = self._trials
        self._weapon.set_options([(p.id, p.name) for p in draft.weapons(attacker)], weapon)
        self._weapon.setEnabled(self._weapon.count() > 0)
        self._odds = odds = draft.odds(attacker, str(self._weapon.key()), target)
        if odds is None:
            return tr("{who} holds no weapon.", who=sheet.NAME.of(attacker))
        after = figures(cell_of(draft.game, odds))
        before: Sequence[str] = after
        if now is not draft and now.game.health.counts_points == draft.game.health.counts_points:
            before = self._earlier_figures(now, attacker, target) or after
        for line, name in enumerate(figure_names(draft.game)):
            is_same = before[line] == after[line]
            value = label(after[line] if is_same else f"{before[line]} → {after[line]}", "strong")
            value.setAccessibleName(render(name))
            self._figures.addWidget(muted(name), line, 0)
            self._figures.addWidget(value, line, 1, _RIGHT)
        health = draft.game.health
        chances: dict[str, Fraction] = {}
        for outcome, chance in odds.outcomes.items():
            if percent(chance) != "<1%" or len(odds.outcomes) < 30:  # Exploding dice have a tail.
                chances[render(health.outcome(outcome).label)] = chance
        self._chart.set_chances(chances)
        remark = render(odds.objections[0] if odds.objections else odds.needs)
        for answer in draft.game.all_answers:
            if answer.key == odds.action.answer and not odds.objections:
                remark = tr("{name}: {value}", name=answer.label, value=remark)
        return remark[:1].upper() + remark[1:]

    def _earlier_figures(self, now: Trial, attacker: Record, target: Record) -> Sequence[str]:
        """Rules whose odds cannot be worked out must not hide those of their correction."""
        try:
            odds = now.odds(attacker, str(self._weapon.key()), target)
            return figures(cell_of(now.game, odds)) if odds else ()
        except BroquelError:
            return ()

    def _roll_it(self) -> None:
        clear(self._log)
        assert self._trials
        assert self._odds
        try:
            lines = self._trials[1].roll(self._odds, self.dice)
        except BroquelError as error:
            self._log.addWidget(_wrapped(str(error), "warn"))
            return
        for line in lines:
            self._log.addWidget(_wrapped(line.text))
            for arithmetic in line.arithmetic:
                self._log.addWidget(_wrapped(arithmetic, "caption"))


class SheetChanges(QWidget):
    def __init__(self, store: CampaignStore) -> None:
        super().__init__()
        self._store = store
        self._lines = column(spacing=2)
        column(heading(tr("What changes")), self._lines, on=self)

    def compare(self, now: Trial, draft: Trial) -> None:
        clear(self._lines)
        if now is draft:
            return self._say(tr("Change a rule, and see here what it does to the characters."))
        ids = [entry.id for entry in _players_first(self._store)]
        found = self._store.several("characters", ids[:MAX_COMPARED])
        characters = [found[id] for id in ids[:MAX_COMPARED]]
        try:
            for line in draft.set_aside(now, characters):
                self._say(render(line), "warn")
            changes = [(each, draft.differences(now, each)) for each in characters]
        except BroquelError as error:
            return self._say(str(error), "warn")
        for character, differences in changes:
            if differences and self._lines.count() < _MAX_LISTED:
                self._lines.addSpacing(4)
                self._lines.addWidget(ElidedLabel(sheet.NAME.of(character), "strong"))
                for difference in differences:
                    self._add(difference)
        if not self._lines.count():
            self._say(tr("No number on a sheet changes."))
        if (more := len(ids) - MAX_COMPARED) > 0:
            left = counted(
                "{n} more character is not compared.", "{n} more characters are not compared.", more
            )
            self._say(render(left))
        return None

    def _say(self, text: str, role: str = "muted") -> None:
        self._lines.addWidget(_wrapped(text, role))

    def _add(self, difference: Difference) -> None:
        before, after = difference.before, difference.after
        shown = after or before
        assert shown
        text = f"{before.value if before else '—'} → {after.value if after else '—'}"
        name = ElidedLabel(shown.label, "muted")
        if len(text) > _SHORT_VALUES:
            self._lines.addWidget(name)
            return self._say(text.replace(" → ", "\n→ ", 1), "")
        value = label(text)
        set_tip(value, shown.working)
        return self._lines.addLayout(row((name, 1), value))
