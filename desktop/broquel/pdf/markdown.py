"""The combat log as Markdown, for a campaign's wiki or chat."""

import re
from collections.abc import Iterator, Sequence

from broquel.core.messages import render, tr
from broquel.core.phrases import joined
from broquel.core.progress import no_progress
from broquel.pdf.log_text import LogText, TableText

# Marks that mean something anywhere in a line, and those that do at its start.
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~#]|^[-+]|(?<=\d)[.)](?= )")


def _escaped(text: str) -> str:
    return _MARKUP.sub(lambda found: f"\\{found[0]}", " ".join(text.split()))


def _table(listing: TableText) -> Iterator[str]:
    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(map(_escaped, cells))} |"

    yield line(listing.heads)
    yield "|---" * len(listing.heads) + "|"
    yield from map(line, listing.rows)


def _health_by_round(log_text: LogText) -> Iterator[str]:
    if health_by_round := log_text.health_by_round():
        rounds = range(1, len(health_by_round[0].gauges))
        heads = (tr("Name"), tr("At the start"), *(tr("Round {n}", n=n) for n in rounds))
        rows = [
            (c.name, *(render(g.label) if g else "–" for g in c.gauges)) for c in health_by_round
        ]
        listing = TableText(tr("Health over the rounds"), heads, rows)
        yield from ("", f"## {listing.title}", "", *_table(listing))


def markdown(log_text: LogText, campaign: str) -> str:
    combatants, outcome = log_text.combatants(), log_text.outcome()
    subtitle = joined(log_text.subtitle, campaign)
    lines = [f"# {_escaped(log_text.title)}", "", _escaped(subtitle)]
    lines += ["", f"## {combatants.title}", "", *_table(combatants)]
    for round in log_text.rounds(no_progress):
        lines += ["", f"## {_escaped(round.title)}", ""] if round.entries else []
        for entry in round.entries:
            text = _escaped(entry.text)
            if entry.kind == "turn":
                lines += [*([""] if lines[-1] else []), f"### {text}", ""]
            else:
                lines += [f"- {text}", *(f"  - {_escaped(sum)}" for sum in entry.arithmetic)]
    lines += _health_by_round(log_text)
    lines += ["", f"## {outcome.title}", "", _escaped(log_text.result_line()), "", *_table(outcome)]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)) + "\n"
