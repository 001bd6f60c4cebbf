"""The warning that stays on screen while the library cannot be written."""

from PySide6.QtWidgets import QWidget

from broquel.app.gate import Gate
from broquel.core.messages import tr
from broquel.storage.problems import StorageError
from broquel.ui.kit.layouts import column
from broquel.ui.kit.notices import Banner


class TroubleBanner(QWidget):
    def __init__(self, parent: QWidget, gate: Gate) -> None:
        super().__init__(parent)
        self._gate = gate
        self._banner: Banner | None = None
        self._may_lose = False
        stop = gate.watchers.add(self._show)
        self.destroyed.connect(lambda: stop())
        self._show(gate.trouble)

    def lets_quit(self) -> bool:
        """Not while changes are unsaved, until the GM has been asked."""
        if self._may_lose or self._gate.retry():
            return True
        from broquel.ui.kit.dialogs import show_message

        show_message(
            self,
            tr("Your last changes are not saved"),
            tr("They will be lost if you quit now. {why}", why=str(self._gate.trouble)),
            (tr("Quit and lose them"), self._give_up),
            (tr("Retry"), self.window().close),
            tone="bad",
        )
        return False

    def _give_up(self) -> None:
        self._may_lose = True
        self.window().close()

    def _show(self, trouble: StorageError | None) -> None:
        if trouble:
            if self._banner is None:
                self._banner = Banner()
                column(self._banner, margin=8, on=self)
            words = tr("Your last changes are not saved yet. {why}", why=str(trouble))
            self._banner.announce(words, (tr("Retry"), self._gate.retry), tone="bad")
        self.setVisible(trouble is not None)
