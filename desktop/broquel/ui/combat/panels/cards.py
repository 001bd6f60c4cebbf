"""A card for each combatant, by team, where there is no board."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from broquel.core import sheet
from broquel.core.arithmetic import number
from broquel.core.fight.roster import team_label
from broquel.core.fight.state import Combatant, Fight
from broquel.core.game import Game
from broquel.core.messages import tr
from broquel.core.phrases import joined
from broquel.ui.combat.panels.combatant_list import CombatantList, CombatantView, Entry, paint_marks
from broquel.ui.kit.charts import paint_health
from broquel.ui.kit.colours import colours
from broquel.ui.kit.icons import paint_icon
from broquel.ui.kit.models import Index
from broquel.ui.kit.painting import write

_NARROWEST = 190
_HEIGHT = 100
_SCROLL_ROOM = 14


class Cards(CombatantList):
    def __init__(self, game: Game) -> None:
        super().__init__(tr("Cards"))
        self._game = game
        self._notes: dict[str, tuple[Combatant, str]] = {}
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setItemDelegate(_CardDelegate(self))
        self.setGridSize(QSize(_NARROWEST, _HEIGHT))

    def show_combatants(self, fight: Fight, faces: list[CombatantView]) -> None:
        """In the order of entry, so that a card stays where the GM last saw it."""
        entry = {id: position for position, id in enumerate(fight.combatants)}
        faces = sorted(faces, key=lambda f: (f.team != sheet.PLAYER, f.team, entry[f.id]))
        cards = [
            Entry(f.name, (f,), self._note(fight.combatants[f.id], f.shows_numbers)) for f in faces
        ]
        self.show_entries(faces, cards)

    def _note(self, fighter: Combatant, shows_numbers: bool) -> str:
        known = self._notes.get(fighter.id)
        if known is None or known[0] is not fighter:
            figure = None
            if shows_numbers:
                defence = self._game.defence(fighter)
                figure = f"{defence.label} {number(defence.value, self._game.rolls_defence)}"
            zone = fighter.at if isinstance(fighter.at, str) else None
            known = fighter, joined(team_label(fighter.team), figure, zone)
            self._notes[fighter.id] = known
        return known[1]

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = self.width() - _SCROLL_ROOM
        self.setGridSize(QSize(max(_NARROWEST, room // max(1, room // _NARROWEST)), _HEIGHT))
        super().resizeEvent(event)


class _CardDelegate(QStyledItemDelegate):
    def __init__(self, view: Cards) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._view.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if not self._view.damaged.intersects(option.rect):
            return
        entry, theme = self._view.entries[index.row()], colours()
        face, rect = entry.lead, option.rect.adjusted(1, 7, -7, -1)
        edge = theme.accent if face.has_turn else theme.muted if face.is_selected else theme.border
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(edge, 2 if face.has_turn else 1))
        painter.setBrush(theme.window if face.out else theme.surface)
        painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
        line = QRect(rect.x() + 11, rect.y() + 7, rect.width() - 22, 20)
        taken = paint_marks(painter, line, entry.faces)
        if face.has_turn:
            paint_icon(painter, QRect(line.x() - 2, line.y() + 2, 16, 16), "play", theme.accent)
        title = line.adjusted(17 if face.has_turn else 0, 0, -taken, 0)
        write(painter, title, face.name, theme.muted if face.out else theme.text, 15, strong=True)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(face.colour)
        painter.drawEllipse(line.x(), line.y() + 25, 8, 8)
        write(painter, line.adjusted(13, 19, 0, 19), entry.note, theme.muted, 12)
        gauge, bar = face.gauge, QRect(line.x(), line.y() + 41, line.width(), 17)
        paint_health(painter, bar, gauge.left, gauge.full, face.health)
        write(painter, line.translated(0, 60), face.remarks, theme.warn, 12)
        painter.restore()
