"""A list of a campaign's records that reads only the pages that are looked at."""

from broquel.app.library.workspace import Workspace
from broquel.core.campaign import Kind
from broquel.core.fields import Rating
from broquel.core.game import Game
from broquel.storage import records, search
from broquel.storage.search import Listed, Query

PAGE = 64
_KEPT_PAGES = 16


def rating_field(game: Game, kind: Kind) -> Rating | None:
    """The field by which this game's lists of that kind sort and filter, if it has one."""
    field = game.schema.character.by_key.get(records.RATING)
    return field if kind == "characters" and isinstance(field, Rating) else None


class Listing:
    """The answer to one query. After an edit, make a new one."""

    def __init__(self, workspace: Workspace, query: Query) -> None:
        self.query = query
        self._workspace = workspace
        with workspace.library.reading() as db:
            first = search.page(db, query, 0, PAGE)
            self.count = len(first) if len(first) < PAGE else search.count(db, query)
        self._pages = {0: first}

    def at(self, row: int) -> Listed | None:
        """None past the end, which another program's edit can bring closer."""
        number, offset = divmod(row, PAGE)
        if number not in self._pages:
            if len(self._pages) >= _KEPT_PAGES:
                del self._pages[next(iter(self._pages))]
            self._pages[number] = self._read(number * PAGE, PAGE)
        page = self._pages[number]
        return page[offset] if offset < len(page) else None

    def ids(self, first: int, count: int) -> list[str]:
        rows = [self.at(first)] if count == 1 else self._read(first, count)
        return [listed.id for listed in rows if listed]

    def row_of(self, id: str) -> int | None:
        for number, page in self._pages.items():
            for offset, listed in enumerate(page):
                if listed.id == id:
                    return number * PAGE + offset
        if self.count < PAGE:
            return None
        with self._workspace.library.reading() as db:
            return search.position(db, self.query, id)

    def tags(self) -> list[str]:
        """Those of all the records of its kind, whatever the query leaves out."""
        with self._workspace.library.reading() as db:
            return search.tags_in_use(db, self.query.campaign, self.query.kind)

    def ratings(self) -> list[float]:
        with self._workspace.library.reading() as db:
            return search.ratings_in_use(db, self.query.campaign, self.query.kind)

    def _read(self, start: int, limit: int) -> list[Listed]:
        with self._workspace.library.reading() as db:
            return search.page(db, self.query, start, limit)
