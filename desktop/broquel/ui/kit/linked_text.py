"""Running text in which some words can be clicked. No markup is read, so a GM's text stays text."""

from collections.abc import Sequence

from msgspec import Struct
from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import (
    QFont,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextLength,
    QTextOption,
    QTextTableCellFormat,
    QTextTableFormat,
)
from PySide6.QtWidgets import QTextBrowser, QWidget

from broquel.core.messages import Words, render
from broquel.ui.kit.buttons import Callback
from broquel.ui.kit.colours import colours
from broquel.ui.kit.text import tooltip
from broquel.ui.kit.theme import font, styled


class TypeSize(Struct, frozen=True):
    pixels: int
    line_height: int
    """As a percentage of the font's own."""


USUAL, SMALL, SMALLEST = TypeSize(13, 100), TypeSize(12, 90), TypeSize(11, 88)
_WITHIN_ONE_LINE = dict.fromkeys(map(ord, "\n\r\u2029\ufdd0\ufdd1"), "\N{LINE SEPARATOR}")
"""At any of these, Qt would start another line of the document."""
_PROPORTIONAL = QTextBlockFormat.LineHeightTypes.ProportionalHeight.value


class Span(Struct, frozen=True):
    """Looks: strong, muted, warn, heading, link, action and spent."""

    text: str
    look: str = ""
    on_click: Callback | None = None
    name: str = ""
    """What a link is called, where its text does not say."""
    tip: Words = ""


class Paragraph(Struct, frozen=True):
    spans: Sequence[Span]
    gap: int = 2
    """The room above it, in pixels."""


class Table(Struct, frozen=True):
    """Centred cells in columns of equal width."""

    rows: Sequence[Sequence[Span]]

    @property
    def spans(self) -> list[Span]:
        return [span for row in self.rows for span in row]


Block = Paragraph | Table


def _shape_of(block: Block) -> object:
    """What must stay the same for its text to be replaced in place."""
    return [len(row) for row in block.rows] if isinstance(block, Table) else block.gap


def _looks(size: TypeSize) -> dict[str, QTextCharFormat]:
    theme, looks = colours(), {}
    for name, colour, is_strong in (
        ("", theme.text, False),
        ("strong", theme.text, True),
        ("muted", theme.muted, False),
        ("warn", theme.warn, True),
        ("heading", theme.muted, True),
        ("link", theme.accent, False),
        ("action", theme.accent, True),
        ("spent", theme.muted, False),
    ):
        face = font(max(10, size.pixels - 2) if name == "heading" else size.pixels, is_strong)
        face.setStrikeOut(name == "spent")
        if name == "heading":
            face.setCapitalization(QFont.Capitalization.AllUppercase)
            face.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, 0.6)
        looks[name] = look = QTextCharFormat()
        look.setForeground(colour)
        look.setFont(face)
    return looks


class LinkedText(QTextBrowser):
    """Tab goes from link to link, and Enter follows one."""

    _shown: Sequence[Sequence[object]] | None = None

    def __init__(self, name: Words) -> None:
        super().__init__()
        self._blocks: Sequence[Block] = ()
        self._shapes: list[object] = []
        self._first_lines: list[int] = []
        """For each block, the number of its first line in the document."""
        self._size, self._looks = USUAL, _looks(USUAL)
        self._heights: dict[tuple[TypeSize, int], float] = {}
        """Of the present text, by its type and its width."""
        self.clicked_link = QWidget(self.viewport())
        """Unseen, at the link last clicked: a popup can be placed beside it."""
        self.clicked_link.hide()
        styled(self, role="flat")
        self.setAccessibleName(render(name))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setOpenLinks(False)
        self.setUndoRedoEnabled(False)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.document().setDocumentMargin(0)
        self.anchorClicked.connect(self._follow)

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        """Only what reads differently is written again, and it stays scrolled as it was."""
        before, self._blocks = self._shown, blocks
        self._shown = [[(s.text, s.look, s.name, s.tip) for s in block.spans] for block in blocks]
        shapes, old_shapes = [_shape_of(block) for block in blocks], self._shapes
        if self._shown == before and shapes == old_shapes:
            return
        self._shapes, self._heights = shapes, {}
        if before is None or shapes != old_shapes:
            self._write_all()
            return
        edit = QTextCursor(self.document())
        edit.beginEditBlock()
        for position, (old, new) in enumerate(zip(before, self._shown, strict=True)):
            if old != new:
                self._rewrite(position, old, new)
        edit.endEditBlock()

    def _rewrite(self, position: int, old: Sequence[object], new: Sequence[object]) -> None:
        """A paragraph is one line of the document, and so is each cell of a table."""
        block, first = self._blocks[position], self._first_lines[position]
        spans = list(enumerate(block.spans))
        lines = {first: spans}
        if isinstance(block, Table):
            lines = {first + n: [(n, span)] for n, span in spans if old[n] != new[n]}
        for number, parts in lines.items():
            cursor = QTextCursor(self.document().findBlockByNumber(number))
            cursor.movePosition(cursor.MoveOperation.EndOfBlock, cursor.MoveMode.KeepAnchor)
            cursor.removeSelectedText()
            for n, span in parts:
                self._write(cursor, span, position, n)

    def fit(self, sizes: Sequence[TypeSize]) -> bool:
        """Set it in the first size that needs no scrolling, or else the last. Says if it fits."""
        room = self.maximumViewportSize()
        self.setLineWrapMode(QTextBrowser.LineWrapMode.FixedPixelWidth)
        for size in sizes:
            if (size, room.width()) not in self._heights:
                self._set_in(size, room.width())
                self._heights[size, room.width()] = self.document().size().height()
            if self._heights[size, room.width()] <= room.height():
                self._set_in(size, room.width())
                return True
        self._set_in(sizes[-1], room.width() - self.verticalScrollBar().sizeHint().width())
        return False

    def _set_in(self, size: TypeSize, width: int) -> None:
        if width != self.lineWrapColumnOrWidth():
            self.setLineWrapColumnOrWidth(width)
        if size != self._size:
            self._size, self._looks = size, _looks(size)
            self._write_all()

    def _line_format(self) -> QTextBlockFormat:
        shape = QTextBlockFormat()
        shape.setLineHeight(self._size.line_height, _PROPORTIONAL)
        return shape

    def _write_all(self) -> None:
        self._first_lines, scrolled = [], self.verticalScrollBar().value()
        self.document().clear()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        is_at_empty_line = True
        for position, block in enumerate(self._blocks):
            if isinstance(block, Table):
                self._write_table(cursor, block, position)
            else:
                self._write_paragraph(cursor, block, position, is_at_empty_line)
            is_at_empty_line = isinstance(block, Table)
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)  # Or a resize would scroll to the end.
        self.verticalScrollBar().setValue(scrolled)

    def _write_paragraph(
        self, cursor: QTextCursor, block: Paragraph, position: int, has_line: bool
    ) -> None:
        shape = self._line_format()
        shape.setTopMargin(block.gap if self._size == USUAL else block.gap * 0.6)
        if has_line:
            cursor.setBlockFormat(shape)
        else:
            cursor.insertBlock(shape, self._looks[""])
        self._first_lines.append(cursor.blockNumber())
        for n, span in enumerate(block.spans):
            self._write(cursor, span, position, n)

    def _write_table(self, cursor: QTextCursor, block: Table, position: int) -> None:
        count, shape, centred = len(block.rows[0]), QTextTableFormat(), self._line_format()
        shape.setBorder(0)
        shape.setCellSpacing(0)
        shape.setCellPadding(0)
        shape.setTopMargin(4)
        shape.setBottomMargin(5)
        shape.setColumnWidthConstraints(
            [QTextLength(QTextLength.Type.PercentageLength, 100 / count)] * count
        )
        shaded = QTextTableCellFormat()
        shaded.setBackground(colours().window)
        centred.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        table = cursor.insertTable(len(block.rows), count, shape)
        self._first_lines.append(cursor.blockNumber())
        for n, span in enumerate(block.spans):
            cell = table.cellAt(*divmod(n, count))
            cell.setFormat(shaded)
            inside = cell.firstCursorPosition()
            inside.setBlockFormat(centred)
            self._write(inside, span, position, n)
        cursor.movePosition(QTextCursor.MoveOperation.End)

    def _write(self, cursor: QTextCursor, span: Span, block: int, n: int) -> None:
        """A link's address is the position of its block, and its own in that."""
        look = self._looks[span.look]
        if span.on_click or span.tip:
            look = QTextCharFormat(look)
            look.setToolTip(tooltip(span.tip or span.name))
        if span.on_click:
            look.setAnchor(True)
            look.setAnchorHref(f"link:{block}.{n}")
            look.setAnchorNames([span.name or span.text])
        cursor.insertText(span.text.replace("\r\n", "\n").translate(_WITHIN_ONE_LINE), look)

    def _follow(self, address: QUrl) -> None:
        self.clicked_link.setGeometry(self.cursorRect())
        block, n = map(int, address.path().split("."))
        if on_click := self._blocks[block].spans[n].on_click:
            on_click()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        is_due = event.type() == QEvent.Type.PaletteChange and self._shown is not None
        if is_due and (looks := _looks(self._size)) != self._looks:
            self._looks = looks
            self._write_all()


def spaced(groups: Sequence[Sequence[Span]], between: str) -> list[Span]:
    """The groups in a row, with `between` between them."""
    spans: list[Span] = []
    for group in groups:
        spans += [Span(between, "muted"), *group] if spans else group
    return spans
