"""The combat log as Markdown, for a campaign's wiki or chat."""

import re
from collections.abc import Iterator, Sequence

from broquel.core.messages import render, tr
from broquel.core.phrases import joined
from broquel.core.progress import no_progress
from broquel.pdf.log_text import Listing, LogText

# Marks that mean something anywhere in a line, and those that do at its start.
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~#]|^[-+]|(?<=\d)[.)](?= )")


def _plain(text: str) -> str:
    return _MARKUP.sub(lambda found: f"\\{found[0]}", " ".join(text.split()))


def _table(listing: Listing) -> Iterator[str]:
    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(map(_plain, cells))} |"

    yield line(listing.heads)
    yield "|---" * len(listing.heads) + "|"
    yield from map(line, listing.rows)


def _courses(log_text: LogText) -> Iterator[str]:
    if courses := log_text.courses():
        rounds = range(1, len(courses[0].gauges))
        heads = (tr("Name"), tr("At the start"), *(tr("Round {n}", n=n) for n in rounds))
        rows = [(c.name, *(render(g.label) if g else "–" for g in c.gauges)) for c in courses]
        listing = Listing(tr("Health over the rounds"), heads, rows)
        yield from ("", f"## {listing.title}", "", *_table(listing))


def markdown(log_text: LogText, campaign: str) -> str:
    cast, outcome = log_text.cast(), log_text.outcome()
    subtitle = joined(log_text.subtitle, campaign)
    lines = [f"# {_plain(log_text.title)}", "", _plain(subtitle)]
    lines += ["", f"## {cast.title}", "", *_table(cast)]
    for round in log_text.rounds(no_progress):
        lines += ["", f"## {_plain(round.title)}", ""] if round.entries else []
        for entry in round.entries:
            text = _plain(entry.text)
            if entry.kind == "turn":
                lines += [*([""] if lines[-1] else []), f"### {text}", ""]
            else:
                lines += [f"- {text}", *(f"  - {_plain(sum)}" for sum in entry.arithmetic)]
    lines += _courses(log_text)
    lines += ["", f"## {outcome.title}", "", _plain(log_text.verdict()), "", *_table(outcome)]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)) + "\n"
