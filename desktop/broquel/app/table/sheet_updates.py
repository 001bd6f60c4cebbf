"""Sheets that have been edited since their combatants joined a fight."""

from broquel.app.table.fights import LiveFight
from broquel.core import sheet
from broquel.core.fields import Record, changed
from broquel.core.fight.actions import UpdateSheet
from broquel.core.fight.events import Enter, Event
from broquel.core.fight.state import Combatant
from broquel.core.items import items
from broquel.systems.hit_points import HP


def sheet_updates(live: LiveFight) -> list[UpdateSheet]:
    """One for each combatant whose character differs from its copy, and who is in its true form."""
    fighters = [fighter for fighter in live.fight.present if fighter.true_form is None]
    stored = live.store.several("characters", {sheet.ID.of(each.sheet) for each in fighters})
    entries: dict[str, Event] = {}
    updates = []
    for fighter in fighters:
        character = stored.get(sheet.ID.of(fighter.sheet))
        if character is None:
            continue
        carried = sheet.PRESENT.of(fighter.sheet) or None
        character = live.game.with_common_parts(changed(character, (sheet.PRESENT.key,), carried))
        if character != fighter.sheet:
            entries = entries or _entries(live)
            character = _with_changes_in_fight(character, fighter, entries[fighter.id])
        if character != fighter.sheet:
            updates.append(UpdateSheet(fighter.id, character))
    return updates


def _entries(live: LiveFight) -> dict[str, Event]:
    events = (event for step in live.history.done for event in step.events)
    return {e.change.combatant.id: e for e in events if isinstance(e.change, Enter)}


def _with_changes_in_fight(character: Record, fighter: Combatant, entry: Event) -> Record:
    """Rolled hit points stay, and so does what has been readied, put away or pinned."""
    assert isinstance(entry.change, Enter)
    if entry.working:
        character = changed(character, (HP.key,), HP.of(fighter.sheet))
    first, now = (
        {sheet.ID.of(item): item for _, item in items(record)}
        for record in (entry.change.combatant.sheet, fighter.sheet)
    )
    for key in sheet.LISTS:
        for position, item in enumerate(character.get(key, ())):
            was, held = first.get(sheet.ID.of(item), item), now.get(sheet.ID.of(item))
            for flag in (sheet.EQUIPPED.key, sheet.PINNED.key) if held else ():
                if held and held.get(flag) != was.get(flag):
                    character = changed(character, (key, position, flag), held.get(flag))
    return character
