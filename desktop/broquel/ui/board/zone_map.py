"""Laying out zones: a card for each, with a row for everyone in it."""

from collections.abc import Sequence
from functools import reduce

from PySide6.QtCore import QPointF, QRectF

from broquel.core.board.layout import spots
from broquel.core.board.zones import Spot, Zones
from broquel.core.fight.state import Combatant

PITCH = (176, 120)
"""Pixels, at full size, between zones whose spots are 1 apart."""
_WIDTH, HEADER, _ROW, _PADDING, _GAP = 148, 30, 38, 4, 24
_SNAP = 10


def spot_at(point: QPointF) -> Spot:
    return round(point.x() / PITCH[0] * _SNAP) / _SNAP, round(point.y() / PITCH[1] * _SNAP) / _SNAP


class ZoneMap:
    """Where each card and each row is. A crowded zone pushes down those under it."""

    def __init__(self, zones: Zones, fighters: Sequence[Combatant]) -> None:
        self.zones, self.spots = zones, spots(zones)
        self.boxes: dict[str, QRectF] = {}
        self.rows: dict[str, QRectF] = {}
        for name, (x, y) in sorted(self.spots.items(), key=lambda entry: entry[1][1]):
            inside = [fighter for fighter in fighters if fighter.at == name]
            height = HEADER + max(len(inside) * _ROW, _ROW // 2) + _PADDING
            box = QRectF(x * PITCH[0] - _WIDTH / 2, y * PITCH[1] - HEADER, _WIDTH, height)
            above = (
                b.bottom() + _GAP for b in self.boxes.values() if abs(b.x() - box.x()) < _WIDTH
            )
            box.moveTop(max(box.top(), max(above, default=box.top())))
            self.boxes[name] = box
            for position, fighter in enumerate(inside):
                top = box.top() + HEADER + position * _ROW
                self.rows[fighter.id] = QRectF(box.x() + _PADDING, top, _WIDTH - 2 * _PADDING, _ROW)
        self.extent = reduce(QRectF.united, self.boxes.values(), QRectF())

    def zone_at(self, point: QPointF) -> str | None:
        return next((name for name, box in self.boxes.items() if box.contains(point)), None)
