"""The order of turns: groups fold into one row, and rows are dragged to reorder."""

from itertools import groupby

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QStyledItemDelegate, QStyleOptionViewItem

from broquel.core import sheet
from broquel.core.arithmetic import number
from broquel.core.fight.actions import Reorder
from broquel.core.fight.state import Fight
from broquel.core.messages import counted, render, tr
from broquel.core.phrases import joined
from broquel.ui.combat.panels.combatant_list import CombatantList, CombatantView, Entry, paint_marks
from broquel.ui.kit.charts import paint_health
from broquel.ui.kit.colours import colours
from broquel.ui.kit.icons import paint_icon
from broquel.ui.kit.models import Index
from broquel.ui.kit.painting import write

_ROW_HEIGHT = 52
_GUTTER = 34
_FOLD_WIDTH = 28
_INDENT = 10
_MOST_BARS = 12


class OrderList(CombatantList):
    reordered = Signal(object)
    """A `Reorder`."""
    initiative_wanted = Signal()
    """A double click on the initiative of the combatant just picked."""

    def __init__(self, for_players: bool = False) -> None:
        super().__init__(tr("Order of turns"))
        self.for_players = for_players
        self._fight = Fight()
        self._open: set[str] = set()
        self._grabbed: tuple[Entry, QPoint] | None = None
        self._gap: int | None = None
        self.setItemDelegate(_RowDelegate(self))

    def show_combatants(self, fight: Fight, faces: list[CombatantView]) -> None:
        self._fight = fight
        entries = []
        for key, run in groupby(faces, lambda face: face.group or face.id):
            members = tuple(run)
            is_folded = len(members) > 1 and not self.for_players
            if is_folded:
                entries.append(self._group(members, key in self._open))
            if not is_folded or key in self._open:
                entries += [Entry(f.name, (f,), f.remarks, False, is_folded) for f in members]
        self.show_entries(faces, entries)

    def _group(self, members: tuple[CombatantView, ...], is_open: bool) -> Entry:
        kind = sheet.NAME.of(self._fight.combatants[members[0].id].sheet)
        note = render(counted("{n} standing", "{n} standing", sum(not f.out for f in members)))
        marked = [f for f in members if f.is_selected] or [f for f in members if f.has_turn]
        if marked and not is_open:
            note = joined(marked[0].name, marked[0].gauge.label, marked[0].remarks)
        return Entry(f"{kind} × {len(members)}", members, note, is_open)

    def _fold(self, group: str, is_open: bool) -> None:
        (self._open.add if is_open else self._open.discard)(group)
        self.show_combatants(self._fight, self._faces)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        group = next((face.group for face in self._faces if face.is_selected), "")
        if group and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._fold(group, event.key() == Qt.Key.Key_Right)
        else:
            super().keyPressEvent(event)

    def _entry_at(self, point: QPoint) -> Entry | None:
        index = self.indexAt(point)
        return self.entries[index.row()] if index.isValid() else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        entry = self._entry_at(at)
        if entry is None or self.for_players or event.button() != Qt.MouseButton.LeftButton:
            return
        if len(entry.faces) > 1 and at.x() > self.viewport().width() - _FOLD_WIDTH:
            self._fold(entry.lead.group, not entry.is_open)
        else:
            self._grabbed = entry, at

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if at.x() < _GUTTER and self._entry_at(at) and not self.for_players:
            self.initiative_wanted.emit()
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if self._grabbed is None:
            return
        travelled = (at - self._grabbed[1]).manhattanLength()
        if self._gap is not None or travelled >= QApplication.startDragDistance():
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() + min(0, at.y()) + max(0, at.y() - self.height()))
            self._gap = max(0, min(len(self.entries), round((at.y() + bar.value()) / _ROW_HEIGHT)))
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        grabbed, gap, self._grabbed, self._gap = self._grabbed, self._gap, None, None
        if grabbed is None:
            return
        if gap is None:
            self.picked.emit(grabbed[0].lead.id)
            return
        self.viewport().update()
        moved = tuple(face.id for face in grabbed[0].faces)
        before = self.entries[gap].faces[0].id if gap < len(self.entries) else None
        order = [*(face.id for face in self._faces), None]
        if before not in (*moved, order[order.index(moved[-1]) + 1]):
            self.reordered.emit(Reorder(moved, before))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._gap is not None:
            y = max(0, self._gap * _ROW_HEIGHT - self.verticalScrollBar().value() - 1)
            with QPainter(self.viewport()) as painter:
                painter.fillRect(0, y, self.viewport().width(), 3, colours().accent)


class _RowDelegate(QStyledItemDelegate):
    def __init__(self, view: OrderList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(120, _ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, theme = self._view.entries[index.row()], colours()
        rect = option.rect.adjusted(_INDENT if entry.is_member else 0, 1, -1, -1)
        marked = () if entry.is_open else entry.faces
        has_turn = any(face.has_turn for face in marked)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if has_turn or any(face.is_selected for face in marked):
            painter.setBrush(theme.soft(theme.accent, 0.18) if has_turn else theme.hover)
            painter.drawRoundedRect(rect, 6, 6)
        painter.setBrush(entry.lead.colour)
        painter.drawRoundedRect(QRectF(rect.x() + 2, rect.y() + 7, 3, rect.height() - 14), 1.5, 1.5)
        self._paint_gutter(painter, rect, entry, has_turn)
        line = QRect(rect.x() + _GUTTER, rect.y() + 3, rect.width() - _GUTTER - 6, 20)
        self._paint_title(painter, line, entry, has_turn)
        under = line.translated(0, 17)
        is_single = len(entry.faces) == 1
        health = render(entry.lead.gauge.label) if is_single else ""
        taken = write(painter, under, health, theme.muted, 12, right=True)
        ink = theme.warn if is_single else theme.muted
        write(painter, under.adjusted(0, 0, -taken - 4, 0), entry.note, ink, 12)
        self._paint_bars(painter, QRectF(line.x(), rect.bottom() - 8, line.width(), 4), entry)
        painter.restore()

    def _paint_gutter(self, painter: QPainter, rect: QRect, entry: Entry, has_turn: bool) -> None:
        theme, initiative = colours(), entry.lead.initiative
        if initiative is not None and not entry.is_member:
            place = QRect(rect.x() + 10, rect.y() + 3, _GUTTER - 10, 20)
            write(painter, place, number(initiative), theme.muted, 13, strong=True)
        if has_turn:
            paint_icon(painter, QRect(rect.x() + 9, rect.y() + 25, 16, 16), "play", theme.accent)

    def _paint_title(self, painter: QPainter, line: QRect, entry: Entry, has_turn: bool) -> None:
        theme = colours()
        if len(entry.faces) > 1:
            fold = "chevron-down" if entry.is_open else "chevron-right"
            paint_icon(painter, QRect(line.right() - 15, line.y() + 2, 16, 16), fold, theme.muted)
            line = line.adjusted(0, 0, -19, 0)
        taken = 0 if entry.is_open else paint_marks(painter, line, entry.faces)
        ink = theme.muted if all(face.out for face in entry.faces) else theme.text
        write(painter, line.adjusted(0, 0, -taken, 0), entry.title, ink, strong=has_turn)

    def _paint_bars(self, painter: QPainter, bar: QRectF, entry: Entry) -> None:
        gauges = [(face.gauge.left, face.gauge.full) for face in entry.faces]
        if len(gauges) > _MOST_BARS:
            gauges = [(sum(left for left, _ in gauges), sum(full for _, full in gauges))]
        pitch = (bar.width() + 3) / len(gauges)
        for position, gauge in enumerate(gauges):
            part = QRectF(bar.x() + position * pitch, bar.y(), pitch - 3, bar.height())
            paint_health(painter, part, *gauge)
