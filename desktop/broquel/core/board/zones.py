"""A board of named zones, joined by links."""

from collections.abc import Mapping
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from broquel.core.errors import BadInput
from broquel.core.fields import NAME
from broquel.core.messages import msg
from broquel.core.names import fold, suggesting

Spot = tuple[float, float]
"""Where a zone is drawn. The rules never read it."""

MAX_ZONES = 500


class Zones(Struct, frozen=True, tag="zones", omit_defaults=True, dict=True):
    names: tuple[str, ...] = ()
    links: tuple[tuple[str, str], ...] = ()
    """Each runs both ways."""
    spots: tuple[tuple[str, Spot], ...] = ()
    """The zones that have been arranged, in the order of `names`."""

    def contains(self, name: str) -> bool:
        return name in self.names

    def named(self, typed: str) -> str:
        """The zone that `typed` means, whatever its case and accents, or `BadInput`."""
        name = self.find(typed)
        if name is None:
            unknown = msg("there is no zone “{name}”", name=typed)
            raise BadInput(suggesting(unknown, typed, self.names))
        return name

    def find(self, typed: str) -> str | None:
        return self._by_fold.get(fold(typed))

    def neighbours(self, name: str) -> tuple[str, ...]:
        return tuple(self._neighbours.get(name, ()))

    def distances(self, start: str) -> dict[str, int]:
        """The fewest links to each zone that a path joins to `start`."""
        found = {start: 0} if self.contains(start) else {}
        queue = list(found)
        for zone in queue:
            for neighbour in self._neighbours[zone]:
                if neighbour not in found:
                    found[neighbour] = found[zone] + 1
                    queue.append(neighbour)
        return found

    def distance(self, a: str, b: str) -> int | None:
        """The fewest links between two zones, or None where no path joins them."""
        if a not in self._distances:
            self._distances[a] = self.distances(a)
        return self._distances[a].get(b)

    @cached_property
    def _distances(self) -> dict[str, dict[str, int]]:
        return {}

    def add(self, name: str, spot: Spot | None = None) -> "Zones":
        if len(self.names) >= MAX_ZONES:
            raise BadInput(msg("a board has at most {n} zones", n=MAX_ZONES))
        name = self._unused(name)
        added = replace(self, names=(*self.names, name))
        return added if spot is None else added.arrange({name: spot})

    def rename(self, old: str, new: str) -> "Zones":
        old = self.named(old)
        new = self._unused(new, but=old)

        def now(name: str) -> str:
            return new if name == old else name

        return Zones(
            tuple(map(now, self.names)),
            tuple((now(a), now(b)) for a, b in self.links),
            tuple((now(name), spot) for name, spot in self.spots),
        )

    def remove(self, name: str) -> "Zones":
        """Without the zone and its links."""
        name = self.named(name)
        return Zones(
            tuple(kept for kept in self.names if kept != name),
            tuple(link for link in self.links if name not in link),
            tuple(entry for entry in self.spots if entry[0] != name),
        )

    def link(self, a: str, b: str) -> "Zones":
        a, b = self.ends(a, b)
        return self if b in self.neighbours(a) else replace(self, links=(*self.links, (a, b)))

    def unlink(self, a: str, b: str) -> "Zones":
        ends = {self.named(a), self.named(b)}
        return replace(self, links=tuple(link for link in self.links if set(link) != ends))

    def ends(self, a: str, b: str) -> tuple[str, str]:
        """The two zones that a link would join, or `BadInput` where it cannot be made."""
        a, b = self.named(a), self.named(b)
        if a == b:
            raise BadInput(msg("“{name}” cannot be linked to itself", name=a))
        return a, b

    def arrange(self, spots: Mapping[str, Spot]) -> "Zones":
        """With these zones drawn at these spots, and the others where they were."""
        moved = {self.named(name): (float(x), float(y)) for name, (x, y) in spots.items()}
        placed = dict(self.spots) | moved
        return replace(self, spots=tuple((n, placed[n]) for n in self.names if n in placed))

    def _unused(self, typed: str, but: str = "") -> str:
        name = NAME.read(typed)
        taken = self.find(name)
        if taken not in (None, but):
            raise BadInput(msg("“{name}” is already on the board", name=taken or name))
        return name

    @cached_property
    def _by_fold(self) -> dict[str, str]:
        return {fold(name): name for name in self.names}

    @cached_property
    def _neighbours(self) -> dict[str, list[str]]:
        neighbours: dict[str, list[str]] = {name: [] for name in self.names}
        for a, b in self.links:
            neighbours[a].append(b)
            neighbours[b].append(a)
        return neighbours
