"""Where zones are drawn. A spot is a zone's centre, and neighbours are about 1 apart."""

from math import cos, pi, sin

from broquel.core.board.zones import Spot, Zones

_PER_ROW = 4


def spots(zones: Zones) -> dict[str, Spot]:
    """A spot for every zone: the GM's own, and for the rest, one that is clear of them."""
    placed = dict(zones.spots)
    if not placed:
        return _ring(_walk(zones))
    left = min(x for x, _ in placed.values())
    below = max(y for _, y in placed.values()) + 1
    loose = (name for name in zones.names if name not in placed)
    return placed | {n: (left + i % _PER_ROW, below + i // _PER_ROW) for i, n in enumerate(loose)}


def free_spot(zones: Zones) -> Spot:
    """Room for one more, as near to the top left as there is any."""
    taken = list(spots(zones).values())
    left, top = min((x for x, _ in taken), default=0), min((y for _, y in taken), default=0)
    slots = ((left + i % _PER_ROW, top + i // _PER_ROW) for i in range(4 * len(taken) + 1))
    return next(
        (x, y) for x, y in slots if all(max(abs(x - a), abs(y - b)) >= 0.99 for a, b in taken)
    )


def _walk(zones: Zones) -> list[str]:
    """Depth first, so that linked zones tend to come side by side."""
    seen: dict[str, None] = {}
    stack = list(reversed(zones.names))
    while stack:
        if (name := stack.pop()) not in seen:
            seen[name] = None
            stack += reversed(zones.neighbours(name))
    return list(seen)


def _ring(names: list[str]) -> dict[str, Spot]:
    """On a ring no link passes through a third zone, and so none can be misread."""
    if len(names) < 3:
        return {name: (float(position), 0.0) for position, name in enumerate(names)}
    step = 2 * pi / len(names)
    angles = [pi * 3 / 2 + step * (position - 0.5) for position in range(len(names))]
    gaps = (max(abs(cos(a) - cos(a + step)), abs(sin(a) - sin(a + step))) for a in angles)
    radius = 1 / min(gaps)
    return {
        name: (round(radius * cos(angle), 2), round(radius * sin(angle), 2))
        for name, angle in zip(names, angles, strict=True)
    }
