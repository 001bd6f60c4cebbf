"""What the players may know of a combatant's health."""

from math import ceil

from broquel.core.fight.state import Combatant
from broquel.core.game import Game, HealthGauge
from broquel.core.messages import msg

_ROUGH = (msg("out"), msg("nearly down"), msg("badly hurt"), msg("hurt"), msg("unhurt"))


def seen_health(game: Game, fighter: Combatant, for_players: bool) -> HealthGauge:
    """The players know that of the GM's characters only in words, and in quarters."""
    gauge = game.health.gauge(fighter)
    if fighter.is_player or not for_players:
        return gauge
    most = len(_ROUGH) - 1
    share = gauge.left / gauge.full if gauge.full else 0
    level = most if share >= 1 else min(most - 1, ceil(share * most))
    return HealthGauge(level, most, _ROUGH[level])
