"""What goes from a game with a part that is removed: its place on paper, and how NPCs vary it.

A formula that names the part is left, as a mistake for the GM to mend.
"""

from collections.abc import Sequence

from broquel.core.fields import Record, changed
from broquel.systems.game_file.definition import USUAL_NUMBERS
from broquel.systems.game_file.names import HP
from broquel.systems.hit_points import HP_DICE

_LISTS = ("attributes", "fields", "rulings", "numbers")


def without_removed_parts(before: Record, after: Record) -> Record:
    if before.get("saves", {}).get("roll") and not after.get("saves", {}).get("roll"):
        after = changed(after, ("saves",), None)
    if not all(after.get("translations", {}).values()):
        used = {code: texts for code, texts in after["translations"].items() if texts}
        after = changed(after, ("translations",), used or None)
    gone = set()
    for key in _LISTS:
        if len(after.get(key, ())) < len(before.get(key, ())):
            gone |= _keys(before[key]) - _keys(after.get(key, ())) - set(USUAL_NUMBERS)
    if after.get("wounds") and not before.get("wounds"):
        gone |= {HP, HP_DICE.key}
        after = _without_hit_points(after)
    if not gone:
        return after
    for key, value in after.get("paper", {}).items():
        if isinstance(value, list):
            after = changed(after, ("paper", key), _kept(value, gone))
    if spreads := after.get("npcs", {}).get("spreads"):
        kept = [spread for spread in spreads if spread["of"] not in gone]
        after = changed(after, ("npcs", "spreads"), kept)
    return after


def _keys(entries: Sequence[Record]) -> set[str]:
    return {entry["key"] for entry in entries}


def _kept(listed: Sequence[str | Record], gone: set[str]) -> list[object]:
    """Keys, or panels that show keys. A panel with nothing left to show goes too."""
    kept: list[object] = []
    for each in listed:
        if isinstance(each, str):
            kept += [] if each in gone else [each]
        elif not each.get("of"):
            kept.append(each)
        elif shown := _kept(each["of"], gone):
            kept.append({**each, "of": shown})
    return kept


def _without_hit_points(record: Record) -> Record:
    """Wounds take their place."""
    numbers = [entry for entry in record.get("numbers", ()) if entry["key"] != HP]
    record = changed({**record, "numbers": numbers}, ("harm",), None)
    for key in ("conditions", "templates"):
        for position, entry in enumerate(record.get(key, ())):
            kept = [each for each in entry.get("modifiers", ()) if each.get("to") != HP]
            record = changed(record, (key, position, "modifiers"), kept or None)
    return record
