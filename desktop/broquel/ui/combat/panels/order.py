"""The order of turns, as a list or a strip. Groups fold into one row, and rows can be dragged."""

from functools import lru_cache
from itertools import groupby

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QListView, QStyledItemDelegate, QStyleOptionViewItem

from broquel.core import sheet
from broquel.core.arithmetic import number
from broquel.core.fight.actions import Reorder
from broquel.core.fight.state import Fight
from broquel.core.messages import counted, render, tr
from broquel.ui.combat.panels.combatant_list import CombatantList, CombatantView, Entry, paint_marks
from broquel.ui.kit.charts import paint_health
from broquel.ui.kit.colours import colours
from broquel.ui.kit.icons import paint_icon
from broquel.ui.kit.models import Index
from broquel.ui.kit.painting import write
from broquel.ui.kit.theme import font

_ROW_HEIGHT = 52
_GUTTER = 34
_FOLD_WIDTH = 28
_INDENT = 10
_MOST_BARS = 12
_CHIP_HEIGHT = 46
_NARROWEST_CHIP, _WIDEST_CHIP = 104, 230
_SHORTEST_NOTE = 44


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
        self._shared: tuple[object, int, list[int]] = None, 0, []
        self.is_strip = False
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setItemDelegate(_RowDelegate(self))

    def set_strip(self, is_strip: bool) -> None:
        """Side by side, each as wide as its text."""
        self.is_strip = is_strip
        self.setFlow(QListView.Flow.LeftToRight if is_strip else QListView.Flow.TopToBottom)
        self.setUniformItemSizes(not is_strip)
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOff if is_strip else policy.ScrollBarAsNeeded
        )

    def keeps_sizes(self, before: list[Entry], after: list[Entry]) -> bool:
        changed = ((old, new) for old, new in zip(before, after, strict=True) if old != new)
        return not self.is_strip or all(_widths(old) == _widths(new) for old, new in changed)

    def chip_width(self, position: int) -> int:
        """Where the strip is short of room, each chip gives up the same share of its remarks."""
        entries, room = self.entries, self.viewport().width()
        if self._shared[0] is not entries or self._shared[1] != room:
            widths = list(map(_widths, entries))
            least, full = (sum(each[n] for each in widths) for n in (0, 1))
            share = max(0, min(1, (room - least) / max(1, full - least)))
            self._shared = entries, room, [int(a + share * (b - a)) for a, b in widths]
        return self._shared[2][position]

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.is_strip:
            turn, bar = event.angleDelta(), self.horizontalScrollBar()
            bar.setValue(bar.value() - (turn.x() or turn.y()))
        else:
            super().wheelEvent(event)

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
        numbered = [(f.name.removeprefix(kind).strip() or f.name, f) for f in members if not f.out]
        held = {name: face.conditions for name, face in numbered if face.conditions}
        if marked:
            name = marked[0].name.removeprefix(kind).strip() if held else marked[0].name
            own = held.pop(name, "")
            held = {name: ", ".join(filter(None, (marked[0].health, own))), **held}
        if held and not is_open:
            note = "; ".join(f"{name}: {state}" for name, state in held.items())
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
        right = self.visualRect(self.indexAt(at)).right()
        if len(entry.faces) > 1 and at.x() > right - _FOLD_WIDTH:
            self._fold(entry.lead.group, not entry.is_open)
        else:
            self._grabbed = entry, at

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        is_on_initiative = at.x() - self.visualRect(self.indexAt(at)).x() < _GUTTER
        if is_on_initiative and self._entry_at(at) and not self.for_players:
            self.initiative_wanted.emit()
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if self._grabbed is None:
            return
        travelled = (at - self._grabbed[1]).manhattanLength()
        if self._gap is not None or travelled >= QApplication.startDragDistance():
            bar = self.horizontalScrollBar() if self.is_strip else self.verticalScrollBar()
            place, end = self._along(at), self._along(self.rect().bottomRight())
            bar.setValue(bar.value() + min(0, place) + max(0, place - end))
            middles = (self._along(self._place(n).center()) for n in range(len(self.entries)))
            self._gap = sum(middle < place for middle in middles)
            self.viewport().update()

    def _along(self, point: QPoint) -> int:
        return point.x() if self.is_strip else point.y()

    def _place(self, position: int) -> QRect:
        return self.visualRect(self.model().index(position, 0))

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
            edge = self._along(self._place(self._gap - 1).bottomRight()) if self._gap else 0
            line = (
                QRect(edge, 0, 3, self.height())
                if self.is_strip
                else QRect(0, edge, self.width(), 3)
            )
            with QPainter(self.viewport()) as painter:
                painter.fillRect(line, colours().accent)


@lru_cache(maxsize=512)
def _text_width(text: str, size: int) -> int:
    return QFontMetrics(font(size, strong=True)).horizontalAdvance(text)


def _widths(entry: Entry) -> tuple[int, int]:
    """In a strip, the least and the best. Both have room for a mark, so a target moves nothing."""
    is_group = len(entry.faces) > 1
    health = "" if is_group else entry.lead.health
    note, figures = _text_width(entry.note, 12), _text_width("0" * len(health), 12) + 6
    title = _text_width(entry.title, 14) + (40 if is_group else 20)
    least, best = (
        max(_NARROWEST_CHIP, min(_WIDEST_CHIP, _GUTTER + max(title, shown + figures) + 11))
        for shown in (min(note, _SHORTEST_NOTE), note)
    )
    return least, best


class _RowDelegate(QStyledItemDelegate):
    def __init__(self, view: OrderList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        if self._view.is_strip:
            return QSize(self._view.chip_width(index.row()), _CHIP_HEIGHT)
        return QSize(120, _ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if not self._view.damaged.intersects(option.rect):
            return
        entry, theme = self._view.entries[index.row()], colours()
        rect = option.rect.adjusted(_INDENT if entry.is_member else 0, 1, -1, -1)
        marked = () if entry.is_open else entry.faces
        has_turn = any(face.has_turn for face in marked)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        is_selected = any(face.is_selected for face in marked)
        if self._view.is_strip:
            rect.adjust(0, 1, -3, -1)
        if has_turn or is_selected or self._view.is_strip:
            fill = theme.border if is_selected else theme.window
            painter.setBrush(theme.soft(theme.accent, 0.22) if has_turn else fill)
            painter.drawRoundedRect(rect, 6, 6)
        painter.setBrush(entry.lead.colour)
        painter.drawRoundedRect(QRectF(rect.x() + 2, rect.y() + 7, 3, rect.height() - 14), 1.5, 1.5)
        if self._view.is_strip:
            rect.adjust(0, -3, 0, 3)
        self._paint_gutter(painter, rect, entry, has_turn)
        line = QRect(rect.x() + _GUTTER, rect.y() + 3, rect.width() - _GUTTER - 6, 20)
        self._paint_title(painter, line, entry, has_turn)
        under = line.translated(0, 17)
        is_single = len(entry.faces) == 1
        health = entry.lead.health if is_single else ""
        taken = write(painter, under, health, theme.muted, 12, right=True)
        ink = theme.warn if is_single or any(f.conditions for f in entry.faces) else theme.muted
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
