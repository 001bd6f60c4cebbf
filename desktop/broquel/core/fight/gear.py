"""Losing, picking up, equipping and pinning what a combatant has."""

from collections.abc import Iterator

from broquel.core import sheet
from broquel.core.errors import Refused
from broquel.core.fields import Flag, Record, changed
from broquel.core.fight.actions import Equip, Lose, PickUp, Pin
from broquel.core.fight.events import Event, Update
from broquel.core.fight.state import Combatant
from broquel.core.game import Resolution
from broquel.core.items import items
from broquel.core.messages import Message, msg


def _find(fighter: Combatant, id: str) -> tuple[str, Record]:
    for key, item in items(fighter.sheet):
        if sheet.ID.of(item) == id:
            return key, item
    raise Refused(msg("{who} has no such item.", who=fighter.who), forceable=False)


def missing_items(fighter: Combatant, item: Record) -> Iterator[Message]:
    """Why the item is not at hand."""
    name = sheet.NAME.of(item)
    if sheet.ID.of(item) in fighter.lost:
        yield msg("{who} has lost {item}.", who=fighter.who, item=name)
    elif not sheet.EQUIPPED.of(item):
        yield msg("{who} does not have {item} equipped.", who=fighter.who, item=name)


def reminders(fighter: Combatant) -> list[Record]:
    """The traits to show at the start of its turn."""
    return [p.item for p in fighter.held(sheet.TRAITS) if sheet.PINNED.of(p.item)]


def lose(resolution: Resolution, action: Lose) -> None:
    fighter = resolution[action.who]
    _, item = _find(fighter, action.item)
    for reason in missing_items(fighter, item):
        raise Refused(reason, forceable=False)
    text = msg("{who} loses {item}.", who=fighter.who, item=sheet.NAME.of(item))
    _change(resolution, text, Update(fighter.id, lost=(*fighter.lost, action.item)))


def pick_up(resolution: Resolution, action: PickUp) -> None:
    fighter = resolution[action.who]
    name = sheet.NAME.of(_find(fighter, action.item)[1])
    if action.item not in fighter.lost:
        raise Refused(msg("{who} has not lost {item}.", who=fighter.who, item=name), False)
    if fighter.out:
        resolution.forbid(msg("{who} is out, and cannot act.", who=fighter.who))
    lost = tuple(id for id in fighter.lost if id != action.item)
    text = msg("{who} picks up {item}.", who=fighter.who, item=name)
    _change(resolution, text, Update(fighter.id, lost=lost))


def equip(resolution: Resolution, action: Equip) -> None:
    who = resolution[action.who].who
    name, change = _flagged(resolution[action.who], action.item, sheet.EQUIPPED, action.on)
    text = (
        msg("{who} readies {item}.", who=who, item=name)
        if action.on
        else msg("{who} puts away {item}.", who=who, item=name)
    )
    _change(resolution, text, change)


def pin(resolution: Resolution, action: Pin) -> None:
    who = resolution[action.who].who
    name, change = _flagged(resolution[action.who], action.item, sheet.PINNED, action.on)
    text = (
        msg("{trait} is pinned as a reminder for {who}.", trait=name, who=who)
        if action.on
        else msg("{trait} is no longer a reminder for {who}.", trait=name, who=who)
    )
    resolution.emit(Event("adjustment", text, change, private=True))


def _flagged(fighter: Combatant, id: str, flag: Flag, on: bool) -> tuple[str, Update]:
    key, item = _find(fighter, id)
    revised = changed(fighter.sheet, (key, fighter.sheet[key].index(item), flag.key), on)
    return sheet.NAME.of(item), Update(fighter.id, sheet=dict(revised))


def _change(resolution: Resolution, text: Message, change: Update) -> None:
    """Make the change, and show the new defence where it differs."""
    before = resolution.game.defence(resolution[change.who])
    resolution.emit(Event("action", text, change))
    fighter = resolution[change.who]
    defence = resolution.game.defence(fighter)
    if defence.value != before.value:
        text = msg("{number} changes for {who}.", number=defence.label, who=fighter.who)
        resolution.emit(Event("adjustment", text, working=(defence,)))
