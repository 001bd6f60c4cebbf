"""Character sheets."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.arithmetic import number, remarks, working
from broquel.core.campaign import Campaign
from broquel.core.fields import Record
from broquel.core.game import Game, Stat
from broquel.core.messages import render, tr
from broquel.core.phrases import joined
from broquel.core.progress import no_progress
from broquel.pdf import entries, styles, tiles, wording
from broquel.pdf.blocks import WRITING_LINE, heading, section, title_block, writing_lines
from broquel.pdf.marks import Flow, Strip, height_of, resized
from broquel.pdf.pages import Page, Pager, column_width
from broquel.pdf.painting import Document, Printed, render_pdf
from broquel.pdf.panels import Panels
from broquel.pdf.pictures import PictureCache
from broquel.pdf.sheet_text import SheetText, own_tags

_SIDE_WIDTH = 158
_PORTRAIT = (104, 126)
_SMALLER_SIZES = (0.94, 0.88, 0.83)
"""Tried in turn, to save a last page that is mostly empty."""
_MOST_PAGES_SHRUNK = 3
_OVERHANG = 40
"""How far a text may run below the other column, to fill the gap in its own."""


def sheets(
    pager: Pager,
    game: Game,
    campaign: Campaign,
    characters: Sequence[Record],
    shows_working: bool = False,
) -> Printed:
    pictures = PictureCache(campaign.pictures)
    subject = sheet.NAME.of(characters[0]) if len(characters) == 1 else tr("Character sheets")
    document = Document(pager, joined(subject, campaign.name))
    for done, character in enumerate(characters):
        pager.progress(done, len(characters))
        sheet_text = SheetText(game, character, campaign.rulings, shows_working)
        pages = _fewest_pages(pager, sheet_text, campaign.name, pictures)
        document.paint(pages, pager.progress if len(characters) == 1 else no_progress)
    return document.finished(pictures.warnings)


def _fewest_pages(
    pager: Pager, sheet_text: SheetText, campaign: str, pictures: PictureCache
) -> list[Page]:
    def set_at(share: float) -> Pager:
        trial = pager.enlarged(share)
        _Sheet(trial, sheet_text, False).set(campaign, pictures)
        return trial

    usual = set_at(1)
    if 1 < len(usual.pages) <= _MOST_PAGES_SHRUNK and usual.room > usual.height / 3:
        for share in _SMALLER_SIZES:
            if len(pages := set_at(share).pages) < len(usual.pages):
                return [replace(page, marks=resized(page.marks, share)) for page in pages]
    return usual.pages


def blank_sheet(pager: Pager, game: Game, campaign: Campaign) -> Printed:
    example = {**game.schema.character.read({"name": "-", **game.paper().specimen}), "name": ""}
    _Sheet(pager, SheetText(game, example, campaign.rulings), True).set(
        campaign.name, PictureCache({})
    )
    return render_pdf(pager, joined(tr("Blank sheet"), campaign.name))


class _Text(Struct, frozen=True):
    """A section of running text, which can be set at any width."""

    title: str
    typeset: Callable[[float], Flow]
    aside: str = ""
    is_kept_whole: bool = False
    """It starts a page rather than be cut in two."""

    def section(self, width: float) -> Flow:
        return section(self.title, self.typeset(width) or [Strip(1)], width, self.aside)


class _Sheet:
    def __init__(self, pager: Pager, sheet_text: SheetText, is_blank: bool) -> None:
        self._pager, self._sheet_text, self._is_blank = pager, sheet_text, is_blank

    def set(self, campaign: str, pictures: PictureCache) -> None:
        sheet_text, pager = self._sheet_text, self._pager
        pager.begin(joined(sheet_text.name, campaign, sheet_text.legend))
        self._top(campaign, pictures)
        pager.add(tiles.headline([self._tile(stat) for stat in sheet_text.headline], pager.width))
        self._body()

    def _top(self, campaign: str, pictures: PictureCache) -> None:
        sheet_text, pager = self._sheet_text, self._pager
        portrait = sheet.PORTRAIT.of(sheet_text.character)
        has_frame = self._is_blank or portrait or sheet_text.fighter.is_player
        width = pager.width - (_PORTRAIT[0] + styles.GUTTER if has_frame else 0)
        side = tr("Player's character") if sheet_text.fighter.is_player else tr("GM's character")
        tags = ", ".join(own_tags(sheet_text.character))
        subtitle = tr("Name") if self._is_blank else joined(sheet_text.kind or side, tags)
        scores = list(sheet_text.scores())
        has_bonus = any(score.bonus for score in scores)
        if self._is_blank:
            scores = [replace(score, value="", bonus="", working="") for score in scores]
        top = title_block(
            wording.campaign_and_game(campaign, sheet_text.game.title),
            sheet_text.name,
            subtitle,
            width,
        )
        top += tiles.scores(scores, width, has_bonus)
        frame = pictures.portrait(portrait, sheet_text.name, *_PORTRAIT) if has_frame else []
        framed = [Strip(_PORTRAIT[1] + styles.SECTION_GAP, frame)] if frame else []
        pager.beside((0, top), (width + styles.GUTTER, framed))

    def _tile(self, stat: Stat) -> tiles.Tile:
        name, term = render(stat.term.label), stat.term
        if self._is_blank:
            formula = render(self._sheet_text.paper.formulas.get(stat.key, ""))
            return tiles.Tile(name, "", [formula])
        value = number(term.value, stat.signed)
        if not self._sheet_text.shows_working:
            return tiles.Tile(name, value, [])
        told = [wording.with_no_break_spaces(working(term)) if term.parts else "", *remarks(term)]
        return tiles.Tile(name, value, told, wording.sources(term))

    def _texts(self) -> list[_Text]:
        sheet_text, found = self._sheet_text, []
        if levels := sheet_text.spell_levels():
            spells = partial(entries.spells, levels)
            found.append(_Text(tr("Spells"), spells, sheet_text.casting, is_kept_whole=True))
        for title, traits in sheet_text.trait_groups():
            found.append(_Text(title, partial(entries.traits, traits)))
        return found

    def _body(self) -> None:
        """Two columns of panels, with the texts in the wider one if the page holds them all.

        Otherwise the texts fill the gap under the shorter column, and then run across the page.
        Ruled lines take up the rest.
        """
        sheet_text, pager = self._sheet_text, self._pager
        left = _SIDE_WIDTH + styles.GUTTER
        width = pager.width - left
        side, main = (
            [
                strip
                for panel in panels
                for strip in Panels(sheet_text, room, self._is_blank).set(panel)
            ]
            for panels, room in zip(sheet_text.panels(), (_SIDE_WIDTH, width), strict=True)
        )
        written = sheet.NOTES.of(sheet_text.character).strip()
        texts, notes = self._texts(), _Text(tr("Notes"), partial(entries.notes, written))
        whole = [*main, *(strip for text in texts for strip in text.section(width))]
        closing = notes.section(width)
        spare = pager.room + styles.SECTION_GAP - height_of(whole)
        later: list[_Text] = []
        if spare >= (height_of(closing) if written else 0):
            main = whole + (closing if written or spare > 4 * WRITING_LINE else [])
        else:
            later = _into(main, width, height_of(side), texts)
            later += _into(side, _SIDE_WIDTH, height_of(main), [notes] if written else [])
        tallest = pager.room + styles.SECTION_GAP
        if later:
            tallest = min(pager.room, max(height_of(side), height_of(main)))
        for flow, room in ((side, _SIDE_WIDTH), (main, width)):
            lines = writing_lines(spare := tallest - height_of(flow) - 1, room)
            # Measured from the foot, so that the lines of both columns are level.
            flow[-1:-1] = [Strip(spare - height_of(lines)), *lines] if lines else []
        pager.beside((0, side), (left, main))
        for text in sorted(later, key=lambda text: text.is_kept_whole):
            if text.is_kept_whole:
                height = height_of(text.typeset(column_width(pager.width, 2))) / 2
                if pager.room < height < pager.height:
                    pager.new_page()
            pager.text(text.typeset, heading(text.title, pager.width, text.aside))


def _into(column: Flow, width: float, height: float, texts: Sequence[_Text]) -> list[_Text]:
    """Add those texts that keep the column about as low as `height`, and return the others."""
    others = []
    for text in texts:
        flow = text.section(width) if height_of(column) < height else None
        if flow and height_of(column) + height_of(flow) <= height + _OVERHANG:
            column += flow
        else:
            others.append(text)
    return others
