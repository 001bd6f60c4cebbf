"""The control for text of many lines."""

from PySide6.QtCore import QSizeF, Qt
from PySide6.QtWidgets import QTextEdit

from broquel.core.fields import Text
from broquel.core.messages import render
from broquel.ui.editors.controls import Control

_HEIGHTS = (52, 420)


class NotesControl(Control[Text]):
    """It grows with its text, so that the page scrolls rather than a box inside it."""

    def build(self) -> None:
        self.widget = self._edit = QTextEdit()
        self._edit.setAccessibleName(render(self.field.label))
        self._edit.setAcceptRichText(False)
        self._edit.setTabChangesFocus(True)
        self._edit.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._edit.setFixedHeight(_HEIGHTS[0])
        self._edit.document().setDocumentMargin(2)
        self._edit.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._edit.textChanged.connect(self._typed)

    def display(self, value: str) -> None:
        self._edit.blockSignals(True)
        self._edit.setPlainText(value)
        self._edit.blockSignals(False)

    def _typed(self) -> None:
        self.put(self._edit.toPlainText(), typed=True)

    def _fit(self, size: QSizeF) -> None:
        least, most = _HEIGHTS
        self._edit.setFixedHeight(max(least, min(most, round(size.height()) + 10)))
