"""The rows of the builder: one for each band of like combatants, which unfolds into its copies."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QVBoxLayout, QWidget

from broquel.app.prep.encounters import EncounterSetup, Member
from broquel.core import encounter as e
from broquel.core import sheet
from broquel.core.errors import BadInput
from broquel.core.fields import Field
from broquel.core.fight.roster import team_label
from broquel.core.fight.state import MAX_COMBATANTS, Fight
from broquel.core.messages import tr
from broquel.core.phrases import joined
from broquel.ui.board.tokens import team_colours
from broquel.ui.kit.buttons import action, icon_button, popup_menu, submenu
from broquel.ui.kit.icons import icon
from broquel.ui.kit.inputs import NumberBox, line_edit
from broquel.ui.kit.layouts import boxed, column, row
from broquel.ui.kit.notices import InlineError
from broquel.ui.kit.prompts import ask_name
from broquel.ui.kit.text import ElidedLabel, set_tip
from broquel.ui.kit.unfinished_text import keep_unfinished

K = TypeVar("K")
W = TypeVar("W", bound=QWidget)

Edit = Callable[[Callable[[EncounterSetup], object]], None]
"""Makes an edit to the encounter as it then stands. It may raise `BroquelError`."""


class _Row(QWidget):
    """It stands for some members, and has a menu of what can be done to them all."""

    def __init__(self, edit: Edit) -> None:
        super().__init__()
        self._edit = edit
        self.members: list[Member] = []
        self._teams: list[str] = []
        self._more = icon_button("more", "", lambda: self._fill(popup_menu(self._more)))

    def follow(self, members: list[Member], teams: list[str], name: str) -> None:
        self.members, self._teams = members, teams
        self._more.setAccessibleName(tr("More for {name}", name=name))
        set_tip(self._more, self._more.accessibleName())

    @property
    def ids(self) -> list[str]:
        return [member.id for member in self.members]

    def _set(self, field: Field[Any], value: object) -> None:
        self._edit(lambda prepared: prepared.set_field(self.ids, field, value))

    def _set_team(self, team: str) -> None:
        self._edit(lambda prepared: prepared.set_team(self.ids, team))

    def _fill(self, menu: QMenu) -> None:
        teams = submenu(menu, e.TEAM.label)
        for team in self._teams:
            is_own = team == self.members[0].fighter.team
            action(teams, team_label(team), partial(self._set_team, team), checked=is_own)
        action(teams, tr("New team…"), lambda: ask_name(self, tr("New team"), "", self._set_team))
        self._flag(menu, e.SECRET, tr("Secret from the players"))
        if self.members[0].can_roll:
            self._flag(menu, e.ROLL_HEALTH, tr("Roll hit points"))
        if any(member.fighter.at is not None for member in self.members):
            action(menu, tr("Take off the board"), partial(self._set, e.AT, None))
        menu.addSeparator()
        self._fill_more(menu)
        remove = partial(self._edit, lambda prepared: prepared.remove(self.ids))
        action(menu, tr("Remove"), remove, icon="delete")

    def _fill_more(self, menu: QMenu) -> None:
        pass

    def _flag(self, menu: QMenu, field: Field[bool], words: str) -> None:
        is_on = all(field.of(member.entry) for member in self.members)
        action(menu, words, partial(self._set, field, not is_on), checked=is_on)


class CopyRow(_Row):
    def __init__(self, edit: Edit) -> None:
        super().__init__(edit)
        self._name = line_edit("")
        self._error = InlineError(self._name)
        self._secret = icon_button("eye", "", self._toggle_secret, checkable=True)
        keep_unfinished(self._name)
        self._name.editingFinished.connect(self.commit)
        line = row(30, (self._name, 1), self._secret, self._more, spacing=2)
        column(line, self._error, spacing=2, on=self)

    def show_member(self, member: Member, teams: list[str]) -> None:
        name, is_secret = member.fighter.name, member.fighter.secret
        self.follow([member], teams, name)
        self._more.setAccessibleName(tr("More for the copy {name}", name=name))
        self._name.setAccessibleName(tr("Own name of {name}", name=name))
        self._name.setPlaceholderText(name)
        if not (self._name.isModified() and self._name.hasFocus()):
            self._name.setText(e.ALIAS.of(member.entry))
            self._error.set_error("")
        self._secret.setChecked(is_secret)
        self._secret.setIcon(icon("eye-off") if is_secret else icon("eye", "muted"))
        self._secret.setAccessibleName(tr("Keep {name} secret", name=name))
        set_tip(self._secret, self._secret.accessibleName())

    def commit(self) -> None:
        if self._name.isModified():
            self._name.setModified(False)
            try:
                self._set(e.ALIAS, self._name.text())
            except BadInput as error:
                self._error.set_error(error.cause)
            else:
                self._error.set_error("")

    def _toggle_secret(self) -> None:
        self._set(e.SECRET, not self.members[0].fighter.secret)


class _Swatch(QWidget):
    """The shape and colour of a band's tokens."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(14, 14)
        self.shown: tuple[Fight, Member] | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.shown:
            fight, member = self.shown
            radius = 6 if member.fighter.is_player else 2.5
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(team_colours(fight)[member.fighter.team])
                painter.drawRoundedRect(QRectF(1, 1, 12, 12), radius, radius)


class BandRow(_Row):
    def __init__(self, edit: Edit) -> None:
        super().__init__(edit)
        self._is_first = self._is_last = False
        self._fold = icon_button("chevron-right", "", self._toggle)
        self._swatch, self._name = _Swatch(), ElidedLabel(role="strong")
        self._summary_text = ElidedLabel(role="caption")
        self._count = NumberBox("", 1, 0, MAX_COMBATANTS)
        self._count.setFixedWidth(56)
        self._error = InlineError()
        keep_unfinished(self._count.lineEdit())
        self._count.committed.connect(self._set_count)
        self._count.refused.connect(self._error.set_error)
        self._copies: dict[str, CopyRow] = {}
        self._copy_rows = column(spacing=2)
        self._unfolded = boxed(self._copy_rows)
        self._unfolded.hide()
        names = (self._swatch, 3, self._name, 4, (self._summary_text, 1))
        line = row(self._fold, *names, self._count, self._more, spacing=2)
        column(line, self._error, self._unfolded, spacing=2, on=self)

    def show_band(
        self, prepared: EncounterSetup, band: list[Member], ends: tuple[bool, bool]
    ) -> None:
        first = band[0].fighter
        name = first.name if len(band) == 1 else sheet.NAME.of(first.sheet)
        self.follow(band, prepared.teams, name)
        self._is_first, self._is_last = ends
        self._swatch.shown = prepared.fight, band[0]
        self._swatch.update()
        self._name.setText(name)
        self._summary_text.setText(_summary_text(band))
        self._count.setAccessibleName(tr("How many of {name}", name=name))
        self._count.set_value(len(band))
        self._fold.setAccessibleName(tr("Name the copies of {name}", name=name))
        set_tip(self._fold, self._fold.accessibleName())
        self._show_copies()

    def commit(self) -> None:
        self._count.commit()
        for copy in list(self._copies.values()):
            copy.commit()

    def _set_count(self, count: int) -> None:
        try:
            self._edit(lambda prepared: prepared.set_count(self.ids, count))
        except BadInput as error:
            self._count.set_value(len(self.members))
            self._error.set_error(error)
        else:
            self._error.set_error("")

    def _toggle(self) -> None:
        self._unfolded.setVisible(self._unfolded.isHidden())
        self._fold.setIcon(icon("chevron-right" if self._unfolded.isHidden() else "chevron-down"))
        self._show_copies()

    def _show_copies(self) -> None:
        members = [] if self._unfolded.isHidden() else self.members
        keep_rows(
            self._copy_rows, self._copies, [m.id for m in members], partial(CopyRow, self._edit)
        )
        for member in members:
            self._copies[member.id].show_member(member, self._teams)

    def _fill_more(self, menu: QMenu) -> None:
        for words, places, is_stuck, name in (
            (tr("Move up"), -1, self._is_first, "chevron-up"),
            (tr("Move down"), 1, self._is_last, "chevron-down"),
        ):
            shift = partial(EncounterSetup.shift, band=self.members[0].band, places=places)
            action(menu, words, partial(self._edit, shift), icon=name).setEnabled(not is_stuck)


def _summary_text(band: Sequence[Member]) -> str:
    return joined(
        team_label(band[0].fighter.team),
        tr("secret") if any(member.fighter.secret for member in band) else None,
        tr("rolled") if any(e.ROLL_HEALTH.of(member.entry) for member in band) else None,
    )


def keep_rows(
    layout: QVBoxLayout, rows: dict[K, W], keys: Sequence[K], make: Callable[[], W]
) -> None:
    """Make `rows` hold a widget for each key, in order. One that stays keeps its focus."""
    if list(rows) == list(keys):
        return
    kept = {key: rows.pop(key, None) or make() for key in keys}
    gone = list(rows.values())
    rows.clear()
    rows.update(kept)
    for widget in gone:
        layout.removeWidget(widget)
        widget.hide()
        widget.deleteLater()
    for position, widget in enumerate(kept.values()):
        layout.insertWidget(position, widget)
