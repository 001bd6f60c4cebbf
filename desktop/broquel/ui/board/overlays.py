"""What is drawn over a grid: areas, lines of sight, rings and the odds."""

from collections.abc import Iterable
from functools import lru_cache

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPixmap

from broquel.app.table.board_odds import TargetOdds
from broquel.core.board.cover import Cover
from broquel.core.board.grid import Point
from broquel.core.board.sight import Line
from broquel.core.fight.marked_areas import MarkedArea
from broquel.core.messages import render, tr
from broquel.core.odds import percent
from broquel.core.phrases import joined
from broquel.ui.board.canvas import Canvas
from broquel.ui.kit.colours import colours
from broquel.ui.kit.icons import paint_icon
from broquel.ui.kit.painting import blank_pixmap, faded
from broquel.ui.kit.theme import font

_LINE_LOOKS = {
    Cover.NONE: ("good", Qt.PenStyle.SolidLine),
    Cover.HALF: ("warn", Qt.PenStyle.DashLine),
    Cover.THREE_QUARTERS: ("warn", Qt.PenStyle.DashDotLine),
    Cover.TOTAL: ("bad", Qt.PenStyle.DotLine),
}
_CLOUD = QColor(150, 155, 165, 170)
_GLASS = QColor("#2fa8e0")
_PILL_HEIGHT = 15
_PILL_ICON = 11


def paint_cells(
    painter: QPainter, view: Canvas, cells: frozenset[Point], colour: QColor, is_faint: bool = False
) -> None:
    """Tint the cells that are in view, and draw the border of the shape that they make.

    A faint shape has only a broken border.
    """
    side, seen = view.scale, QRectF(view.rect()).adjusted(-view.scale, -view.scale, 0, 0)
    tint, edges = faded(colour, 0.16), []
    for x, y in cells:
        corner = view.to_widget(x, y)
        if seen.contains(corner):
            rect = QRectF(corner.x(), corner.y(), side, side)
            if not is_faint:
                painter.fillRect(rect, tint)
            edges += [
                QLineF(start, end)
                for beyond, start, end in (
                    ((x, y - 1), corner, rect.topRight()),
                    ((x + 1, y), rect.topRight(), rect.bottomRight()),
                    ((x, y + 1), rect.bottomLeft(), rect.bottomRight()),
                    ((x - 1, y), corner, rect.bottomLeft()),
                )
                if beyond not in cells
            ]
    style = Qt.PenStyle.DashLine if is_faint else Qt.PenStyle.SolidLine
    for pen in (QPen(faded(colours().surface, 0.8), 3.5), QPen(colour, 1.5, style)):
        painter.setPen(pen)
        painter.drawLines(edges)


def paint_lines(painter: QPainter, view: Canvas, lines: Iterable[Line]) -> None:
    """The more cover a line meets, the more broken it is."""
    for line in lines:
        tone, style = _LINE_LOOKS[line.degree]
        painter.setPen(QPen(getattr(colours(), tone), 1.6, style))
        painter.drawLine(view.to_widget(*line.start), view.to_widget(*line.end))


def paint_ring(painter: QPainter, rect: QRectF, colour: QColor, style: Qt.PenStyle) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in (QPen(faded(colours().surface, 0.8), 4), QPen(colour, 2, style)):
        painter.setPen(pen)
        painter.drawRoundedRect(rect, 5, 5)


def odds_text(mark: TargetOdds, in_full: bool) -> str:
    """What a target's label says. Total cover is an icon."""
    sign = mark.cover.fraction
    if mark.chance is None:
        return sign
    chance = percent(mark.chance)
    if mark.is_save and in_full:
        chance = tr("saves {chance}", chance=chance)
    return joined(sign, mark.defence, chance) if in_full else f"{sign} {chance}".strip()


def paint_odds(
    painter: QPainter,
    token: QRectF,
    mark: TargetOdds,
    chosen: bool,
    in_full: bool,
    taken: list[QRectF],
) -> QRectF:
    """Beside the token, clear of all that is `taken`. With no room, it is left to the status line.

    Returns the place that the label took.
    """
    icon = "wall" if mark.cover == Cover.TOTAL else "turn" if mark.needs_turn else ""
    icon = "shield" if mark.is_save and not in_full else icon
    tone = "muted" if mark.chance is None else "accent" if chosen else "text"
    text, device = odds_text(mark, in_full), painter.device()
    if not (text or icon):
        return QRectF()
    pill = _pill(text, tone, icon, device.devicePixelRatioF(), colours().dark)
    size, middle = pill.deviceIndependentSize(), token.center()
    centred = max(0, min(middle.x() - size.width() / 2, device.width() - size.width()))
    level = middle.y() - _PILL_HEIGHT / 2
    corners = (
        (centred, token.top() - _PILL_HEIGHT),
        (centred, token.bottom()),
        (token.right(), level),
        (token.left() - size.width(), level),
    )
    view = QRectF(0, 0, device.width(), device.height())
    for x, y in corners:
        place = QRectF(QPointF(x, y), size)
        if view.contains(place) and not any(map(place.adjusted(2, 1, -2, -1).intersects, taken)):
            painter.drawPixmap(place.topLeft().toPoint(), pill)
            return place
    return QRectF()


def paint_marked_area(painter: QPainter, view: Canvas, area: MarkedArea) -> None:
    theme = colours()
    colour = theme.teams[3] if area.stays else theme.warn
    fill = _CLOUD if area.obscures else None
    if area.shows_through:
        colour, fill = _GLASS, faded(_GLASS, 0.3)
    if fill:
        for x, y in area.cells:
            painter.fillRect(QRectF(view.to_widget(x, y), view.to_widget(x + 1, y + 1)), fill)
    paint_cells(painter, view, area.cells, colour, area.is_aura)


def area_label(area: MarkedArea) -> str:
    return joined(render(area.name), tr("{n} hp", n=area.hp) if area.hp else None)


def _label_points(area: MarkedArea) -> list[tuple[float, float]]:
    """The top edges of its cells, from the middle of its top row on; then their centres, and their
    bottom edges. The centres come first in what can be broken, where nobody stands."""
    middle = sum(x for x, _ in area.cells) / len(area.cells)
    cells = sorted(area.cells, key=lambda cell: (cell[1], abs(cell[0] - middle), cell[0]))
    depths = (0.5, 0, 1) if area.hp else (0, 0.5, 1)
    return [(x + 0.5, y + depth) for depth in depths for x, y in cells]


def paint_area_names(
    painter: QPainter, view: Canvas, areas: Iterable[MarkedArea], taken: list[QRectF]
) -> list[QRectF]:
    """Each where it is clear of what is `taken`, or else not at all. Returns their places.

    An ability that both changes the grid and stays is named once. A wall's later sections give
    only their hit points.
    """
    named: set[tuple[str, Point]] = set()
    places: list[QRectF] = []
    for area in areas:
        if not (area.name and area.cells) or (key := (render(area.name), min(area.cells))) in named:
            continue
        is_named = any(name == key[0] for name, _ in named)
        named.add(key)
        text = tr("{n} hp", n=area.hp) if area.hp and is_named else area_label(area)
        pill = _pill(text, "muted", "", view.devicePixelRatioF(), colours().dark)
        size = pill.deviceIndependentSize()
        offset = QPointF(size.width(), size.height()) / 2
        spots = (QRectF(view.to_widget(*at) - offset, size) for at in _label_points(area))
        in_view = [spot for spot in spots if view.rect().toRectF().contains(spot)]
        clear = (spot for spot in in_view if not any(map(spot.intersects, (*taken, *places))))
        if place := next(clear, None):
            places.append(place)
            painter.drawPixmap(place.topLeft().toPoint(), pill)
    return places


def paint_pill(painter: QPainter, top: QPointF, text: str, tone: str, icon: str = "") -> None:
    """A small label, with the middle of its top edge at `top` or as near as is in view."""
    device = painter.device()
    pill = _pill(text, tone, icon, device.devicePixelRatioF(), colours().dark)
    width = pill.deviceIndependentSize().width()
    x = max(0, min(top.x() - width / 2, device.width() - width))
    painter.drawPixmap(round(x), max(0, round(top.y())), pill)


@lru_cache(maxsize=512)
def _pill(text: str, tone: str, icon: str, ratio: float, dark: bool) -> QPixmap:
    letters, theme = font(11, strong=True), colours()
    indent = _PILL_ICON + bool(text) if icon else 0
    width = QFontMetricsF(letters).horizontalAdvance(text) + indent + 8
    pixmap = blank_pixmap(width, _PILL_HEIGHT, ratio)
    rect = QRectF(0.5, 0.5, width - 1, _PILL_HEIGHT - 1)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        is_quiet = tone == "muted"
        ink = theme.muted if is_quiet else theme.surface
        painter.setPen(theme.outline if is_quiet else theme.surface)
        painter.setBrush(theme.surface if is_quiet else getattr(theme, tone))
        painter.drawRoundedRect(rect, 5, 5)
        if icon:
            paint_icon(painter, QRectF(4, 2, _PILL_ICON, _PILL_ICON), icon, ink)
        painter.setPen(ink)
        painter.setFont(letters)
        painter.drawText(rect.adjusted(indent, 0, 0, 0), Qt.AlignmentFlag.AlignCenter, text)
    return pixmap
