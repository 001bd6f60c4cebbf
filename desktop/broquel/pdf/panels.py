"""The sections of a character sheet."""

from collections.abc import Sequence

from broquel.core import fields, sheet
from broquel.core.arithmetic import number
from broquel.core.explained import Term
from broquel.core.messages import Words, render, tr
from broquel.core.paper import Facts, Figures, Layers, Panel, Part, States, Track
from broquel.core.phrases import capital, joined
from broquel.pdf import styles, wording
from broquel.pdf.blocks import Column, Table, section, track_boxes
from broquel.pdf.marks import Flow, Strip
from broquel.pdf.sheet_text import SheetText, Use, health_tracks
from broquel.pdf.typesetting import Span, paragraph, prose

_SHORT_VALUE = 9
"""The most characters in a value that is printed beside its name."""
_BLANK_POINTS = 70
_BLANK_ROWS = {Part.ATTACKS: 5, Part.EFFECTS: 2, Part.POOLS: 2, Part.GEAR: 3}
_BLANK_POOL = 20


def _name(use: Use) -> list[Span]:
    return [(use.title, styles.BOLD), (f" {use.kind}", styles.SMALL_ITALIC)]


class Panels:
    """Lays out panels in a column. A blank sheet has space to write in place of values."""

    def __init__(self, sheet_text: SheetText, width: float, is_blank: bool) -> None:
        self._sheet_text, self._width, self._is_blank = sheet_text, width, is_blank
        self._shows_working = sheet_text.shows_working
        self._lists = sheet_text.game.schema.lists

    def set(self, panel: Panel) -> Flow:
        sheet_text = self._sheet_text
        match panel:
            case States(title, key):
                stat = sheet_text.stats[key]
                return self._figures(title, [(term, stat.signed) for term in stat.states])
            case Figures(title, prefix):
                return self._figures(
                    title, [(s.term, s.signed) for s in sheet_text.prefixed(prefix)]
                )
            case Layers(title, prefix):
                return self._layers(title, [stat.term for stat in sheet_text.prefixed(prefix)])
            case Facts():
                return self._facts(panel)
        return {
            Part.HEALTH: self._health,
            Part.ATTACKS: self._attacks,
            Part.EFFECTS: self._effects,
            Part.POOLS: self._pools,
            Part.GEAR: self._gear,
        }[panel]()

    def _section(self, title: Words, body: Flow, aside: str = "") -> Flow:
        return section(render(title), body, self._width, aside)

    def _value(self, text: str) -> list[Span]:
        return [("" if self._is_blank else text, styles.BOLD)]

    def _working(self, term: Term, common: str) -> Flow:
        """Its sources are given where they are not those in the heading."""
        if not self._shows_working:
            return []
        own = wording.sources(term)
        source = "" if own == common else f" ({own})"
        spans = [(wording.explanation(term), styles.SMALL), (source, styles.SMALL_ITALIC)]
        return paragraph(spans, self._width)

    def _common(self, terms: Sequence[Term]) -> str:
        return min(map(wording.sources, terms), key=len, default="") if self._shows_working else ""

    def _figures(self, title: Words, figures: Sequence[tuple[Term, bool]]) -> Flow:
        columns = [Column(share=4), Column(align="right")]
        table = Table(columns, self._width, padding=2.6 if self._is_blank else 1.5)
        common = self._common([term for term, _ in figures])
        for term, signed in figures:
            value = self._value(number(term.value, signed))
            table.add(render(term.label), value, below=self._working(term, common))
        return self._section(title, table.flow, common)

    def _layers(self, title: Words, terms: Sequence[Term]) -> Flow:
        heads = [Column(render(term.label), align="centre") for term in terms]
        table = Table([Column(share=3.4), *heads], self._width, padding=1.5)
        layers: dict[str, list[int]] = {}
        for position, term in enumerate(terms):
            for part in (part for part in term.parts if part.unused is None):
                layers.setdefault(render(part.label), [0] * len(terms))[position] += part.value
        for name, values in layers.items():
            cells = ([(number(value) if value else "–", styles.QUIET)] for value in values)
            table.add([(capital(name), styles.QUIET)], *cells)
        table.add_blank_rows(3 if self._is_blank else 0)
        table.add([(tr("Total"), styles.BOLD)], *(self._value(number(t.value)) for t in terms))
        return self._section(
            title, table.flow, wording.sources(*terms) if self._shows_working else ""
        )

    def _facts(self, panel: Facts) -> Flow:
        is_blank = self._is_blank and not panel.of_rulings
        columns = [Column(share=2.4), Column(align="right")]
        table = Table(columns, self._width, padding=2.6 if is_blank else 1.5)
        for field, name, value in self._sheet_text.facts(panel):
            hint = f" ({render(field.hint).lower()})" if field == sheet.SIZE and field.hint else ""
            named = [(capital(name), styles.BODY), (hint, styles.SMALL)]
            if is_blank:
                table.add(named, "")
            elif len(value) > _SHORT_VALUE:
                table.add(named, "", below=paragraph([(value, styles.DENSE)], self._width))
            elif value:
                table.add(named, [(value, styles.BOLD)])
        is_open = any(isinstance(f, fields.Numbers) and f.open for f in panel.fields)
        table.add_blank_rows(4 if is_blank and is_open else 0)
        aside = render(panel.fields[0].hint or "") if panel.of_rulings else ""
        return self._section(panel.title, table.flow, aside)

    def _tracks(self, tracks: Sequence[Track], has_count: bool = False) -> Flow:
        table = Table([Column(share=1.15), Column(share=1.85 if has_count else 1)], self._width)
        for track in tracks:
            count = f" ({track.boxes})" if has_count and not self._is_blank else ""
            name = capital(track.label)
            table.add([(name, styles.BODY), (count, styles.QUIET)], track_boxes(track, 60))
        return table.flow

    def _health(self) -> Flow:
        sheet_text = self._sheet_text
        tracks = list(health_tracks(sheet_text.game, sheet_text.fighter))
        if more := sheet_text.paper.further_tracks:
            tracks += more(sheet_text.fighter, sheet_text.rulings)
        points = Table([Column()], self._width, padding=3.5)
        for track in (track for track in tracks if not track.label):
            points.add(track_boxes(Track("", _BLANK_POINTS) if self._is_blank else track))
        body = points.flow + self._tracks([track for track in tracks if track.label])
        now = (
            "" if self._is_blank else render(sheet_text.game.health.gauge(sheet_text.fighter).label)
        )
        return self._section(
            tr("Health") if sheet_text.game.health.counts_points else tr("Wounds"), body, now
        )

    def _pools(self) -> Flow:
        blank = [Track("", _BLANK_POOL)] * _BLANK_ROWS[Part.POOLS]
        tracks = blank if self._is_blank else self._sheet_text.pools()
        return self._section(sheet.POOLS.label, self._tracks(tracks, has_count=True))

    def _notes(self, use: Use) -> Flow:
        flow: Flow = []
        for rider in use.riders:
            lead = [(tr("On a hit:") + " ", styles.DENSE_BOLD)]
            flow += prose(
                joined(rider.name, rider.does, rider.notes), styles.DENSE, self._width, lead
            )
        notes = prose(use.notes, styles.DENSE, self._width)
        return [Strip(1.5), *flow, *notes] if flow or notes else []

    def _attacks(self) -> Flow:
        columns = [
            Column(tr("Attack"), 3.6),
            Column(tr("Bonus"), 1, "centre"),
            Column(tr("What it does"), 4.4),
        ]
        table = Table(columns, self._width)
        weapons = [] if self._is_blank else self._sheet_text.uses(sheet.WEAPONS)
        common = self._common([use.bonus for use in weapons if use.bonus])
        for use in self._sheet_text.multiattacks():
            table.add(_name(use), "", use.does, below=self._notes(use))
        for use in weapons:
            bonus = use.written_bonus or "–"
            working = self._working(use.bonus, common) if use.bonus else []
            table.add(_name(use), self._value(bonus), use.does, below=working + self._notes(use))
        spare = int(self._sheet_text.fighter.is_player)
        table.add_blank_rows(_BLANK_ROWS[Part.ATTACKS] if self._is_blank else spare)
        return self._section(tr("Attacks"), table.flow, common)

    def _listed(self, title: Words, part: Part, *kinds: str) -> Flow:
        table = Table([Column(share=3), Column(share=6.15)], self._width)
        for use in [] if self._is_blank else self._sheet_text.uses(*kinds):
            table.add(_name(use), use.does, below=self._notes(use))
        table.add_blank_rows(_BLANK_ROWS[part] if self._is_blank else 0)
        return self._section(title, table.flow)

    def _effects(self) -> Flow:
        if sheet.EFFECTS not in self._lists:
            return []
        return self._listed(self._lists[sheet.EFFECTS].label, Part.EFFECTS, sheet.EFFECTS)

    def _gear(self) -> Flow:
        return self._listed(tr("Shields and armour"), Part.GEAR, sheet.SHIELDS, sheet.ARMOUR)
