"""Forecasts and odds tables as plain values, for commands and paper."""

from msgspec.structs import replace

from broquel.core.campaign import Campaign
from broquel.core.fields import Record
from broquel.core.fight.state import Fight
from broquel.core.game import Game
from broquel.forecast.matchups import Matchups
from broquel.forecast.question import about_encounter
from broquel.forecast.report import Forecast
from broquel.forecast.study import FEWEST_REHEARSALS, Progress, Study, ignore


def forecast_encounter(
    game: Game,
    campaign: Campaign,
    encounter: Record,
    fights: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
    quick: bool = False,
) -> Forecast:
    """The rules' true figure. Raises `Refused`, with the reason, where there is none.

    With `quick`, the engine plays fewer fights, for a caller that has to wait.
    """
    characters = campaign.characters_by_id
    question = about_encounter(game, encounter, characters, campaign.rulings, campaign.conditions)
    study = Study(game, replace(question, seed=seed))
    if quick and fights is None and not study.exact_tables:
        fights = max(FEWEST_REHEARSALS, study.rehearsals // 4)
    return study.forecast(fights, progress or ignore)


def odds_table(game: Game, fight: Fight) -> Matchups:
    return Matchups(game, fight)
