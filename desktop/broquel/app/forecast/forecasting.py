"""A whole forecast in one call, for commands and paper."""

from msgspec.structs import replace

from broquel.app.forecast.forecast_pool import simulate_in_processes
from broquel.core.campaign import Campaign
from broquel.core.fields import Record
from broquel.core.game import Game
from broquel.core.garbage import IN_A_FORECAST, rare_collections
from broquel.core.progress import Progress, no_progress
from broquel.forecast.forecast_job import MIN_SIMULATED, TABLE_FIGHTS, ForecastJob, summed
from broquel.forecast.forecast_request import about_encounter, check_count, rested
from broquel.forecast.report import Forecast, report
from broquel.forecast.tactics import SOUND, Tactics


@rare_collections(IN_A_FORECAST)
def forecast_encounter(
    game: Game,
    campaign: Campaign,
    encounter: Record,
    fights: int | None = None,
    seed: int = 0,
    progress: Progress = no_progress,
    quick: bool = False,
    processes: int = 1,
    tactic: str = SOUND,
    is_rested: bool = False,
) -> Forecast:
    """The forecast by the full rules. Raises `Refused`, with the reason, where there is none.

    With `quick`, the engine plays fewer fights, for a caller that has to wait. A long simulation
    is shared among `processes`, which does not change its result.
    """
    characters = campaign.characters_by_id
    request = about_encounter(game, encounter, characters, campaign.rulings, campaign.conditions)
    request = rested(game, request) if is_rested else request
    job = ForecastJob(game, replace(request, seed=seed, tactics=Tactics(usual=tactic)))
    if tables := job.exact_tables:
        return job.by_tables(tables, TABLE_FIGHTS if fights is None else fights, progress)
    if fights is None:
        fights = max(MIN_SIMULATED, job.simulated_fights // 4) if quick else job.simulated_fights
    check_count(fights)
    tally = summed(simulate_in_processes(job, fights, processes, progress), fights, progress)
    return report(game, job.request, tally)
