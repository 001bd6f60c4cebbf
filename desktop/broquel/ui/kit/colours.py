"""The named colours of the two themes."""

from msgspec import Struct
from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QColor


class Colours(Struct, frozen=True):
    """Each colour from `text` to `teams` is readable as text on the three surfaces."""

    dark: bool
    window: QColor
    surface: QColor
    """Cards, lists and menus."""
    field: QColor
    hover: QColor
    border: QColor
    outline: QColor
    """The stronger border of a control."""
    disabled: QColor
    text: QColor
    muted: QColor
    accent: QColor
    good: QColor
    warn: QColor
    bad: QColor
    teams: tuple[QColor, ...]
    on_accent: QColor
    """Text on a fill of the accent, good, warn, bad or a team's colour."""

    def team(self, position: int) -> QColor:
        return self.teams[position % len(self.teams)]

    def soft(self, colour: QColor, strength: float = 0.13) -> QColor:
        """The surface tinted with `colour`, as a background for ordinary text."""
        # Colours dark enough to read on white are muddy when thinned, so they are brightened.
        return mixed(self.surface, colour if self.dark else _brightened(colour), strength)


def _brightened(colour: QColor) -> QColor:
    return colour.lighter(min(140, max(100, 21500 // max(1, colour.value()))))


def mixed(base: QColor, colour: QColor, share: float) -> QColor:
    return QColor(
        round(base.red() + (colour.red() - base.red()) * share),
        round(base.green() + (colour.green() - base.green()) * share),
        round(base.blue() + (colour.blue() - base.blue()) * share),
    )


LIGHT = Colours(
    dark=False,
    window=QColor("#f3f4f7"),
    surface=QColor("#ffffff"),
    field=QColor("#ffffff"),
    hover=QColor("#e8eaf0"),
    border=QColor("#dfe2e9"),
    outline=QColor("#c3c8d4"),
    disabled=QColor("#9ba2b0"),
    text=QColor("#1d2330"),
    muted=QColor("#5b6475"),
    accent=QColor("#3f5bd0"),
    good=QColor("#1b7a48"),
    warn=QColor("#955c00"),
    bad=QColor("#c0332f"),
    teams=tuple(map(QColor, ("#1f69b8", "#b8451a", "#11776b", "#8446b8", "#7d6a00", "#b5347a"))),
    on_accent=QColor("#ffffff"),
)

DARK = Colours(
    dark=True,
    window=QColor("#16181e"),
    surface=QColor("#1f222a"),
    field=QColor("#191b22"),
    hover=QColor("#2c303b"),
    border=QColor("#2f333e"),
    outline=QColor("#444a59"),
    disabled=QColor("#646b7a"),
    text=QColor("#e4e7ee"),
    muted=QColor("#9ca4b4"),
    accent=QColor("#8da4ff"),
    good=QColor("#5cc98d"),
    warn=QColor("#e6b24f"),
    bad=QColor("#f5837d"),
    teams=tuple(map(QColor, ("#6cb2f7", "#f5976b", "#4fc7b6", "#c39bf0", "#d4c25a", "#f08cc0"))),
    on_accent=QColor("#10162b"),
)


def colours() -> Colours:
    """The colours in use. Ask on each paint, so that a change of theme is followed."""
    application = QCoreApplication.instance()
    return DARK if application is not None and application.property("dark") else LIGHT
