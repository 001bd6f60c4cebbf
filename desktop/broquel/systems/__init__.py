"""The games, a folder each. Nothing outside this package asks which game it is."""

from broquel.core.errors import BadInput
from broquel.core.game import Game
from broquel.core.messages import msg
from broquel.core.names import fold
from broquel.systems.d20.game import D20
from broquel.systems.eido.game import Eido
from broquel.systems.two_d6.game import TwoD6

GAMES: list[Game] = [TwoD6(), D20(), Eido()]


def game_named(key: str) -> Game:
    for game in GAMES:
        if game.key == fold(key):
            return game
    keys = ", ".join(game.key for game in GAMES)
    raise BadInput(msg("there is no game “{name}”: give one of {options}", name=key, options=keys))
