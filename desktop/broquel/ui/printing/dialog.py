"""The print dialog. Its preview shows the very bytes that are exported or printed."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct
from PySide6.QtCore import Qt
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import QCheckBox, QDialog, QListWidget, QProgressBar, QVBoxLayout, QWidget

from broquel.app.library.workspace import Workspace
from broquel.app.paper_size import local_paper
from broquel.app.printing import PrintOptions
from broquel.core.board.cell_sizes import CELL_SIZES
from broquel.core.errors import BroquelError
from broquel.core.file_writing import write_file
from broquel.core.languages import LANGUAGES, current_language, in_language
from broquel.core.messages import counted, msg_in, render, tr
from broquel.core.progress import Progress
from broquel.pdf.painting import Printed
from broquel.ui.kit.buttons import check_box
from broquel.ui.kit.dialogs import Dialog
from broquel.ui.kit.faults import report
from broquel.ui.kit.files import ask_to_save
from broquel.ui.kit.inputs import ComboBox, Segmented
from broquel.ui.kit.jobs import JobDialog
from broquel.ui.kit.layouts import STRETCH, boxed, column, labelled, row
from broquel.ui.kit.notices import Banner, Toast
from broquel.ui.kit.text import muted
from broquel.ui.printing.document_job import DocumentJob
from broquel.ui.printing.preview import Preview
from broquel.ui.printing.printer import has_print_dialog, new_printer, send

_PAPER_SETTING, _CELL_SETTING = "paper", "map cell"
_WORKING_SETTING, _WALLS_SETTING = "print working", "print walls"
_SIZE = (980, 640)
_SIDE_WIDTH = 230
_MAX_WARNINGS = 4


class DocumentChoice(Struct, frozen=True):
    """A document that the dialog can make."""

    title: str
    subject: str
    """Whom or what it is about, for the name of its file."""
    pdf: Callable[[PrintOptions], Printed]
    markdown: Callable[[], str] | None = None
    has_cells: bool = False
    """It is a map, whose cells are printed at the size that the GM chooses."""
    has_working: bool = False
    """It can show how its numbers are worked out."""
    has_optional_walls: bool = False
    """It is a map whose picture may lack some of the board's walls."""


class PrintDialog(Dialog):
    """Opens with the first document chosen. Enter exports it."""

    def __init__(
        self, parent: QWidget, workspace: Workspace, choices: Sequence[DocumentChoice]
    ) -> None:
        super().__init__(parent, tr("Print or export"))
        self._workspace, self._document_choices = workspace, choices
        self._printed: Printed | None = None
        self._waiting: Callable[[Printed], object] | None = None
        """What the GM has asked for, while the document is still being made."""
        self._job = DocumentJob(self)
        self._job.advanced.connect(self._advance)
        self._job.made.connect(self._show)
        self._job.failed.connect(self._fail)
        self._preview, self._banner = Preview(), Banner()
        self._bar, self._status = QProgressBar(), muted()
        self._bar.setAccessibleName(tr("Making the document"))
        self._bar.setFixedWidth(160)
        side = boxed(self._choices())
        side.setFixedWidth(_SIDE_WIDTH)
        self.body.addLayout(row(side, (column(self._banner, (self._preview, 1)), 1), spacing=14))
        self._buttons()
        screen = self.screen().availableSize()
        self.resize(min(_SIZE[0], screen.width() - 40), min(_SIZE[1], screen.height() - 60))
        self._make_document()
        self.open()
        self._documents.setFocus()

    def _choices(self) -> QVBoxLayout:
        self._documents = QListWidget()
        self._documents.setAccessibleName(tr("Document"))
        self._documents.addItems(
            [document_choice.title for document_choice in self._document_choices]
        )
        self._documents.setCurrentRow(0)
        self._documents.setFixedHeight(
            self._documents.fontMetrics().height() * len(self._document_choices) * 3 // 2 + 16
        )
        self._documents.currentRowChanged.connect(self._make_document)
        paper = self._workspace.setting(_PAPER_SETTING) or local_paper()
        self._paper = Segmented(
            tr("Paper"), [("a4", "A4"), ("letter", msg_in("paper size", "Letter"))], paper
        )
        self._paper.chosen.connect(partial(self._workspace.remember, _PAPER_SETTING))
        self._language = ComboBox(tr("Language"), list(LANGUAGES.items()), current_language())
        sizes = [(key, size.label) for key, size in CELL_SIZES.items()]
        self._cell = Segmented(tr("Cell"), sizes, self._workspace.setting(_CELL_SETTING))
        self._cell.chosen.connect(partial(self._workspace.remember, _CELL_SETTING))
        self._cell_row = labelled(tr("Cell"), self._cell)
        for choice in (self._paper, self._cell, self._language):
            choice.chosen.connect(self._make_document)
        self._working = self._remembered_box(tr("Show the working"), _WORKING_SETTING)
        self._walls = self._remembered_box(tr("Walls over the picture"), _WALLS_SETTING)
        whole = check_box(tr("Show whole pages"))
        whole.toggled.connect(self._preview.show_whole_page)
        return column(
            labelled(tr("Document"), self._documents),
            labelled(tr("Paper"), self._paper),
            self._cell_row,
            labelled(tr("Language"), self._language),
            self._working,
            self._walls,
            whole,
            STRETCH,
            spacing=12,
        )

    def _remembered_box(self, text: str, setting: str) -> QCheckBox:
        box = check_box(text, bool(self._workspace.setting(setting)))
        box.toggled.connect(partial(self._workspace.remember, setting))
        box.toggled.connect(self._make_document)
        return box

    def _buttons(self) -> None:
        self.footer.insertWidget(0, self._status)
        self.footer.insertWidget(1, self._bar)
        self.add_button(tr("Cancel"), self.reject)
        if self._document_choices[0].markdown:
            self.add_button(tr("Export Markdown…"), self._export_markdown)
        self._outputs = [
            self.add_button(tr("Print…"), lambda: self._when_made(self._ask_for_printer)),
            self.add_button(tr("Export PDF…"), self._export, "primary"),
        ]

    def _allow_output(self, is_allowed: bool) -> None:
        for output in self._outputs:
            output.setEnabled(is_allowed)

    @property
    def _choice(self) -> DocumentChoice:
        return self._document_choices[self._documents.currentRow()]

    @property
    def _file_name(self) -> str:
        return " - ".join(filter(None, (self._choice.subject, self._choice.title)))

    def _make_document(self) -> None:
        document_choice, paper, language = (
            self._choice,
            str(self._paper.key()),
            str(self._language.key()),
        )
        cell, working = str(self._cell.key()), self._working.isChecked()
        self._working.setVisible(document_choice.has_working)
        walls = self._walls.isChecked()
        self._walls.setVisible(document_choice.has_optional_walls)
        self._cell_row.setVisible(document_choice.has_cells)

        def job(progress: Progress) -> Printed:
            with in_language(language):
                return document_choice.pdf(PrintOptions(paper, progress, cell, working, walls))

        self._printed = self._waiting = None
        self._allow_output(True)
        self._banner.hide()
        self._status.setText(tr("Making the document…"))
        self._bar.setRange(0, 0)
        self._bar.show()
        self._job.start(job)

    def _advance(self, done: int, total: int) -> None:
        self._bar.setRange(0, total)
        self._bar.setValue(done)

    def _show(self, printed: Printed) -> None:
        self._printed = printed
        self._bar.hide()
        self._status.setText(render(counted("{n} page", "{n} pages", printed.pages)))
        self._preview.show_pdf(printed.content)
        if printed.warnings:
            self._banner.announce("\n".join(map(render, printed.warnings[:_MAX_WARNINGS])))
        waiting, self._waiting = self._waiting, None
        if waiting:
            waiting(printed)

    def _fail(self, error: BaseException) -> None:
        self._waiting = None
        self._bar.hide()
        self._status.setText(tr("The document could not be made."))
        self._preview.clear()
        self._allow_output(False)
        if isinstance(error, BroquelError):
            self._banner.announce(str(error), tone="bad")
        else:
            report(error, self)

    def _when_made(self, then: Callable[[Printed], object]) -> None:
        if self._printed:
            then(self._printed)
        elif self._job.is_busy:
            self._waiting = then
            self._status.setText(tr("Waiting for the document to be made…"))

    def _export(self) -> None:
        def chosen(path: Path) -> None:
            self._when_made(
                lambda printed: self._save(path, printed.content, bool(printed.warnings))
            )

        ask_to_save(
            self, tr("Export PDF"), self._file_name, [(tr("PDF documents"), "*.pdf")], chosen
        )

    def _export_markdown(self) -> None:
        def chosen(path: Path) -> None:
            assert self._choice.markdown
            with in_language(str(self._language.key())):
                text = self._choice.markdown()
            self._save(path, text.encode(), has_warnings=False)

        ask_to_save(self, tr("Export Markdown"), self._file_name, [("Markdown", "*.md")], chosen)

    def _save(self, path: Path, content: bytes, has_warnings: bool) -> None:
        """The dialog stays open while it has something to tell."""
        try:
            write_file(path, content)
        except BroquelError as error:
            self._banner.announce(str(error), tone="bad")
            return
        Toast(
            self if has_warnings else self.parentWidget() or self,
            tr("Saved {name}", name=path.name),
        )
        if not has_warnings:
            self.accept()

    def _ask_for_printer(self, printed: Printed) -> None:
        printer = new_printer(self._file_name, str(self._paper.key()))
        if not has_print_dialog(printer):
            self._banner.announce(tr("This computer has no printer. Export a PDF instead."))
            return
        dialog = QPrintDialog(printer, self)
        dialog.setMinMax(1, printed.pages)
        job = partial(send, printed.content, printer)
        dialog.accepted.connect(
            lambda: JobDialog(self, tr("Printing"), job, lambda _: self.accept())
        )
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        QDialog.open(dialog)  # QPrintDialog.open needs a slot.

    def done(self, result: int) -> None:
        self._job.stop()
        super().done(result)
