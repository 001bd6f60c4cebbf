"""A character's portrait, which is also the button that changes it."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent, QPixmap
from PySide6.QtWidgets import QAbstractButton

from broquel.app.library.workspace import Workspace
from broquel.app.prep.drafts import DraftField
from broquel.core import sheet
from broquel.core.messages import msg, render, tr
from broquel.ui.editors import on_demand
from broquel.ui.kit.buttons import action, popup_menu
from broquel.ui.kit.colours import colours
from broquel.ui.kit.icons import paint_icon
from broquel.ui.kit.text import set_tip

_SIDE = 80


class Portrait(QAbstractButton):
    def __init__(self, workspace: Workspace, character: DraftField) -> None:
        super().__init__()
        self._workspace = workspace
        self._draft_field = character.at(sheet.PORTRAIT.key)
        self._id: str | None = None
        self.picture: QPixmap | None = None
        self.setFixedSize(_SIDE, _SIDE)
        self.setAccessibleName(render(sheet.PORTRAIT.label))
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        set_tip(self, tr("Choose a portrait"))
        self.clicked.connect(self._offer)

    def refresh(self) -> None:
        id = self._draft_field.get()
        if id != self._id:
            self._id, self.picture = id, None
            if id:
                self.picture = on_demand.pictures.kept_picture(self._workspace, id)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, frame = colours(), QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        outline = QPainterPath()
        outline.addRoundedRect(frame, 8, 8)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(outline, theme.hover)
            if self.picture:
                painter.setClipPath(outline)
                painter.drawPixmap(0, 0, self._cropped_square(self.picture))
                painter.setClipping(False)
            else:
                name = "picture" if self.underMouse() else "character"
                paint_icon(painter, frame.adjusted(22, 22, -22, -22), name, theme.disabled)
            painter.setPen(theme.accent if self.hasFocus() or self.underMouse() else theme.border)
            painter.drawPath(outline)

    def _cropped_square(self, picture: QPixmap) -> QPixmap:
        """A square from the top of a tall picture, where the face is, or the middle of a wide."""
        side, ratio = min(picture.width(), picture.height()), self.devicePixelRatioF()
        square = picture.copy((picture.width() - side) // 2, 0, side, side)
        scaled = square.scaledToWidth(
            round(_SIDE * ratio), Qt.TransformationMode.SmoothTransformation
        )
        scaled.setDevicePixelRatio(ratio)
        return scaled

    def _offer(self) -> None:
        if not self._id:
            self._choose()
            return
        menu = popup_menu(self)
        action(menu, tr("Choose another picture…"), self._choose, icon="picture")
        action(menu, tr("Remove the portrait"), self._remove, icon="delete")

    def _choose(self) -> None:
        on_demand.pictures.choose_picture(
            self,
            self._workspace,
            tr("Choose a portrait"),
            on_demand.pictures.PORTRAIT_SIDE,
            self._take,
        )

    def _take(self, id: str) -> None:
        self._draft_field.put(id, msg("Choose a portrait"))

    def _remove(self) -> None:
        self._draft_field.put(None, msg("Remove the portrait"))
