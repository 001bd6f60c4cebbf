"""What a combat log says, as text, for the GM or for the players. PDF and Markdown arrange it."""

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.fight.event_kinds import Kind, Tone
from broquel.core.fight.history import History
from broquel.core.fight.players_view import PlayersView
from broquel.core.fight.roster import team_label
from broquel.core.fight.state import Combatant
from broquel.core.fight.summary import Tally, round_ends, summary
from broquel.core.fight.view import FightView
from broquel.core.game import Game, HealthGauge
from broquel.core.messages import counted, render, tr
from broquel.core.phrases import number_or_dash
from broquel.core.progress import Progress

_WITHHELD = "?"


class TableText(Struct, frozen=True):
    title: str
    heads: tuple[str, ...]
    rows: list[tuple[str, ...]]


class Entry(Struct, frozen=True):
    text: str
    kind: Kind
    tone: Tone
    arithmetic: list[str]


class Round(Struct, frozen=True):
    title: str
    entries: list[Entry]


class HealthByRound(Struct, frozen=True):
    """One combatant's health: at the start, then after each round. None while it was away."""

    name: str
    gauges: list[HealthGauge | None]


class LogText:
    def __init__(self, game: Game, history: History, for_players: bool) -> None:
        self._game, self._history, self._for_players = game, history, for_players
        self._summary = summary(history)
        self._view = PlayersView(game, history) if for_players else FightView(game, history.fight)
        seen = self._view.fight.combatants
        self._tallies = [
            replace(tally, combatant=seen[tally.combatant.id])
            for tally in self._summary.tallies
            if tally.combatant.id in seen
        ]
        self.title = history.fight.name or tr("Combat log")
        self.subtitle = (
            tr("Combat log for the players") if for_players else tr("Combat log for the GM")
        )

    def _health(self, fighter: Combatant) -> str:
        return (
            render(self._game.health.gauge(fighter).label)
            if self._view.shows_numbers(fighter)
            else _WITHHELD
        )

    def combatants(self) -> TableText:
        entered: dict[str, Combatant] = {}
        for steps in range(1, self._history.cursor + 1):
            if len(combatants := self._history.state(steps).combatants) > len(entered):
                entered = {**combatants, **entered}
        rows: list[tuple[str, ...]] = [
            (
                c.name,
                render(team_label(c.team)),
                render(sheet.SIDE.label_of(sheet.SIDE.of(c.sheet))),
                self._health(entered[c.id]),
            )
            for c in (tally.combatant for tally in self._tallies)
        ]
        heads = (tr("Name"), tr("Team"), tr("Played by"), tr("Health on entering"))
        return TableText(tr("Who fought"), heads, rows)

    def rounds(self, progress: Progress) -> list[Round]:
        rounds = [Round(tr("Before the first round"), [])]
        for done, step in enumerate(steps := self._history.done):
            progress(done, len(steps))
            # The first step only says that each has joined, as the table of combatants does.
            for line in self._view.lines(step):
                if line.kind == "round":
                    rounds.append(Round(line.text, []))
                elif done or line.working:
                    rounds[-1].entries.append(
                        Entry(line.text, line.kind, line.tone, line.arithmetic)
                    )
        return [Round(each.title, _without_idle_turns(each.entries)) for each in rounds]

    def health_by_round(self) -> list[HealthByRound]:
        ends = round_ends(self._history)
        if len(ends) == 1:
            return []
        gauge = self._game.health.gauge
        shown = [t.combatant for t in self._tallies if self._view.shows_numbers(t.combatant)]
        return [
            HealthByRound(
                c.name,
                [gauge(s) if (s := f.combatants.get(c.id)) and not s.gone else None for f in ends],
            )
            for c in shown
        ]

    def result_line(self) -> str:
        rounds, standing = self._summary.rounds, self._view.fight.teams_standing
        if not rounds:
            return tr("The fight has not started.")
        if len(standing) == 1:
            team = team_label(standing[0])
            return render(
                counted(
                    "Left standing after {n} round: {team}.",
                    "Left standing after {n} rounds: {team}.",
                    rounds,
                    team=team,
                )
            )
        return render(counted("No winner after {n} round.", "No winner after {n} rounds.", rounds))

    def outcome(self) -> TableText:
        counts_wounds = not self._game.health.counts_points
        dealt = tr("Wounds dealt") if counts_wounds else tr("Damage dealt")
        taken = tr("Wounds taken") if counts_wounds else tr("Damage taken")
        heads = (tr("Name"), *self._for_gm(dealt), taken, tr("Health at the end"), tr("Fate"))
        return TableText(tr("Summary"), heads, [self._row(tally) for tally in self._tallies])

    def _for_gm(self, dealt: str) -> list[str]:
        """What the party dealt would give away a fallen NPC's hit points."""
        return [] if self._for_players else [dealt]

    def _row(self, tally: Tally) -> tuple[str, ...]:
        fighter, dealt = tally.combatant, self._for_gm(number_or_dash(tally.dealt))
        taken = number_or_dash(tally.taken) if self._view.shows_numbers(fighter) else _WITHHELD
        return fighter.name, *dealt, taken, self._health(fighter), _fate_text(tally)


def _without_idle_turns(entries: list[Entry]) -> list[Entry]:
    following = [*(entry.kind for entry in entries[1:]), "turn"]
    pairs = zip(entries, following, strict=False)
    return [entry for entry, after in pairs if entry.kind != "turn" or after != "turn"]


def _fate_text(tally: Tally) -> str:
    fighter = tally.combatant
    if fighter.out:
        return tr("fell in round {n}", n=tally.fell_in) if tally.fell_in else tr("out")
    if fighter.gone:
        return tr("left the fight")
    return tr("fell in round {n}, and rose", n=tally.fell_in) if tally.fell_in else tr("standing")
