"""Character sheets."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.arithmetic import number, remarks, working
from broquel.core.campaign import Campaign
from broquel.core.fields import Record
from broquel.core.game import Game, Stat
from broquel.core.messages import render, tr
from broquel.core.phrases import joined
from broquel.pdf import styles, tiles, wording
from broquel.pdf.blocks import WRITING_LINE, heading, section, title_block, writing_lines
from broquel.pdf.marks import Flow, Heading, Strip, height_of
from broquel.pdf.pages import Pager
from broquel.pdf.painting import Printed, render_pdf
from broquel.pdf.panels import Panels
from broquel.pdf.pictures import PictureCache
from broquel.pdf.sheet_text import SheetText, Use
from broquel.pdf.typesetting import prose

_SIDE_WIDTH = 158
_PORTRAIT = (104, 126)


def sheets(pager: Pager, game: Game, campaign: Campaign, characters: Sequence[Record]) -> Printed:
    picture_cache = PictureCache(campaign.pictures)
    for done, character in enumerate(characters):
        pager.progress(done, len(characters))
        _Sheet(pager, SheetText(game, character, campaign.rulings), False).set(
            campaign.name, picture_cache
        )
    subject = sheet.NAME.of(characters[0]) if len(characters) == 1 else tr("Character sheets")
    return render_pdf(pager, joined(subject, campaign.name), picture_cache.warnings)


def blank_sheet(pager: Pager, game: Game, campaign: Campaign) -> Printed:
    example = {**game.schema.character.read({"name": "-", **game.paper().specimen}), "name": ""}
    _Sheet(pager, SheetText(game, example, campaign.rulings), True).set(
        campaign.name, PictureCache({})
    )
    return render_pdf(pager, joined(tr("Blank sheet"), campaign.name))


class _Sheet:
    def __init__(self, pager: Pager, sheet_text: SheetText, is_blank: bool) -> None:
        self._pager, self._sheet_text, self._is_blank = pager, sheet_text, is_blank

    def set(self, campaign: str, picture_cache: PictureCache) -> None:
        sheet_text, pager = self._sheet_text, self._pager
        pager.begin(joined(sheet_text.name, campaign))
        self._top(campaign, picture_cache)
        pager.add(tiles.headline([self._tile(stat) for stat in sheet_text.headline], pager.width))
        self._body()

    def _top(self, campaign: str, picture_cache: PictureCache) -> None:
        sheet_text, pager = self._sheet_text, self._pager
        portrait = sheet.PORTRAIT.of(sheet_text.character)
        has_frame = self._is_blank or portrait or sheet_text.fighter.is_player
        width = pager.width - (_PORTRAIT[0] + styles.GUTTER if has_frame else 0)
        side = tr("Player's character") if sheet_text.fighter.is_player else tr("GM's character")
        tags = ", ".join(sheet.TAGS.of(sheet_text.character))
        subtitle = tr("Name") if self._is_blank else joined(sheet_text.kind or side, tags)
        scores = list(sheet_text.scores())
        has_bonus = any(score.bonus for score in scores)
        if self._is_blank:
            scores = [replace(score, value="", bonus="", working="") for score in scores]
        top = title_block(
            joined(campaign, render(sheet_text.game.title)), sheet_text.name, subtitle, width
        )
        top += tiles.scores(scores, width, has_bonus)
        frame = picture_cache.portrait(portrait, sheet_text.name, *_PORTRAIT) if has_frame else []
        framed = [Strip(_PORTRAIT[1] + styles.SECTION_GAP, frame)] if frame else []
        pager.beside((0, top), (width + styles.GUTTER, framed))

    def _tile(self, stat: Stat) -> tiles.Tile:
        name = render(stat.term.label)
        if self._is_blank:
            formula = render(self._sheet_text.paper.formulas.get(stat.key, ""))
            return tiles.Tile(name, "", [formula])
        term = stat.term
        told = [wording.with_no_break_spaces(working(term)) if term.parts else "", *remarks(term)]
        return tiles.Tile(name, number(term.value, stat.signed), told, wording.sources(term))

    def _body(self) -> None:
        """Two columns of panels. Traits and notes follow in the wider one, as far as the first page
        holds them, and then across the page. Ruled lines take up the rest.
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
        traits, notes = sheet_text.uses(sheet.TRAITS), sheet.NOTES.of(sheet_text.character).strip()
        later = self._add_traits(main, traits, width)
        written = section(
            tr("Notes"), [Strip(1, keep=True), *prose(notes, styles.PROSE, width)], width
        )
        has_room = not later and height_of(main) + height_of(written) <= pager.room
        if has_room and (notes or pager.room - height_of(main) > 3 * WRITING_LINE):
            main += written
        if has_room or not (later or notes):
            tallest = pager.room + styles.SECTION_GAP
        else:
            tallest = min(pager.room, max(height_of(side), height_of(main)))
        for flow, room in ((side, _SIDE_WIDTH), (main, width)):
            lines = writing_lines(spare := tallest - height_of(flow) - 1, room)
            # Measured from the foot, so that the lines of both columns are level.
            flow[-1:-1] = [Strip(spare - height_of(lines)), *lines] if lines else []
        pager.beside((0, side), (left, main))
        head = heading(tr("Traits"), pager.width)
        pager.text(
            partial(_traits, later), head if later == traits else Heading(head.again, head.again)
        )
        if not has_room:
            pager.text(partial(prose, notes, styles.PROSE), heading(tr("Notes"), pager.width))

    def _add_traits(self, column: Flow, traits: list[Use], width: float) -> list[Use]:
        """Add as many as the page holds, and return the others."""
        head = heading(tr("Traits"), width).first
        room = self._pager.room - height_of(column) - height_of(head)
        flows = [_traits([trait], width) for trait in traits]
        count = sum(used <= room for used in accumulate(map(height_of, flows)))
        column += section(tr("Traits"), [strip for flow in flows[:count] for strip in flow], width)
        return traits[count:]


def _traits(traits: Sequence[Use], width: float) -> Flow:
    flow: Flow = []
    for trait in traits:
        lead = [
            (f"{trait.name} ", styles.BOLD),
            (trait.kind and f"({trait.kind}) ", styles.DENSE_QUIET),
            (trait.does and f"{trait.does}. ", styles.BODY),
        ]
        flow += [Strip(1, keep=True), *prose(trait.notes, styles.PROSE, width, lead), Strip(2.5)]
    return flow
