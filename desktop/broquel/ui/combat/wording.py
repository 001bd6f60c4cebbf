"""Short descriptions of combatants and their chances."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, takewhile

from msgspec import Struct

from broquel.app.table.attack_selection import AttackOption
from broquel.app.table.pending_step import Answers, PendingStep
from broquel.core import sheet
from broquel.core.arithmetic import number
from broquel.core.errors import BroquelError
from broquel.core.fight.actions import Attack, Cast
from broquel.core.fight.attack_odds import AttackOdds, SaveOdds, save_odds
from broquel.core.fight.events import Event
from broquel.core.fight.state import Combatant, Fight
from broquel.core.game import Game, HealthGauge, HealthState
from broquel.core.messages import Words, msg, render, tr
from broquel.core.odds import percent
from broquel.core.phrases import capital, joined
from broquel.core.rolling import RollRequest
from broquel.pdf.wording import is_intricate, parts_of

_STATES = {"out": msg("out"), "dying": msg("dying"), "stable": msg("stable"), "dead": msg("dead")}
_ASIDES = ("resource", "turn", "round")
_ANNOUNCEMENTS = ("trigger", "cast", *_ASIDES)
_MOST_LINES = 4


def condition_names(fighter: Combatant) -> str:
    return ", ".join(dict.fromkeys(render(c.label) for c in fighter.conditions if not c.is_aura))


def health_of(gauge: HealthGauge, state: HealthState) -> str:
    """Such as `7/12`, `dying, 0/12` or `dead`."""
    text = render(gauge.label)
    if state in ("stable", "dead"):
        return render(_STATES[state])
    return f"{render(_STATES[state])}, {text}" if state == "dying" else text


def state_of(game: Game, fight: Fight, fighter: Combatant) -> str:
    state = game.health.state(fighter, fight.rulings)
    health = health_of(game.health.gauge(fighter), state)
    return joined(health, _STATES[state] if state == "out" else None, condition_names(fighter))


def what_it_does(option: AttackOption) -> str:
    """Without the parts that spell out formulas, where the stat block has its text instead."""
    profile, parts = option.profiles[0], parts_of(render(option.detail))
    if sheet.NOTES.of(profile.values) or sheet.NOTES.of(profile.item):
        parts = [part for part in parts if not is_intricate(part)]
    return ", ".join(parts)


def odds_of(attack_odds: AttackOdds) -> str:
    return joined(capital(attack_odds.needs), percent(attack_odds.hit))


def cover_of(attack_odds: AttackOdds) -> Words | None:
    degree = attack_odds.context.cover_result.degree
    return degree.label if degree else None


def save_of(target_odds: SaveOdds) -> str:
    cover = target_odds.cover.label if target_odds.cover else None
    if target_odds.needs is None:
        return joined(tr("unaffected") if target_odds.escapes else tr("cannot avoid it"), cover)
    chance = percent(target_odds.escapes)
    if target_odds.adds_dice:
        return joined(tr("depends on the added dice"), chance, cover)
    if (most := target_odds.needs_at_most) is not None:
        return joined(tr("saves on {n} or less", n=most), chance, cover)
    return joined(tr("saves on {n}+", n=target_odds.needs), chance, cover)


def consequences(events: Sequence[Event]) -> str:
    """The first few things that these events come to, without their announcements."""
    told = [e for e in events if e.text and e.kind not in (*_ANNOUNCEMENTS, "protected")]
    until_next = takewhile(lambda pair: not pair[0] or pair[1].kind != "attack", enumerate(told))
    return " ".join(render(event.text or "") for _, event in islice(until_next, _MOST_LINES))


class RollContext(Struct, frozen=True):
    """What a typed roll is for."""

    story: list[Words]
    for_dice: str
    """What it needs, over a field that wants what the dice show."""
    for_total: str


def roll_context(step: PendingStep, answers: Answers, ask: RollRequest) -> RollContext:
    told = [e for e in step.certain_events(answers) if e.text and e.kind not in _ASIDES]
    if ask.key.rpartition("/")[2].startswith("save."):  # Not how the first of several did.
        told = [e for e in told if e.kind not in ("save_passed", "save_failed")]
    story: list[Words] = [" ".join(render(e.text or "") for e in told[-2:])] if told else []
    if ask.within and not (told and told[-1].kind == "condition"):
        story.append(joined(ask.within, ask.reason))
    against = ""
    if term := step.number_to_reach(answers, ask):
        against = tr("Against {number} {n}", number=term.label, n=number(term.value))
    needs, chance = _chances(step, answers, ask)
    return RollContext(story, needs or against, joined(against, chance))


def _chances(step: PendingStep, answers: Answers, ask: RollRequest) -> tuple[str, str]:
    """For an action's own attack roll or save: what the dice must show, and the bare chance."""
    position, _, key = ask.key.rpartition("/")
    action = answers.actions[int(position) if position.isdigit() else 0]
    # An action that builds on an earlier one of the same step may not be possible yet.
    with suppress(BroquelError):
        if isinstance(action, Attack) and key in ("attack", "defence"):
            odds = AttackOdds(step.game, step.fight, action)
            return joined(odds_of(odds), cover_of(odds)), percent(odds.hit)
        if isinstance(action, Cast) and key.startswith("save."):
            for each in save_odds(step.game, step.fight, action)[1]:
                if key == f"save.{each.target.id}":
                    return capital(save_of(each)), percent(each.escapes)
    return "", ""


def round_of(fight: Fight) -> str:
    if fight.ended:
        return tr("The fight has ended")
    return tr("Round {n}", n=fight.round) if fight.round else tr("Before the fight")
