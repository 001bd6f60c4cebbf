"""Commands that give and end conditions."""

from collections.abc import Callable
from typing import Literal

from broquel.core import sheet
from broquel.core.fight import actions as do
from broquel.core.fight import conditions
from broquel.core.fight.state import Timer
from broquel.core.messages import tr
from broquel.core.names import fold
from broquel.core.phrases import capital
from broquel.ui.combat.commands.combatant_picker import choose, for_whom, owned, selected_first
from broquel.ui.combat.controller import CombatController
from broquel.ui.combat.prompts.picker import Count, Picked, Picker
from broquel.ui.kit.choices import Choice, Query, matching

MOST_TURNS = 999

_MOMENTS: tuple[Literal["end", "start"], ...] = ("end", "start")


def add_condition(combat: CombatController) -> None:
    """From the campaign as it is now, so that one written in mid-fight is on offer."""
    own = tuple(combat.live.store.everything("conditions"))
    known = conditions.catalogue(combat.game, own)
    records = {sheet.NAME.of(record): record for record in own}
    rows = [Choice(k.name, k.label, k.description) for k in known]

    def offers(query: Query) -> list[Choice]:
        found = matching(rows, query.name)
        if query.name and all(fold(str(row.label)) != fold(query.name) for row in found):
            about = tr("A marker of your own, with no rules")
            found.append(Choice(query.name, query.name, about, icon="add"))
        return found

    def picked(answer: Picked) -> None:
        name = answer.value
        label = next((row.label for row in rows if row.value == name), name)

        def give(ids: list[str], timers: Callable[[str], Timer | None]) -> None:
            title = sheet.NAME.read(name)
            combat.perform(
                [do.AddCondition(id, title, timers(id), records.get(name)) for id in ids]
            )

        title = tr("Who has {condition}?", condition=label)
        for_whom(combat, title, combat.victim, lambda ids: _ask_duration(combat, ids, give))

    combat.ask(Picker(tr("Give a condition"), offers, picked))


def _ask_duration(
    combat: CombatController,
    ids: list[str],
    give: Callable[[list[str], Callable[[str], Timer | None]], None],
) -> None:
    fight = combat.fight
    clocks = sorted(fight.present, key=lambda c: (c.id not in ids, c.id != fight.turn))

    def offers(query: Query) -> list[Choice]:
        turns = query.number or 1
        timers = [Timer(until, clock.id, turns) for clock in clocks for until in _MOMENTS]
        rows = [Choice(t, capital(conditions.duration(fight, t))) for t in timers]
        if len(ids) > 1:
            own = (
                (Timer("end", "", turns), tr("Until each one's own turn ends")),
                (Timer("start", "", turns), tr("Until each one's own turn starts")),
            )
            rows[:0] = [Choice(*row) for row in own]
        if query.number is None and fight.turn:
            now = Timer("end", fight.turn, 0)
            rows.insert(2, Choice(now, capital(conditions.duration(fight, now))))
        if query.number is None:
            rows.insert(0, Choice(None, capital(conditions.duration(fight, None))))
        return matching(rows, query.name)

    def picked(answer: Picked) -> None:
        timer = answer.value
        combat.attempt(
            lambda: give(ids, lambda id: timer and Timer(timer.until, timer.of or id, timer.turns))
        )

    combat.ask(
        Picker(
            tr("For how long?"),
            offers,
            picked,
            verb=tr("Apply"),
            count=Count(1, MOST_TURNS),
            placeholder=tr("How many turns, then whose"),
        )
    )


def remove_condition(combat: CombatController) -> None:
    rows = (
        Choice(
            do.RemoveCondition(fighter.id, condition.id),
            owned(fighter, condition.label),
            conditions.duration(combat.fight, condition.timer),
        )
        for fighter in selected_first(combat)
        for condition in fighter.conditions
    )
    choose(combat, tr("End a condition"), rows)
