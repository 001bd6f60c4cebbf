"""Drawing zones: a card for each, with a row for everyone in it."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from broquel.core.fight.state import Combatant
from broquel.core.messages import tr
from broquel.core.odds import percent
from broquel.core.phrases import joined
from broquel.ui.board.overlays import paint_ring
from broquel.ui.board.tokens import elided_name
from broquel.ui.board.zone_map import HEADER
from broquel.ui.board.zone_surface import ZoneSurface
from broquel.ui.kit.charts import paint_health
from broquel.ui.kit.colours import colours
from broquel.ui.kit.painting import write
from broquel.ui.kit.theme import font

_TOKEN = 26


def paint_map(painter: QPainter, view: ZoneSurface) -> None:
    theme, layout, viewpoint = colours(), view.map, view.viewpoint
    home = viewpoint.at if viewpoint and isinstance(viewpoint.at, str) else None
    distances = layout.zones.distances(home) if home else {}
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.save()
    painter.translate(view.origin)
    painter.scale(view.scale, view.scale)
    painter.setPen(QPen(theme.disabled, 3))
    for a, b in layout.zones.links:
        painter.drawLine(layout.boxes[a].center(), layout.boxes[b].center())
    seen = QRectF(view.rect())
    for name, box in layout.boxes.items():
        if seen.intersects(view.on_widget(box)):
            _paint_zone(painter, box, name, name == home, _distance(distances, name))
    fighters = view.visible()
    for fighter in fighters:
        _paint_row(painter, view, layout.rows[fighter.id], fighter)
    painter.restore()
    for fighter in fighters:
        row = layout.rows[fighter.id]
        token = QRectF(row.x() + 5, row.y() + 4, _TOKEN, _TOKEN)
        view.tokens.paint(painter, view.on_widget(token), fighter, on_grid=False)
    if not layout.boxes and not view.read_only:
        painter.setPen(theme.muted)
        painter.drawText(seen, Qt.AlignmentFlag.AlignCenter, str(view.game.zone_words.empty_hint))


def _distance(distances: dict[str, int], name: str) -> tuple[str, str]:
    """In words, and in brief for beside a long name."""
    if not distances or distances.get(name) == 0:
        return "", ""
    if name not in distances:
        return tr("no path"), "–"
    return tr("{n} away", n=distances[name]), str(distances[name])


def _paint_zone(
    painter: QPainter, box: QRectF, name: str, is_home: bool, away: tuple[str, str]
) -> None:
    theme, (distance, in_brief) = colours(), away
    painter.setPen(QPen(theme.accent, 1.6) if is_home else QPen(theme.outline, 1))
    painter.setBrush(theme.surface)
    painter.drawRoundedRect(box, 10, 10)
    header = QRectF(box.x() + 10, box.y() + 2, box.width() - 20, HEADER - 2)
    needed = QFontMetricsF(font(15, strong=True)).horizontalAdvance(name)
    needed += QFontMetricsF(font(12)).horizontalAdvance(distance) + 4
    is_crowded = needed > header.width()
    taken = write(
        painter, header, in_brief if is_crowded else distance, theme.muted, 12, right=True
    )
    _write_name(painter, header.adjusted(0, 0, -taken - 4, 0), name, theme.text, 15)


def _paint_row(painter: QPainter, view: ZoneSurface, row: QRectF, fighter: Combatant) -> None:
    theme, frame = colours(), row.adjusted(0, 1, 0, -1)
    if fighter.id in (view.shown.turn, view.plan.who):
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.soft(theme.accent))
        painter.drawRoundedRect(frame, 5, 5)
        paint_ring(painter, frame, theme.accent, Qt.PenStyle.SolidLine)
    elif fighter.id == view.target:
        paint_ring(painter, frame, theme.bad, Qt.PenStyle.DashLine)
    elif fighter.id == view.selected and not view.read_only:
        paint_ring(painter, frame, theme.muted, Qt.PenStyle.DotLine)
    upper = QRectF(row.x() + _TOKEN + 12, row.y() + 2, row.width() - _TOKEN - 15, 17)
    bar = QRectF(row.x() + 5, row.bottom() - 7, _TOKEN, 3.5)
    gauge = view.tokens.gauge(fighter)
    paint_health(painter, bar, gauge.left, gauge.full)
    ink = theme.muted if fighter.out else theme.text
    _write_name(painter, upper, fighter.name, ink, 14)
    text, colour = _note(view, fighter)
    write(painter, upper.translated(0, 16), text, colour, 12)


def _note(view: ZoneSurface, fighter: Combatant) -> tuple[str, QColor]:
    """The actor's weapons that reach it, the chosen one first; else how it is."""
    board_odds, theme = view.board_odds, colours()
    if not view.tokens.for_players and fighter.standing:
        chosen = board_odds.profile.name if board_odds.profile else ""
        if odds := sorted(board_odds.reaching(fighter.id), key=lambda entry: entry[0] != chosen):
            return joined(*(f"{percent(hit)} {name}" for name, hit in odds)), theme.accent
    parts = [*(c.label for c in fighter.conditions), view.tokens.gauge(fighter).label]
    return joined(*parts), theme.muted


def _write_name(painter: QPainter, rect: QRectF, name: str, colour: QColor, size: int) -> None:
    # Rounded down, or `write` might cut it again, and at its number.
    short = elided_name(name, QFontMetricsF(font(size, strong=True)), int(rect.width()))
    write(painter, rect, short, colour, size, strong=True)
