"""Combatants as the order and the cards show them, and the list that holds either."""

from collections.abc import Mapping

from msgspec import Struct
from PySide6.QtCore import QAbstractListModel, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import QListView

from broquel.core.fight.state import Combatant
from broquel.core.fight.view import FightView
from broquel.core.game import HealthGauge, HealthState
from broquel.core.messages import Words, render, tr
from broquel.core.phrases import joined
from broquel.ui.board.tokens import team_colours
from broquel.ui.combat import wording
from broquel.ui.kit.colours import colours
from broquel.ui.kit.icons import paint_icon
from broquel.ui.kit.models import ROOT, Index
from broquel.ui.kit.text import tooltip
from broquel.ui.kit.theme import styled


class CombatantView(Struct, frozen=True):
    id: str
    name: str
    team: str
    colour: QColor
    gauge: HealthGauge
    conditions: str
    initiative: int | None
    group: str
    state: HealthState
    secret: bool
    has_turn: bool
    is_target: bool
    is_selected: bool
    shows_numbers: bool
    players_name: str
    """Its name in the player window, where that differs."""

    @property
    def out(self) -> bool:
        return bool(self.state)

    @property
    def health(self) -> str:
        return wording.health_of(self.gauge, self.state)

    @property
    def remarks(self) -> str:
        alias = tr("players see “{name}”", name=self.players_name) if self.players_name else None
        return joined(self.conditions, alias)

    @property
    def description(self) -> str:
        return joined(
            self.health,
            self.remarks,
            tr("out") if self.state == "out" else None,
            tr("secret") if self.secret else None,
            tr("has the turn") if self.has_turn else None,
            tr("the target") if self.is_target else None,
        )


class Entry(Struct, frozen=True):
    """A row or a card: one combatant, or a group."""

    title: str
    faces: tuple[CombatantView, ...]
    note: str = ""
    is_open: bool = False
    """A group whose members follow it."""
    is_member: bool = False

    @property
    def lead(self) -> CombatantView:
        """Whom a click on it means."""
        return max(self.faces, key=lambda face: (face.has_turn, face.is_target, not face.out))


def combatant_views(
    view: FightView,
    target: Combatant | None = None,
    selected: Combatant | None = None,
    players_names: Mapping[str, str] | None = None,
) -> list[CombatantView]:
    fight = view.fight
    tints = team_colours(fight)
    faces = []
    for c in fight.present:
        faces.append(
            CombatantView(
                c.id,
                c.name,
                c.team,
                tints[c.team],
                view.gauge(c),
                wording.condition_names(c) if c.conditions else "",
                c.initiative,
                c.group,
                view.game.health.state(c, fight.rulings) if c.out else "",
                c.secret,
                c.id == fight.turn and not fight.ended,
                c is target,
                c is selected,
                view.shows_numbers(c),
                players_names.get(c.id, "") if players_names else "",
            )
        )
    return faces


def paint_marks(painter: QPainter, line: QRect, faces: tuple[CombatantView, ...]) -> int:
    """Icons at the right of `line` for what colour must not say alone. Returns their width."""
    theme = colours()
    marks = (
        ("target", theme.bad, any(face.is_target for face in faces)),
        ("skull", theme.muted, all(face.state in ("out", "dead") for face in faces)),
        ("heart", theme.bad, any(face.state == "dying" for face in faces)),
        ("moon", theme.muted, any(face.state == "stable" for face in faces)),
        ("eye-off", theme.warn, any(face.secret for face in faces)),
    )
    width = 0
    for name, colour, is_on in marks:
        if is_on:
            width += 19
            box = QRect(line.right() - width + 3, line.center().y() - 7, 16, 16)
            paint_icon(painter, box, name, colour)
    return width


class _Entries(QAbstractListModel):
    def __init__(self, view: QListView) -> None:
        super().__init__(view)
        self.entries: list[Entry] = []

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        entry = self.entries[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return entry.title
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return entry.lead.description
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip("\n".join(f"{f.name}: {f.description}" for f in entry.faces))
        return None


class CombatantList(QListView):
    picked = Signal(str)
    menu_wanted = Signal(QPoint)
    """For the combatant just picked, at this place on the screen."""

    def __init__(self, name: Words) -> None:
        super().__init__()
        styled(self, role="flat")
        self.setAccessibleName(render(name))
        self._model = _Entries(self)
        self._faces: list[CombatantView] = []
        self._followed = ""
        self.damaged = QRegion()
        """What is being painted. Qt also asks for the rows that lie between its parts."""
        self.setModel(self._model)
        self.setUniformItemSizes(True)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(lambda index: self.picked.emit(self.entries[index.row()].lead.id))

    @property
    def entries(self) -> list[Entry]:
        return self._model.entries

    def show_entries(self, faces: list[CombatantView], entries: list[Entry]) -> None:
        """Only what differs is painted again."""
        model, before, self._faces = self._model, self.entries, faces
        if len(before) == len(entries) and self.keeps_sizes(before, entries):
            model.entries = entries
            for position, (old, new) in enumerate(zip(before, entries, strict=True)):
                if old != new:
                    self.viewport().update(self.visualRect(model.index(position)))
        else:
            model.beginResetModel()
            model.entries = entries
            model.endResetModel()
        followed = next((face for face in faces if face.is_selected), None)
        followed = followed or next((face for face in faces if face.has_turn), None)
        if followed and followed.id != self._followed:
            self._followed = followed.id
            rows = [n for n, entry in enumerate(entries) if followed in entry.faces]
            self.scrollTo(model.index(min(rows[-1] + 1, len(entries) - 1)))
            self.scrollTo(model.index(rows[-1]))

    def keeps_sizes(self, before: list[Entry], after: list[Entry]) -> bool:
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        self.damaged = event.region()
        super().paintEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if step and self._faces:
            position = next((n for n, face in enumerate(self._faces) if face.is_selected), 0)
            self.picked.emit(self._faces[(position + step) % len(self._faces)].id)
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        index = self.indexAt(event.pos())
        if index.isValid() and event.reason() == QContextMenuEvent.Reason.Mouse:
            self.picked.emit(self.entries[index.row()].lead.id)
        self.menu_wanted.emit(event.globalPos())
