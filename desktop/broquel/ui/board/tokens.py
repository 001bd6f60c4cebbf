"""How a combatant looks on a board. A player's character is round, and the GM's are square."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import product

from msgspec import Struct
from PySide6.QtCore import QMarginsF, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen, QPixmap

from broquel.app.library.workspace import Workspace
from broquel.core import sheet
from broquel.core.arithmetic import number
from broquel.core.board.reach import FACINGS
from broquel.core.fields import Record
from broquel.core.fight.roster import known_teams, team_label
from broquel.core.fight.state import Combatant, Fight
from broquel.core.game import Game, HealthGauge
from broquel.core.messages import Words, msg, render
from broquel.core.phrases import joined
from broquel.ui.editors.pictures import kept_picture
from broquel.ui.kit.charts import paint_health
from broquel.ui.kit.colours import colours
from broquel.ui.kit.icons import paint_icon
from broquel.ui.kit.painting import blank_pixmap, downscaled
from broquel.ui.kit.theme import font

MIN_DETAILED_SIDE = 22
"""Pixels a side from which a token has room for its name and its badges."""
_SMALLEST = 8
OVERHANG = 8
"""Pixels by which a token's edge and arrowhead can reach past its cells."""
_SMALLEST_TYPE = 8
_FADED = 0.4
_FALLEN_ICONS = {"dying": "heart", "stable": "moon"}
_MAX_CACHED = 600
_NUMBERED = re.compile(r"(.+?)( [0-9]+)")
_CENTRED = Qt.AlignmentFlag.AlignCenter


def team_colours(fight: Fight) -> dict[str, QColor]:
    teams = known_teams(fight.combatants.values())
    return {team: colours().team(position) for position, team in enumerate(teams)}


class _TokenStyle(Struct, frozen=True):
    """All that a token's picture depends on."""

    side: int
    name: str
    initials: str
    captioned: bool
    colour: str
    is_player: bool
    portrait: str
    facing: str
    health: tuple[int, int]
    out: bool
    fallen_icon: str
    secret: bool
    conditions: tuple[str, ...]
    elevation: int


class _Drawn(Struct, frozen=True):
    pixmap: QPixmap
    lettering: list[QRectF]
    """Where on it the name, the initials and the badges are."""


class Tokens:
    """Paints tokens. Pictures are cached, since most are the same from one step to the next."""

    def __init__(self, game: Game, workspace: Workspace, for_players: bool) -> None:
        self.game, self.workspace, self.for_players = game, workspace, for_players
        self.gauge: Callable[[Combatant], HealthGauge] = game.health.gauge
        self.picture = lru_cache(maxsize=64)(lambda id: _picture(workspace, id))
        self._drawn: dict[_TokenStyle, _Drawn] = {}
        self.colours: dict[str, QColor] = {}
        self._screen = (1.0, 1.0)
        self._rulings: Record = {}
        self._initials: Mapping[str, str] = {}

    def prepare(self, fight: Fight, ratio: float, scale: float) -> None:
        """Set the teams' colours, and drop cached pictures if the zoom or pixel ratio changed."""
        self.colours, self._rulings = team_colours(fight), fight.rulings
        self._initials = initials(tuple(fighter.name for fighter in fight.present))
        if (ratio, scale) != self._screen or len(self._drawn) > _MAX_CACHED:
            self._screen, self._drawn = (ratio, scale), {}

    def describe(self, fighter: Combatant) -> str:
        parts: list[Words] = [fighter.name, team_label(fighter.team)]
        parts += [self.gauge(fighter).label, *(c.label for c in fighter.conditions)]
        if fighter.elevation:
            parts.append(msg("elevation {n}", n=fighter.elevation))
        if fighter.secret:
            parts.append(msg("secret"))
        if not fighter.gives_cover:
            parts.append(msg("gives no cover"))
        return joined(*parts)

    def paint(self, painter: QPainter, rect: QRectF, fighter: Combatant, on_grid: bool) -> None:
        corner, drawn = self._placed(rect, fighter, on_grid)
        painter.setOpacity(_FADED if self._is_faded(fighter) else 1)
        painter.drawPixmap(corner, drawn.pixmap)
        painter.setOpacity(1)

    def lettering(self, rect: QRectF, fighter: Combatant) -> list[QRectF]:
        """The places of what is written on a token of a grid, which nothing should cover."""
        corner, drawn = self._placed(rect, fighter, on_grid=True)
        return [place.translated(corner) for place in drawn.lettering]

    def _is_faded(self, fighter: Combatant) -> bool:
        """Fallen foes still fill their cells, but the players' board lets them fade."""
        return self.for_players and fighter.out and not fighter.is_player

    def _placed(self, rect: QRectF, fighter: Combatant, on_grid: bool) -> tuple[QPoint, _Drawn]:
        gauge, side = self.gauge(fighter), max(_SMALLEST, round(rect.width()))
        state = self.game.health.state(fighter, self._rulings)
        is_past_help = fighter.out and state not in _FALLEN_ICONS
        marks = () if is_past_help else (c for c in fighter.conditions if not c.is_aura)
        look = _TokenStyle(
            side,
            fighter.name,
            self._initials.get(fighter.name) or _short(fighter.name, 1),
            on_grid and not self._is_faded(fighter),
            self.colours[fighter.team].name(),
            fighter.is_player,
            sheet.PORTRAIT.of(fighter.sheet),
            fighter.facing if self.game.has_facing else "",
            (gauge.left, gauge.full),
            fighter.out,
            _FALLEN_ICONS.get(state, "skull"),
            fighter.secret,
            tuple(render(condition.label) for condition in marks),
            fighter.elevation,
        )
        if look not in self._drawn:
            self._drawn[look] = _drawn(look, self.picture(look.portrait), self._screen[0])
        reach = side / 2 + OVERHANG
        return (rect.center() - QPointF(reach, reach)).toPoint(), self._drawn[look]


def _picture(workspace: Workspace, id: str) -> QPixmap | None:
    if not id:
        return None
    return kept_picture(workspace, id)


def _drawn(look: _TokenStyle, portrait: QPixmap | None, ratio: float) -> _Drawn:
    pixmap = blank_pixmap(look.side + 2 * OVERHANG, look.side + 2 * OVERHANG, ratio)
    cell = QRectF(OVERHANG, OVERHANG, look.side, look.side)
    is_detailed = look.side >= MIN_DETAILED_SIDE
    caption = min(15.0, max(11.0, look.side * 0.27)) if is_detailed and look.captioned else 0
    inset = look.side * (0.12 if look.facing else 0.07 if caption else 0.04)
    body = cell.marginsRemoved(QMarginsF(inset, inset, inset, inset))
    with QPainter(pixmap) as painter:
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        if look.facing and not look.out:
            _facing(painter, cell, look)
        face = body.adjusted(0, 0, 0, -(caption and caption + 3 - inset))
        _body(painter, body, face, look, portrait)
        lettering = _badges(painter, cell, look, face) if is_detailed else []
        name = look.name
        if not (look.out or portrait) and body.width() >= 11:
            if place := _initials(painter, face, look, lettering):
                lettering.append(place)
            else:
                name = look.initials
        if caption:
            lettering.append(_caption(painter, cell, look, name, caption))
    return _Drawn(pixmap, lettering)


def _facing(painter: QPainter, cell: QRectF, look: _TokenStyle) -> None:
    reach = look.side / 2
    arrow = [QPointF(0, -reach * 1.16), QPointF(reach * 0.5, -reach * 0.55)]
    painter.save()
    painter.translate(cell.center())
    painter.rotate(90 * FACINGS.index(look.facing))
    painter.setPen(QPen(colours().surface, 1))
    painter.setBrush(colours().text)
    painter.drawPolygon([*arrow, QPointF(-reach * 0.5, -reach * 0.55)])
    painter.restore()


def _body(
    painter: QPainter, body: QRectF, face: QRectF, look: _TokenStyle, portrait: QPixmap | None
) -> None:
    theme, outline = colours(), QPainterPath()
    colour = theme.disabled if look.out else QColor(look.colour)
    radius = body.width() * (0.5 if look.is_player else 0.2)
    outline.addRoundedRect(body, radius, radius)
    is_hollow = look.secret or look.out
    # An edge in the surface's colour sets it off from a map's picture.
    painter.strokePath(outline, QPen(theme.surface, max(2.0, min(5.5, body.width() / 7))))
    painter.fillPath(outline, theme.soft(colour, 0.2) if is_hollow else colour)
    if look.out:
        side = min(face.width(), face.height()) * 0.8
        paint_icon(
            painter,
            _square(face.center(), side),
            look.fallen_icon,
            theme.bad if look.fallen_icon == "heart" else theme.muted,
        )
    elif portrait:
        painter.save()
        painter.setClipPath(outline)
        portrait = downscaled(portrait, body.width() * painter.device().devicePixelRatioF())
        side = min(portrait.width(), portrait.height())
        painter.drawPixmap(body, portrait, QRectF((portrait.width() - side) / 2, 0, side, side))
        painter.restore()
    style = Qt.PenStyle.DashLine if look.secret else Qt.PenStyle.SolidLine
    painter.strokePath(outline, QPen(colour, max(1.0, min(2.5, body.width() / 16)), style))


def _initials(
    painter: QPainter, face: QRectF, look: _TokenStyle, badges: list[QRectF]
) -> QRectF | None:
    """As large as they fit clear of the badges. Returns their place, or None if there is none."""
    rooms = [face]
    if badges:
        under, between, middle = QRectF(face), QRectF(face), face.center().x()
        under.setTop(badges[0].bottom())
        between.setLeft(max([face.left(), *(b.right() for b in badges if b.center().x() < middle)]))
        between.setRight(min([face.right(), *(b.x() for b in badges if b.center().x() > middle)]))
        rooms += [under, between]
    largest = max(_SMALLEST_TYPE, round(min(face.width() * 0.42, face.height() * 0.8)))
    for size, room in product(range(largest, _SMALLEST_TYPE - 1, -1), rooms):
        painter.setFont(font(size, strong=True))
        place = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(look.initials), size * 0.9)
        place.moveCenter(room.center())
        if not badges or (room.contains(place) and not any(map(place.intersects, badges))):
            painter.setPen(colours().text if look.secret else colours().on_accent)
            painter.drawText(place, _CENTRED | Qt.TextFlag.TextDontClip, look.initials)
            return place
    return None


@lru_cache(maxsize=4)
def initials(names: tuple[str, ...]) -> Mapping[str, str]:
    """By name. Copies of two kinds that would look alike, as G1 and G1, take a second letter."""
    uses = Counter(_short(name, 1) for name in set(names))
    return {name: _short(name, 1 if uses[_short(name, 1)] == 1 else 2) for name in names}


def _short(name: str, letters: int) -> str:
    numbered = _NUMBERED.fullmatch(name)
    return name[:letters] + numbered[2].strip()[-2:] if numbered else name[:2]


def elided_name(name: str, metrics: QFontMetricsF, width: float) -> str:
    """The name cut to `width`. A copy keeps its number, which is what tells it from the others."""
    numbered = _NUMBERED.fullmatch(name)
    stem, tail = (numbered[1], numbered[2]) if numbered else (name, "")
    room = width - metrics.horizontalAdvance(tail)
    return metrics.elidedText(stem, Qt.TextElideMode.ElideRight, room) + tail


def _caption(
    painter: QPainter, cell: QRectF, look: _TokenStyle, name: str, height: float
) -> QRectF:
    # It stops short of the edge that a token facing south points over.
    bottom = cell.bottom() - (3 if look.facing == "S" else 0)
    painter.setFont(font(round(height) - 2, strong=True))
    metrics = QFontMetricsF(painter.font())
    name = elided_name(name, metrics, cell.width() - 2)
    width = max(cell.width() * 0.76, metrics.horizontalAdvance(name) + 4)
    plate = QRectF(cell.center().x() - width / 2, bottom - height - 3, width, height + 3)
    painter.setPen(QPen(colours().outline, 0.6))
    painter.setBrush(colours().surface)
    painter.drawRoundedRect(plate, 3, 3)
    painter.setPen(colours().muted if look.out else colours().text)
    painter.drawText(plate.adjusted(-2, 2, 2, 0), _CENTRED, name)
    paint_health(painter, QRectF(plate.x(), plate.y(), width, 3), *look.health)
    return plate


def _badges(painter: QPainter, cell: QRectF, look: _TokenStyle, face: QRectF) -> list[QRectF]:
    """In the top corners of its own cells, clear of its neighbours. Returns their places."""
    theme, places = colours(), []
    side = min(17.0, max(11.0, look.side * 0.3), face.bottom() - cell.top())
    right = QRectF(cell.right() - side, cell.top(), side, side)
    left = QRectF(cell.left(), cell.top(), side, side)
    if look.conditions:
        text = (
            look.conditions[0][:1].upper()
            if len(look.conditions) == 1
            else str(len(look.conditions))
        )
        _badge(painter, right, theme.warn, text)
        places.append(right)
    if look.elevation:
        _badge(painter, left, theme.text, number(look.elevation, signed=True))
    elif look.secret:
        _badge(painter, left, theme.text, "")
        paint_icon(painter, _square(left.center(), side * 0.8), "eye-off", theme.surface)
    return [*places, left] if look.elevation or look.secret else places


def _badge(painter: QPainter, rect: QRectF, colour: QColor, text: str) -> None:
    painter.setPen(QPen(colours().surface, 1))
    painter.setBrush(colour)
    painter.drawEllipse(rect.adjusted(0.5, 0.5, -0.5, -0.5))
    painter.setFont(font(max(7, round(rect.height() * 0.7)), strong=True))
    painter.drawText(rect.adjusted(-4, 0, 4, 0), _CENTRED, text)


def _square(centre: QPointF, side: float) -> QRectF:
    return QRectF(centre.x() - side / 2, centre.y() - side / 2, side, side)
