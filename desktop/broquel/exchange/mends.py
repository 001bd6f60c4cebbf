"""What the GM types in the preview, to be read in place of a file's own text."""

from collections.abc import Mapping, Sequence
from typing import Literal

from broquel.exchange.report import Part, RecordSource

Mends = Mapping[str, Mapping[str, str]]
"""By the key of a `RecordSource`, and then of its `Part`."""
Scope = Literal["record", "alike", "column"]
"""One part; those of its column that have the same text; or all of its column."""
OWN_TEXT = "*"
"""In a mend of a whole column, it stands for what each cell has."""

Cell = tuple[RecordSource, Part]


def cells_in(scope: Scope, chosen: Cell, sources: Sequence[RecordSource]) -> list[Cell]:
    if scope == "record":
        return [chosen]
    source, part = chosen
    return [
        (other, cell)
        for other in sources
        if other.group == source.group
        for cell in other.parts
        if cell.key == part.key and cell.label == part.label
        if scope == "column" or cell.text == part.text
    ]


def with_mend(mends: Mends, cells: Sequence[Cell], text: str | None, scope: Scope) -> Mends:
    """With no text, the cells are read as the file has them."""
    changed = {key: dict(parts) for key, parts in mends.items()}
    for source, part in cells:
        typed = text.replace(OWN_TEXT, part.text) if text and scope == "column" else text
        if typed is None or typed == part.text:
            changed.get(source.key, {}).pop(part.key, None)
        else:
            changed.setdefault(source.key, {})[part.key] = typed
    return changed
