"""What many fights add up to."""

from collections import Counter
from math import sqrt

from msgspec import Struct

from broquel.core.fields import Option
from broquel.core.fight.pools import pools
from broquel.core.game import Game
from broquel.core.messages import Words, msg_in
from broquel.forecast.autoplay import MAX_ROUNDS
from broquel.forecast.forecast_request import ForecastRequest, hurt
from broquel.forecast.omissions import Omission, omissions
from broquel.forecast.tally import Tally

_Z = 1.96

EASY = Option("easy", msg_in("difficulty", "Easy"))
MEDIUM = Option("medium", msg_in("difficulty", "Medium"))
HARD = Option("hard", msg_in("difficulty", "Hard"))
DEADLY = Option("deadly", msg_in("difficulty", "Deadly"))
OVERWHELMING = Option("overwhelming", msg_in("difficulty", "Overwhelming"))
DIFFICULTIES = (EASY, MEDIUM, HARD, DEADLY, OVERWHELMING)

OVERWHELMING_WIN, DEADLY_WIN, HARD_WIN = 0.25, 0.75, 0.95
HARD_FALL, MEDIUM_FALL, MEDIUM_HEALTH = 0.6, 0.2, 0.25
DEADLY_HARM, HARD_HARM, MEDIUM_HARM = 0.3, 0.1, 0.02
MOST_STALEMATES = 0.1
"""With a larger share of stalemates, a low chance to win does not mean a hard fight."""


class CombatantForecast(Struct, frozen=True):
    name: str
    team: str
    is_player: bool
    falls: float
    """The chance that it is out at some point."""
    health_lost: float
    wounds: dict[str, float]
    """The chance of at least one of each, in a game of wounds."""
    dealt: float = 0
    """Mean harm, in hit points or wounds. Tables give neither this nor those below."""
    taken: float = 0
    falls_first: float = 0
    dies: float = 0
    spends: tuple[tuple[Words, float, int], ...] = ()
    """Each pool's name, the mean that is spent from it, and all that it holds."""


class Forecast(Struct, frozen=True):
    """Chances and shares run from 0 to 1."""

    fights: int
    by_tables: bool
    omissions: tuple[Omission, ...]
    tactics: tuple[tuple[str, str], ...]
    """Each team's tactic."""
    own_tactics: tuple[tuple[str, str], ...]
    """Each combatant that has another."""
    in_progress: bool
    party: str
    teams: dict[str, float]
    """Each team's chance to win."""
    stalemates: float
    health_lost: float
    fates: tuple[CombatantForecast, ...]
    round_spread: dict[int, float]
    fallen_spread: dict[int, float]
    already_out: int
    health_spread: dict[int, float]
    """By the band of its health that the party loses: see `tally.HEALTH_BANDS`."""
    lasting_harm: float = 0
    """The chance that one of the party dies, or is put out by wounds."""
    hurt: tuple[str, ...] = ()
    """Those of the party who begin with wounds or spent pools."""
    experience: int = 0
    book_rating: Words | None = None

    @property
    def players_win(self) -> float:
        return self.teams[self.party]

    @property
    def margin(self) -> float:
        """The half-width of Wilson's 95% interval, which is not 0 for a run of all wins."""
        p, n = self.players_win, self.fights
        return _Z * sqrt(p * (1 - p) / n + (_Z / (2 * n)) ** 2) / (1 + _Z**2 / n)

    @property
    def rounds(self) -> float:
        return sum(rounds * share for rounds, share in self.round_spread.items())

    @property
    def rounds_to_decide(self) -> float:
        """The mean of the fights that are decided, if any is. `rounds` counts stalemates too."""
        decided = 1 - self.stalemates
        return (self.rounds - MAX_ROUNDS * self.stalemates) / decided if decided else self.rounds

    @property
    def someone_falls(self) -> float:
        """The chance that one of the party falls who has not fallen yet."""
        return sum(share for n, share in self.fallen_spread.items() if n > self.already_out)

    @property
    def optimistic(self) -> bool:
        return any(omission.flatters for omission in self.omissions)

    @property
    def level(self) -> Option:
        """Its place on the scale, whether or not the figures deserve the word."""
        win, fall = self.players_win, self.someone_falls
        if win < OVERWHELMING_WIN:
            return OVERWHELMING
        if win < DEADLY_WIN or self.lasting_harm >= DEADLY_HARM:
            return DEADLY
        if win < HARD_WIN or fall >= HARD_FALL or self.lasting_harm >= HARD_HARM:
            return HARD
        is_costly = self.health_lost >= MEDIUM_HEALTH or self.lasting_harm >= MEDIUM_HARM
        return MEDIUM if fall >= MEDIUM_FALL or is_costly else EASY

    @property
    def difficulty(self) -> Option | None:
        return None if self.optimistic or self.stalemates > MOST_STALEMATES else self.level


def report(game: Game, request: ForecastRequest, tally: Tally, by_tables: bool = False) -> Forecast:
    fights, fighters, tactics = tally.fights, request.fighters, request.tactics
    full = {fighter.id: max(1, game.health.gauge(fighter).full) for fighter in fighters}
    party = [fighter for fighter in fighters if fighter.team == request.party]

    enemies = [fighter for fighter in fighters if fighter.team != request.party]

    def spread(counts: Counter[int]) -> dict[int, float]:
        return {value: counts[value] / fights for value in sorted(counts)}

    def lost(ids: list[str]) -> float:
        return min(1, sum(tally.lost[id] for id in ids) / sum(full[id] for id in ids) / fights)

    fates = tuple(
        CombatantForecast(
            f.name,
            f.team,
            f.is_player,
            tally.falls[f.id] / fights,
            lost([f.id]),
            {wound.key: tally.wounds[f.id, wound.key] / fights for wound in game.health.wounds},
            dealt=tally.dealt[f.id] / fights,
            taken=tally.taken[f.id] / fights,
            falls_first=tally.falls_first[f.id] / fights,
            dies=tally.deaths[f.id] / fights,
            spends=tuple(
                (pool.name, tally.spent[f.id, pool.key] / fights, pool.full)
                for pool in pools(f)
                if tally.spent[f.id, pool.key]
            ),
        )
        for f in fighters
    )
    return Forecast(
        fights=fights,
        by_tables=by_tables,
        omissions=omissions(request),
        tactics=tuple((team, tactics.of_team(team)) for team in request.teams),
        own_tactics=tuple(
            (f.name, tactics.of(f)) for f in fighters if tactics.of(f) != tactics.of_team(f.team)
        ),
        in_progress=bool(request.fight.round),
        party=request.party,
        teams={team: tally.wins[team] / fights for team in request.teams},
        stalemates=tally.stalemates / fights,
        health_lost=lost([fighter.id for fighter in party]),
        fates=fates,
        round_spread=spread(tally.rounds),
        fallen_spread=spread(tally.party_fallen),
        health_spread=spread(tally.party_lost),
        already_out=sum(fighter.out for fighter in party),
        lasting_harm=tally.lasting_harm / fights,
        hurt=tuple(fighter.name for fighter in hurt(game, request)),
        experience=sum(map(game.experience, enemies)),
        book_rating=game.book_rating([c for c in party if c.is_player], enemies),
    )
