"""The ids of a record's items, which a spreadsheet or a stat block does not give."""

import re

import msgspec

from broquel.core import sheet
from broquel.core.fields import Record
from broquel.core.names import fold

_AFTER_A_DOT = re.compile(r'\.([^".]+)"')
_NESTED = (*sheet.LISTS, *sheet.NESTED)


def mentioned_ids(record: Record) -> set[str]:
    """All that may be an id in a key such as `attack.‹id›`, of an override or a modifier."""
    return set(_AFTER_A_DOT.findall(msgspec.json.encode(record).decode())) | set(
        sheet.SPENT.of(sheet.PRESENT.of(record))
    )


def with_ids_of(stored: Record, record: Record) -> Record:
    """`record` with the ids of `stored`, and its items with those of the items of their names."""
    return _adopting(stored, record, mentioned_ids(record))


def _adopting(stored: Record, record: Record, fixed: set[str]) -> Record:
    lists = {}
    for key in _NESTED:
        if key in record:
            spare = list(stored.get(key, ()))
            own = set(map(sheet.ID.of, record[key]))
            lists[key] = [_item(item, spare, own, fixed) for item in record[key]]
    links = {key: stored[key] for key in (sheet.ORIGIN.key,) if key in stored}
    return {**links, **record, **lists, sheet.ID.key: sheet.ID.of(stored)}


def _item(item: Record, spare: list[Record], own: set[str], fixed: set[str]) -> Record:
    if sheet.ID.of(item) not in fixed:
        for twin in spare:
            is_alike = fold(sheet.NAME.of(twin)) == fold(sheet.NAME.of(item))
            if is_alike and sheet.ID.of(twin) not in own:
                spare.remove(twin)
                return _adopting(twin, item, fixed)
    return item
