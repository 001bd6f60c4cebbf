"""The combat log."""

from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from msgspec.structs import replace

from broquel.core.game import Game
from broquel.core.messages import render, tr
from broquel.core.phrases import joined
from broquel.pdf import styles
from broquel.pdf.blocks import Column, Table, kept_together, section, title_block, unbroken
from broquel.pdf.log_text import Entry, HealthByRound, LogText, TableText
from broquel.pdf.marks import Box, Flow, Group, Mark, Path, Pen, Strip, horizontal_line
from broquel.pdf.pages import Pager, column_width
from broquel.pdf.painting import Printed, render_pdf
from broquel.pdf.typesetting import baseline_of, label, paragraph, placed_line, without_widows, wrap
from broquel.pdf.wording import campaign_and_game

_TEXT_SHARE = 0.43
_INDENT = 10
_ARITHMETIC = replace(styles.DENSE, ink=styles.GREY)
_TONES = {
    "fall": styles.BOLD,
    "warning": replace(styles.BODY, font=styles.ITALIC),
    "note": replace(styles.PROSE, leading=styles.BODY.leading),
    "miss": styles.QUIET,
}
_TURN = replace(styles.NAME, size=10, leading=13)

_CHARTS_PER_ROW = 4
_PLOT_TOP, _PLOT_HEIGHT = 15, 36
_MAX_TICKS = 8


def log(pager: Pager, game: Game, log_text: LogText, campaign: str) -> Printed:
    width, title = pager.width, joined(log_text.title, log_text.subtitle)
    pager.begin(title)
    kicker = campaign_and_game(campaign, game.title)
    pager.add(title_block(kicker, log_text.title, log_text.subtitle, width))
    combatants, outcome = log_text.combatants(), log_text.outcome()
    pager.add(section(combatants.title, _table(combatants, width), width))
    rounds = log_text.rounds(pager.progress)
    for done, round in enumerate(rounds):
        pager.progress(done, len(rounds))
        body = [strip for entry in round.entries for strip in _entry(entry, width)]
        pager.add(section(round.title, body, width))
    charts = _charts(log_text.health_by_round(), width)
    pager.add(section(tr("Health over the rounds"), charts, width, tr("at the end of each round")))
    result_line = [Strip(2), *paragraph([(log_text.result_line(), _TURN)], width), Strip(3)]
    ending = unbroken(kept_together(result_line) + _table(outcome, width), pager.height / 3)
    pager.add(section(outcome.title, ending, width))
    return render_pdf(pager, title)


def _table(listing: TableText, width: float) -> Flow:
    columns = [Column(head, 1 if n else 1.5) for n, head in enumerate(listing.heads)]
    table = Table(columns, width, padding=1.5)
    for name, *others in listing.rows:
        table.add([(name, styles.BOLD)], *others)
    return table.flow


def _entry(entry: Entry, width: float) -> Flow:
    """What happened, with its arithmetic beside it. A line that has none takes the whole width."""
    if entry.kind == "turn":
        lines = paragraph([(entry.text, _TURN)], width)
        return kept_together([Strip(4), *lines])
    style = _TONES.get(entry.tone, styles.BODY)
    if not entry.arithmetic:
        return paragraph([(entry.text, style)], width, indent=_INDENT)
    middle, y = width * _TEXT_SHARE, baseline_of(style)
    told = wrap([(entry.text, style)], middle - 2 * _INDENT)
    sums = [line for sum in entry.arithmetic for line in wrap([(sum, _ARITHMETIC)], width - middle)]
    bar = Path(((middle - 5, 0), (middle - 5, style.leading)), styles.HAIR)
    return without_widows(
        [
            Strip(
                style.leading,
                [
                    bar,
                    *(
                        placed_line(line, x, y)
                        for line, x in zip(pair, (_INDENT, middle), strict=True)
                        if line
                    ),
                ],
            )
            for pair in zip_longest(told, sums)
        ]
    )


def _charts(health_by_round: Sequence[HealthByRound], width: float) -> Flow:
    """A small chart for each combatant, since crossing lines cannot be told apart in grey."""
    each = column_width(width, _CHARTS_PER_ROW)
    rows = (
        health_by_round[n : n + _CHARTS_PER_ROW]
        for n in range(0, len(health_by_round), _CHARTS_PER_ROW)
    )
    return [
        Strip(
            _PLOT_TOP + _PLOT_HEIGHT + 16,
            [
                Group(n * (each + styles.GUTTER), 0, list(_chart(c, each)))
                for n, c in enumerate(row)
            ],
        )
        for row in rows
    ]


def _chart(health: HealthByRound, width: float) -> Iterator[Mark]:
    last, floor = len(health.gauges) - 1, _PLOT_TOP + _PLOT_HEIGHT
    left, span = 6, width - 12
    latest = next((render(gauge.label) for gauge in reversed(health.gauges) if gauge), "")
    ending = label(latest, styles.SMALL, width / 2, 10, width / 2, "right")
    yield from (label(health.name, styles.DENSE_BOLD, 0, 10, ending.x - 3), ending)
    yield horizontal_line(left, _PLOT_TOP, span, Pen(styles.PALE, 0.4, dash=(1, 2)))
    points = [
        (left + span * n / last, floor - _PLOT_HEIGHT * gauge.left / (gauge.full or 1))
        if gauge
        else None
        for n, gauge in enumerate(health.gauges)
    ]
    for _, stretch in groupby(points, bool):
        if line := [point for point in stretch if point]:
            area = [(line[0][0], floor), *line, (line[-1][0], floor)]
            yield Path(area, Pen(None, fill=styles.WASH), closed=True)
            yield Path(line, Pen(styles.ACCENT, 1))
            for x, y in line if last <= 2 * _MAX_TICKS else (line[0], line[-1]):
                yield Box(x - 1.3, y - 1.3, 2.6, 2.6, Pen(None, fill=styles.ACCENT), 1.3)
    yield horizontal_line(left, floor, span, styles.PENCIL)
    for n in range(0, last + 1, -(-(last + 1) // _MAX_TICKS)):
        yield label(str(n), styles.SMALL, left + span * n / last - 9, floor + 9, 18, "centre")
