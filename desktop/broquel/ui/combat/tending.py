"""Commands for harm, healing and conditions given by hand, and for gear and pools."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal

from broquel.core import sheet
from broquel.core.fields import MAX_NUMBER
from broquel.core.fight import actions as do
from broquel.core.fight import conditions
from broquel.core.fight.pools import pools
from broquel.core.fight.state import Combatant, Timer
from broquel.core.items import items
from broquel.core.messages import Words, msg, tr
from broquel.core.names import fold
from broquel.core.phrases import capital
from broquel.ui.combat import wording
from broquel.ui.combat.control import Combat
from broquel.ui.combat.picker import Count, Picked, Picker, short_menu
from broquel.ui.kit.choices import Choice, Query, matching
from broquel.ui.kit.inputs import ComboBox

MOST_TURNS = 999

_SEVERAL = msg("A comma ticks one and goes on to the next.")
_MOMENTS: tuple[Literal["end", "start"], ...] = ("end", "start")


def everyone(combat: Combat) -> list[Choice]:
    return [
        Choice(c.id, c.name, wording.state_of(combat.game, c), dim=c.out, who=c.id)
        for c in combat.fight.present
    ]


def _selected_first(combat: Combat) -> list[Combatant]:
    return sorted(combat.fight.present, key=lambda c: c is not combat.selected)


def damage(combat: Combat) -> None:
    if combat.game.health.wounds:
        _by_wound(combat, tr("Wound"), combat.victim, lambda id, w: do.Damage(id, wound=w))
        return
    types = combat.game.health.types
    options = [(option.key, capital(option.label)) for option in types.options] if types else []
    kind = ComboBox(tr("Damage type"), [("", tr("No type: it meets no protection")), *options])
    _by_amount(
        combat,
        tr("Damage"),
        combat.victim,
        lambda id, amount: do.Damage(id, amount, str(kind.key())),
        kind,
    )


def heal(combat: Combat) -> None:
    if combat.game.health.wounds:
        _by_wound(combat, tr("Heal"), combat.selected, lambda id, w: do.Heal(id, wound=w))
    else:
        _by_amount(combat, tr("Heal"), combat.selected, do.Heal)


def give_temporary(combat: Combat) -> None:
    title = tr("Temporary hit points")
    _by_amount(combat, title, combat.selected, lambda id, n: do.Heal(id, n, temporary=True))


def _by_amount(
    combat: Combat,
    title: str,
    likely: Combatant | None,
    make: Callable[[str, int], do.Action],
    *extras: ComboBox,
) -> None:
    combat.ask(
        Picker(
            title,
            everyone(combat),
            lambda picked: combat.perform([make(id, picked.number or 0) for id in picked.values]),
            verb=tr("Apply"),
            several=True,
            count=Count(0, MAX_NUMBER, tr("Type the amount first, such as 7.")),
            current=likely and likely.id,
            placeholder=tr("The amount, then a name"),
            hint=msg("A comma ticks one and goes on. Tab goes to the type.")
            if extras
            else _SEVERAL,
            extras=extras,
        )
    )


def _for_whom(
    combat: Combat, title: Words, likely: Combatant | None, then: Callable[[list[str]], object]
) -> None:
    combat.ask(
        Picker(
            title,
            everyone(combat),
            lambda picked: then(picked.values),
            verb=tr("Go on"),
            several=True,
            current=likely and likely.id,
            hint=_SEVERAL,
        )
    )


def _by_wound(
    combat: Combat, title: str, likely: Combatant | None, make: Callable[[str, str], do.Action]
) -> None:
    rows = [Choice(wound.key, capital(wound.label)) for wound in combat.game.health.wounds]

    def ask_wound(ids: list[str]) -> None:
        def give(wound: str) -> None:
            combat.perform([make(id, wound) for id in ids])

        combat.ask(short_menu(tr("Which wound?"), rows, give))

    _for_whom(combat, title, likely, ask_wound)


def add_condition(combat: Combat) -> None:
    """From the campaign as it is now, so that one written in mid-fight is on offer."""
    own = tuple(combat.live.desk.everything("conditions"))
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
        _for_whom(combat, title, combat.victim, lambda ids: _ask_duration(combat, ids, give))

    combat.ask(Picker(tr("Give a condition"), offers, picked))


def _ask_duration(
    combat: Combat,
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


def _choose(combat: Combat, title: str, rows: Iterable[Choice]) -> None:
    """Each row's value is an action."""
    combat.ask(short_menu(title, rows, combat.do))


def _owned(fighter: Combatant, words: Words) -> str:
    return tr("{who}: {what}", who=fighter.who, what=words)


def remove_condition(combat: Combat) -> None:
    rows = (
        Choice(
            do.RemoveCondition(fighter.id, condition.id),
            _owned(fighter, condition.label),
            conditions.duration(combat.fight, condition.timer),
        )
        for fighter in _selected_first(combat)
        for condition in fighter.conditions
    )
    _choose(combat, tr("End a condition"), rows)


def _gear(combat: Combat, *kinds: str) -> Iterator[tuple[Combatant, str, str, bool]]:
    """Each item's owner, id and name, and whether it is equipped."""
    for kind in kinds:
        for fighter in _selected_first(combat):
            for item in (item for key, item in items(fighter.sheet) if key == kind):
                name = _owned(fighter, sheet.NAME.of(item))
                yield fighter, sheet.ID.of(item), name, sheet.EQUIPPED.of(item)


def lose(combat: Combat) -> None:
    rows = (
        Choice(do.Lose(fighter.id, id), name, who=fighter.id)
        for fighter, id, name, is_equipped in _gear(combat, sheet.SHIELDS, sheet.WEAPONS)
        if is_equipped and id not in fighter.lost
    )
    _choose(combat, tr("Lose a shield or weapon"), rows)


def pick_up(combat: Combat) -> None:
    rows = (
        Choice(do.PickUp(fighter.id, id), name, who=fighter.id)
        for fighter, id, name, _ in _gear(combat, *sheet.LISTS)
        if id in fighter.lost
    )
    _choose(combat, tr("Pick up"), rows)


def equip(combat: Combat) -> None:
    rows = (
        Choice(do.Equip(fighter.id, id, not on), name, aside=tr("Put away") if on else tr("Ready"))
        for fighter, id, name, on in _gear(combat, sheet.WEAPONS, sheet.SHIELDS, sheet.ARMOUR)
        if fighter is combat.selected
    )
    _choose(combat, tr("Ready or put away gear"), rows)


def pin(combat: Combat) -> None:
    if fighter := combat.selected:
        rows = []
        for trait in (profile.item for profile in fighter.held(sheet.TRAITS)):
            is_pinned = sheet.PINNED.of(trait)
            action = do.Pin(fighter.id, sheet.ID.of(trait), not is_pinned)
            verb = tr("Unpin") if is_pinned else tr("Pin")
            rows.append(Choice(action, sheet.NAME.of(trait), sheet.NOTES.of(trait), verb))
        _choose(combat, tr("Reminders for {who}", who=fighter.who), rows)


def special(combat: Combat) -> None:
    rows = (
        Choice(do.Special(fighter.id, option.key), _owned(fighter, option.label), who=fighter.id)
        for fighter in _selected_first(combat)
        for option in combat.game.specials(combat.fight, fighter)
    )
    _choose(combat, tr("The game's own actions"), rows)


def spend(combat: Combat) -> None:
    if not (fighter := combat.selected):
        return
    rows = [
        Choice((pool.key, sign), words, aside=f"{pool.left}/{pool.full}")
        for pool in pools(fighter)
        for sign, words in (
            (1, tr("Spend {pool}", pool=pool.name)),
            (-1, tr("Restore {pool}", pool=pool.name)),
        )
    ]

    def picked(answer: Picked) -> None:
        key, sign = answer.value
        combat.do(do.Spend(fighter.id, key, sign * (answer.number or 1)))

    combat.ask(
        Picker(
            tr("The pools of {who}", who=fighter.who),
            rows,
            picked,
            verb=tr("Apply"),
            count=Count(1, MAX_NUMBER),
            placeholder=tr("The amount, then a name"),
        )
    )
