"""Character sheets."""

from collections.abc import Sequence

from broquel.core import sheet
from broquel.core.arithmetic import number
from broquel.core.campaign import Campaign
from broquel.core.fields import Record
from broquel.core.game import Game, Stat
from broquel.core.messages import render, tr
from broquel.pdf import styles, tiles, wording
from broquel.pdf.blocks import WRITING_LINE, heading, joined, masthead, section, writing_lines
from broquel.pdf.dossier import Dossier, Score
from broquel.pdf.marks import Flow, Strip, height_of
from broquel.pdf.pages import Pager, column_width
from broquel.pdf.painting import Printed, printed
from broquel.pdf.panels import Panels
from broquel.pdf.pictures import Album
from broquel.pdf.typesetting import prose

_SIDE_WIDTH = 158
_PORTRAIT = (104, 126)


def sheets(pager: Pager, game: Game, campaign: Campaign, characters: Sequence[Record]) -> Printed:
    album = Album(campaign.pictures)
    for done, character in enumerate(characters):
        pager.progress(done, len(characters))
        _Sheet(pager, Dossier(game, character, campaign.rulings), False).set(campaign.name, album)
    subject = sheet.NAME.of(characters[0]) if len(characters) == 1 else tr("Character sheets")
    return printed(pager, joined(subject, campaign.name), album.warnings)


def blank_sheet(pager: Pager, game: Game, campaign: Campaign) -> Printed:
    specimen = {**game.schema.character.read({"name": "-", **game.paper().specimen}), "name": ""}
    _Sheet(pager, Dossier(game, specimen, campaign.rulings), True).set(campaign.name, Album({}))
    return printed(pager, joined(tr("Blank sheet"), campaign.name))


class _Sheet:
    def __init__(self, pager: Pager, dossier: Dossier, is_blank: bool) -> None:
        self._pager, self._dossier, self._is_blank = pager, dossier, is_blank

    def set(self, campaign: str, album: Album) -> None:
        dossier, pager = self._dossier, self._pager
        pager.begin(joined(dossier.name, campaign))
        self._top(campaign, album)
        pager.add(tiles.headline([self._tile(stat) for stat in dossier.headline], pager.width))
        self._columns()
        self._writing()

    def _top(self, campaign: str, album: Album) -> None:
        dossier, pager = self._dossier, self._pager
        portrait = sheet.PORTRAIT.of(dossier.character)
        has_frame = self._is_blank or portrait
        width = pager.width - (_PORTRAIT[0] + styles.GUTTER if has_frame else 0)
        side = tr("Player's character") if dossier.fighter.is_player else tr("GM's character")
        tags = ", ".join(sheet.TAGS.of(dossier.character))
        subtitle = tr("Name") if self._is_blank else joined(dossier.kind or side, tags)
        scores = list(dossier.scores())
        has_bonus = any(score.bonus for score in scores)
        if self._is_blank:
            scores = [Score(score.name, score.caption, "", "", "") for score in scores]
        top = masthead(joined(campaign, render(dossier.game.title)), dossier.name, subtitle, width)
        top += tiles.scores(scores, width, has_bonus)
        frame = album.portrait(portrait, dossier.name, *_PORTRAIT) if has_frame else []
        framed = [Strip(_PORTRAIT[1] + styles.SECTION_GAP, frame)] if frame else []
        pager.beside((0, top), (width + styles.GUTTER, framed))

    def _tile(self, stat: Stat) -> tiles.Tile:
        name = render(stat.term.label)
        if self._is_blank:
            formula = render(self._dossier.paper.formulas.get(stat.key, ""))
            return tiles.Tile(name, "", [(formula, styles.SMALL)])
        working = [
            (wording.explanation(stat.term), styles.SMALL),
            (f" ({wording.sources(stat.term)})", styles.SMALL_ITALIC),
        ]
        return tiles.Tile(name, number(stat.term.value, stat.signed), working)

    def _columns(self) -> None:
        """The shorter column runs on in ruled lines, for whatever is gained in play."""
        left = _SIDE_WIDTH + styles.GUTTER
        widths = (_SIDE_WIDTH, self._pager.width - left)
        flows = [
            [strip for p in panels for strip in Panels(self._dossier, width, self._is_blank).set(p)]
            for panels, width in zip(self._dossier.panels(), widths, strict=True)
        ]
        tallest = min(max(map(height_of, flows)), self._pager.room)
        for flow, width in zip(flows, widths, strict=True):
            flow[-1:-1] = writing_lines(tallest - height_of(flow), width)
        self._pager.beside((0, flows[0]), (left, flows[1]))

    def _writing(self) -> None:
        """Traits and notes in two columns, and ruled lines on what is left of the page."""
        dossier, pager = self._dossier, self._pager
        half = column_width(pager.width, 2)
        traits: Flow = []
        for trait in dossier.uses(sheet.TRAITS):
            lead = [(f"{trait.name} ", styles.BOLD), (f"{trait.does} ", styles.QUIET)]
            traits += [Strip(2, keep=True), *prose(trait.notes, styles.PROSE, half, lead), Strip(2)]
        notes = prose(sheet.NOTES.of(dossier.character), styles.PROSE, half)
        pager.snake(traits, 2, heading(tr("Traits"), pager.width))
        pager.snake(notes, 2, heading(tr("Notes"), pager.width))
        if notes:
            pager.add(writing_lines(pager.room, pager.width))
        else:
            lines = writing_lines(pager.room - WRITING_LINE, pager.width)
            pager.add(section(tr("Notes"), lines if len(lines) > 1 else [], pager.width))
