"""A forecast and its odds in words, the same in the window, on paper and in the terminal."""

from broquel.core import sheet
from broquel.core.fight.roster import team_label
from broquel.core.game import Game
from broquel.core.messages import Message, Words, counted, msg, render
from broquel.core.odds import percent
from broquel.core.phrases import decimal, listed
from broquel.forecast import report
from broquel.forecast.autoplay import MAX_ROUNDS
from broquel.forecast.matchups import Cell
from broquel.forecast.report import Forecast
from broquel.forecast.tactics import TACTICS


def margin(forecast: Forecast) -> Message:
    return msg("± {n}%", n=decimal(max(0.1, forecast.margin * 100)))


def subject(forecast: Forecast) -> Message:
    if forecast.party == sheet.PLAYER:
        return msg("Chance that the party wins")
    return msg("Chance that {team} wins", team=team_label(forecast.party))


def verdict(forecast: Forecast) -> Words:
    """The word for the difficulty, or the word for why there is none."""
    if forecast.difficulty:
        return forecast.difficulty.label
    return msg("Optimistic") if forecast.optimistic else msg("Stalemates")


def headline(forecast: Forecast) -> Message:
    return msg(
        "{subject}: {chance} {margin} ({verdict})",
        subject=subject(forecast),
        chance=percent(forecast.players_win),
        margin=margin(forecast),
        verdict=verdict(forecast),
    )


def summary(forecast: Forecast) -> list[Message]:
    lines = [
        msg("Rounds, on average: {n}", n=decimal(forecast.rounds_to_decide)),
        msg("Health lost, on average: {share}", share=percent(forecast.health_lost)),
        msg("Chance that someone falls: {chance}", chance=percent(forecast.someone_falls)),
    ]
    if forecast.lasting_harm:
        chance = percent(forecast.lasting_harm)
        lines.append(msg("Chance of a death or lasting harm: {chance}", chance=chance))
    lines += filter(None, [by_the_book(forecast)])
    return lines + [
        msg("Chance that {team} wins: {chance}", team=team_label(team), chance=percent(chance))
        for team, chance in rivals(forecast).items()
    ]


def rivals(forecast: Forecast) -> dict[str, float]:
    """The other teams whose chance is news: those with players, or all among three or more."""
    played = {fate.team for fate in forecast.fates if fate.is_player}
    return {
        team: chance
        for team, chance in forecast.teams.items()
        if team != forecast.party and (team in played or len(forecast.teams) > 2)
    }


def warnings(forecast: Forecast) -> list[Message]:
    found = []
    if names := [omission.character for omission in forecast.omissions if omission.flatters]:
        found.append(
            msg(
                "The fight is harder than it looks: spells or legendary actions of {names} "
                "are not played.",
                names=listed(names),
            )
        )
    if forecast.stalemates:
        found.append(
            msg(
                "{share} of the fights are stalemates, undecided after {n} rounds.",
                share=percent(forecast.stalemates),
                n=MAX_ROUNDS,
            )
        )
    return found


def method(forecast: Forecast) -> Message:
    fights = forecast.fights
    if not forecast.by_tables:
        return counted(
            "{n} fight, played by the full rules.", "{n} fights, played by the full rules.", fights
        )
    return counted(
        "{n} fight, from exact damage tables.", "{n} fights, from exact damage tables.", fights
    )


def tactics(forecast: Forecast) -> Message:
    labels = {tactic.key: tactic.label for tactic in TACTICS}
    chosen = [*((team_label(team), key) for team, key in forecast.tactics), *forecast.own_tactics]
    if len({key for _, key in chosen}) == 1:
        return msg("Tactic for all: {tactic}.", tactic=labels[chosen[0][1]])
    each = [msg("{who} ({tactic})", who=who, tactic=labels[key]) for who, key in chosen]
    return msg("Tactics: {tactics}.", tactics=listed(each))


def assumptions(forecast: Forecast) -> list[Message]:
    lines = [method(forecast), tactics(forecast)]
    if forecast.hurt:
        lines.append(
            msg("Wounds or spent uses are carried in by: {names}.", names=", ".join(forecast.hurt))
        )
    return lines


def by_the_book(forecast: Forecast) -> Message | None:
    if not forecast.experience:
        return None
    if forecast.book_rating is None:
        return msg("{n} XP", n=forecast.experience)
    return msg("{n} XP. By the book: {rating}", n=forecast.experience, rating=forecast.book_rating)


def lasting_harm(game: Game) -> Message:
    return msg("Someone dies") if game.health.counts_points else msg("Lasting harm")


def left_out(forecast: Forecast) -> list[Message]:
    lines = [
        msg("Not played in full for {who}: {names}.", who=o.character, names=", ".join(o.names))
        for o in forecast.omissions
    ]
    lines.append(msg("Nobody flees, hides or grapples, and notes are not read."))
    if forecast.in_progress:
        lines.append(msg("Whoever has the turn is taken to have it still to play."))
    return lines


def caveats(forecast: Forecast) -> list[Message]:
    return [*warnings(forecast), *assumptions(forecast), *left_out(forecast)]


def thresholds() -> list[Message]:
    """What each difficulty means, from the easiest. The hardest that fits is the one given."""
    medium = {
        "fall": percent(report.MEDIUM_FALL),
        "health": percent(report.MEDIUM_HEALTH),
        "harm": percent(report.MEDIUM_HARM),
    }
    return [
        msg(
            "Easy: under {fall} that someone falls, {harm} of a death or lasting harm, "
            "and {health} of health lost.",
            **medium,
        ),
        msg(
            "Medium: from {fall} that someone falls, {harm} of a death or lasting harm, "
            "or {health} of health lost.",
            **medium,
        ),
        msg(
            "Hard: under {win} to win, or from {fall} that someone falls "
            "or {harm} of a death or lasting harm.",
            win=percent(report.HARD_WIN),
            fall=percent(report.HARD_FALL),
            harm=percent(report.HARD_HARM),
        ),
        msg(
            "Deadly: under {win} to win, or from {harm} of a death or lasting harm.",
            win=percent(report.DEADLY_WIN),
            harm=percent(report.DEADLY_HARM),
        ),
        msg("Overwhelming: under {win} to win.", win=percent(report.OVERWHELMING_WIN)),
    ]


def harm(cell: Cell) -> str:
    """An attack's mean damage or, where harm is wounds, its chance to do any."""
    return percent(cell.harms) if cell.mean is None else render(decimal(cell.mean))
