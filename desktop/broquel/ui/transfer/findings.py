"""The preview's report: what became of each part of the files, the gravest first."""

from PySide6.QtWidgets import QWidget

from broquel.app.transfer.import_draft import Read
from broquel.core.messages import msg, render, tr
from broquel.exchange.report import FATES, Finding
from broquel.ui.kit.inputs import Segmented
from broquel.ui.kit.layouts import STRETCH, clear, column, row
from broquel.ui.kit.text import label
from broquel.ui.kit.text_table import Row, TextTable

_NOTICES = "notices"
_ORDER = ("unread", "doubt", _NOTICES, "left", "text", "rules")


class FindingList(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._groups: dict[object, list[tuple[str, Finding]]] = {}
        self._shown: list[tuple[str, Finding]] = []
        self._filters = row()
        columns = (tr("Name"), 170), (tr("Part"), 140), (tr("Where"), 190), (tr("Details"), 200)
        self._list = TextTable(tr("Report"), columns)
        self._whole = label(wrap=True)
        self._list.row_changed.connect(self._tell)
        column(8, self._filters, (self._list, 1), self._whole, on=self)

    def show_files(self, files: Read) -> None:
        titles = {str(fate): title for fate, title in FATES.items()} | {_NOTICES: msg("Guesses")}
        self._groups = {key: [] for key in titles}
        for name, reading in files:
            for finding in reading.report:
                key = _NOTICES if finding.is_notice else finding.fate
                self._groups[key].append((name if len(files) > 1 else "", finding))
        order = [key for key in _ORDER if self._groups[key]]
        options = [
            (key, msg("{title} ({n})", title=titles[key], n=len(self._groups[key])))
            for key in order
        ]
        clear(self._filters)
        if options:
            filters = Segmented(tr("What became of it"), options)
            filters.chosen.connect(self._show_group)
            self._filters.addLayout(row(filters, STRETCH))
        self._show_group(order[0] if order else "rules")

    def _show_group(self, key: object) -> None:
        shown = self._shown = self._groups[key]
        self._list.show_rows(len(shown), lambda position: _line(*shown[position]))
        self._list.setColumnHidden(2, not any(name or f.place for name, f in shown))
        self._tell(-1)

    def _tell(self, position: int) -> None:
        """The whole of the chosen line, which its row may have cut."""
        is_told = position >= 0 and bool(self._shown[position][1].detail)
        self._whole.setText(
            " ".join(str(self._shown[position][1]).split())[:400] if is_told else ""
        )
        self._whole.setVisible(is_told)


def _line(file: str, finding: Finding) -> Row:
    place = ", ".join(filter(None, map(render, (file, *finding.place))))
    cells = finding.record, finding.field, place, finding.detail
    return cells, finding.fate in ("unread", "doubt")
