"""A whole forecast in one call, for commands and paper."""

from msgspec.structs import replace

from broquel.app.forecast.forecast_pool import shared_out
from broquel.core.campaign import Campaign
from broquel.core.fields import Record
from broquel.core.game import Game
from broquel.core.progress import Progress, unwatched
from broquel.forecast.question import about_encounter, check_count
from broquel.forecast.report import Forecast, report
from broquel.forecast.study import FEWEST_REHEARSALS, TABLE_FIGHTS, Study, summed


def forecast_encounter(
    game: Game,
    campaign: Campaign,
    encounter: Record,
    fights: int | None = None,
    seed: int = 0,
    progress: Progress = unwatched,
    quick: bool = False,
    processes: int = 1,
) -> Forecast:
    """The rules' true figure. Raises `Refused`, with the reason, where there is none.

    With `quick`, the engine plays fewer fights, for a caller that has to wait. A long rehearsal
    is shared among `processes`, which does not change its result.
    """
    characters = campaign.characters_by_id
    question = about_encounter(game, encounter, characters, campaign.rulings, campaign.conditions)
    study = Study(game, replace(question, seed=seed))
    if tables := study.exact_tables:
        return study.by_tables(tables, TABLE_FIGHTS if fights is None else fights, progress)
    if fights is None:
        fights = max(FEWEST_REHEARSALS, study.rehearsals // 4) if quick else study.rehearsals
    check_count(fights)
    tally = summed(shared_out(study, fights, processes, progress), fights, progress)
    return report(game, study.question, tally, None)
