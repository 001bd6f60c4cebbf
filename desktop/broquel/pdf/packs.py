"""The encounter pack: all that a GM needs to run one fight from paper."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from msgspec import Struct

from broquel.core import not_played, sheet
from broquel.core.arithmetic import number
from broquel.core.board.zones import Zones
from broquel.core.campaign import Campaign
from broquel.core.dice import Dice
from broquel.core.fields import Record
from broquel.core.fight.roster import team_label
from broquel.core.fight.state import Combatant, Fight
from broquel.core.game import Game
from broquel.core.messages import Words, render, tr
from broquel.core.odds import percent
from broquel.core.phrases import joined
from broquel.forecast import wording as forecast_wording
from broquel.forecast.matchups import Cell, Matchups
from broquel.forecast.report import Forecast
from broquel.pdf import boards, styles
from broquel.pdf.blocks import Column, Table, heading, kept_together, section, title_block, unbroken
from broquel.pdf.marks import Box, Flow, Group, Line, Mark, Pen, Strip
from broquel.pdf.pages import Pager, column_width
from broquel.pdf.painting import Printed, render_pdf
from broquel.pdf.pictures import PictureCache
from broquel.pdf.sheet_text import SheetText, health_tracks, legend
from broquel.pdf.stat_blocks import inline_tracks, stat_block
from broquel.pdf.typesetting import Span, label, paragraph, prose
from broquel.pdf.wording import campaign_and_game

_TARGETS_PER_TABLE = 6
_SPARE_ROWS = 2
_MAX_BOXES = 60


class PackContents(Struct, frozen=True):
    """An encounter, with what has been worked out about it."""

    record: Record
    fight: Fight
    forecast: Forecast | Words
    """The forecast, or the reason that there is none."""


def pack(pager: Pager, game: Game, campaign: Campaign, prepared: PackContents) -> Printed:
    width, fight, picture_cache = pager.width, prepared.fight, PictureCache(campaign.pictures)
    title, half = joined(fight.name, tr("Encounter pack")), column_width(width, 2)
    has_marks = any(any(not_played.of_character(c.sheet)) for c in fight.present if not c.is_player)
    pager.begin(joined(title, legend() if has_marks else ""))
    kicker = campaign_and_game(campaign.name, game.title)
    pager.add(title_block(kicker, fight.name, tr("Encounter pack"), width))
    board: Flow = []
    if fight.grid:
        board = boards.grid_board(
            fight, fight.grid, game.has_facing, picture_cache, width, pager.room + 60
        )
    elif isinstance(fight.board, Zones):
        board = boards.zone_board(fight, fight.board, width, pager.room)
    pager.add(section(tr("Board"), board, width))
    pager.add(section(tr("Tracker"), _tracker(game, fight, width), width))
    notes = partial(prose, sheet.NOTES.of(prepared.record), styles.PROSE)
    pager.text(notes, heading(tr("GM's notes"), width))
    npcs = list(_npcs(pager, game, campaign, fight, half))
    pager.add_in_columns(npcs, 2, heading(tr("NPCs"), width))
    pager.add(section(tr("Odds"), _odds(pager, game, Matchups(game, fight)), width))
    forecast = unbroken(_forecast(prepared.forecast, width), pager.height / 3)
    pager.add(section(tr("Forecast"), forecast, width))
    return render_pdf(pager, title, picture_cache.warnings)


def _tracker(game: Game, fight: Fight, width: float) -> Flow:
    dice_differ = len({game.initiative_dice(each).dice.groups for each in fight.present}) > 1

    def badge(fighter: Combatant, count: int, _: float) -> list[Line]:
        return [Line([Group(0, -9.3, boards.token(fighter, count, 12.5))], 12.5)]

    def initiative(fighter: Combatant, room: float) -> list[Line]:
        roll = game.initiative_dice(fighter).whole + Dice(constant=game.initiative(fighter).value)
        bonus = number(roll.constant, True) if game.rolls_initiative else ""
        if dice_differ:
            bonus = str(roll).replace(" ", "")
        marks: list[Mark] = [
            label(bonus, styles.QUIET, 0, 0, room - 25),
            Box(room - 23, -9.5, 21, 13, styles.PENCIL, 2),
        ]
        return [Line(marks, room)]

    if not fight.present:
        return []
    columns = [
        Column("", 0.4),
        Column(tr("Combatant"), 3.2),
        Column(
            tr("Initiative") if game.rolls_initiative else tr("Order"), 1.7 if dice_differ else 1.25
        ),
        Column(render(game.defence(fight.present[0]).label), 1.1, "centre"),
        Column(tr("Health") if game.health.counts_points else tr("Wounds"), 7.1),
        Column(tr("Conditions"), 1.5),
    ]
    table = Table(columns, width, padding=3.5)
    for count, fighter in enumerate(fight.present, 1):
        about = joined(render(team_label(fighter.team)), tr("secret") if fighter.secret else "")
        table.add(
            partial(badge, fighter, count),
            [(f"{fighter.name} ", styles.BOLD), (about, styles.SMALL_ITALIC)],
            partial(initiative, fighter),
            number(game.defence(fighter).value, game.rolls_defence),
            partial(_health, game, fighter),
            "",
        )
    table.add_blank_rows(_SPARE_ROWS)
    return table.flow


def _health(game: Game, fighter: Combatant, room: float) -> list[Line]:
    tracks = health_tracks(game, fighter)
    if not game.health.counts_points:
        return inline_tracks(tracks, room)
    now = label(render(game.health.gauge(fighter).label), styles.DENSE, 0, 0, 38)
    boxes = inline_tracks(tracks, room - 40, _MAX_BOXES) or [Line((), 0)]
    return [Line([*([] if n else [now]), Group(40, 0, b.marks)], room) for n, b in enumerate(boxes)]


def _npcs(
    pager: Pager, game: Game, campaign: Campaign, fight: Fight, width: float
) -> Iterator[Strip]:
    counts = Counter(sheet.ID.of(c.sheet) for c in fight.present if not c.is_player)
    characters = campaign.characters_by_id
    for done, (id, count) in enumerate(counts.items()):
        pager.progress(done, len(counts))
        block = stat_block(SheetText(game, characters[id], campaign.rulings), width, count)
        yield from (Strip(12), *unbroken(block, pager.height / 3))


def _cell(cell: Cell) -> list[Span]:
    if cell.refusal:
        return [("–", styles.QUIET)]
    return [(percent(cell.hit), styles.BOLD), (f" | {forecast_wording.harm(cell)}", styles.DENSE)]


def _odds(pager: Pager, game: Game, odds: Matchups) -> Flow:
    """Each team's attacks on the others, a few targets at a time."""
    flow: Flow = []
    for team in dict.fromkeys(row.attacker.fighter.team for row in odds.rows):
        rows = [row for row in odds.rows if row.attacker.fighter.team == team]
        enemies = [target for target in odds.targets if target.fighter.team != team]
        for first in range(0, len(enemies), _TARGETS_PER_TABLE):
            targets = enemies[first : first + _TARGETS_PER_TABLE]
            columns = [Column(render(target.label), 1, "centre") for target in targets]
            spare = [Column("", _TARGETS_PER_TABLE - len(targets) + 0.01)]
            table = Table(
                [Column(render(team_label(team)), 2.9), *columns, *spare], pager.width, padding=1.5
            )
            for done, row in enumerate(rows):
                pager.progress(done, len(rows))
                name = [
                    (f"{render(row.attacker.label)} ", styles.BOLD),
                    (row.weapon.name, styles.BODY),
                ]
                table.add(name, *(_cell(odds.cell(row, target)) for target in targets), "")
            flow += [*table.flow, Strip(8)]
    if not flow:
        return []
    key = (
        tr("The chance to hit, then the mean damage, with everyone in reach and no cover.")
        if game.health.counts_points
        else tr("The chance to hit, then the chance to shock or wound, with everyone in reach.")
    )
    dash = tr("A dash is a forbidden attack.")
    keys = paragraph([(f"{key} {dash}", styles.DENSE_QUIET)], pager.width)
    return [*kept_together([*keys, Strip(3)]), *flow[:-1]]


def _forecast(forecast: Forecast | Words, width: float) -> Flow:
    if not isinstance(forecast, Forecast):
        return paragraph([(render(forecast), styles.BODY)], width)
    table = Table(
        [
            Column(tr("Combatant"), 2),
            Column(tr("Team"), 1.4),
            Column(tr("Falls"), 0.6, "right"),
            Column("", 2),
            Column(tr("Health lost"), 1, "right"),
        ],
        width,
        padding=1.5,
    )
    for fate in forecast.fates:
        team = render(team_label(fate.team))
        table.add(
            [(fate.name, styles.BOLD)],
            team,
            percent(fate.falls),
            partial(_bar, fate.falls),
            percent(fate.health_lost),
        )
    summary = joined(*forecast_wording.summary(forecast))
    caveats = " ".join(map(render, forecast_wording.caveats(forecast)))
    opening = [
        Strip(2),
        *paragraph([(render(forecast_wording.headline(forecast)), styles.NAME)], width),
        *paragraph([(summary, styles.BODY)], width),
        Strip(4),
    ]
    return [
        *kept_together(opening),
        *table.flow,
        Strip(3),
        *paragraph([(caveats, styles.DENSE_QUIET)], width),
    ]


def _bar(share: float, room: float) -> list[Line]:
    marks = [
        Box(0, -5.5, room * share, 5, Pen(None, fill=styles.MID)),
        Box(0, -5.5, room, 5, styles.HAIR),
    ]
    return [Line(marks, room)]
