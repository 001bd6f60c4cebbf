"""Adding what a file holds to a library, as one edit."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from broquel.app.desk import Desk, head_change
from broquel.app.workspace import Workspace
from broquel.core import encounter, sheet
from broquel.core.campaign import KINDS, Campaign, Kind, SavedFight
from broquel.core.errors import BadInput
from broquel.core.fields import Record
from broquel.core.messages import msg
from broquel.core.names import fold, new_id, numbered
from broquel.core.schema import CATEGORY
from broquel.storage import extras, fights
from broquel.storage.journal import Change
from broquel.storage.records import CampaignHead

Clash = Literal["update", "skip", "keep"]
"""What to do with a record that the campaign already has: `keep` keeps both."""


class Plan(Struct, frozen=True):
    """An import, worked out but not yet made."""

    head: CampaignHead
    changes: tuple[Change, ...]
    added: int
    clashes: int
    fights: tuple[SavedFight, ...]
    pictures: Mapping[str, bytes]


def _identity(record: Record) -> tuple[str, str]:
    return fold(sheet.NAME.of(record)), record.get(CATEGORY, "")


def plan_import(workspace: Workspace, campaign: Campaign, clash: Clash = "update") -> Plan:
    """Into the library's campaign of the same name, or else a new one."""
    known = next((h for h in workspace.campaigns() if fold(h.name) == fold(campaign.name)), None)
    if known and known.system != campaign.system:
        raise BadInput(
            msg(
                "the campaign “{name}” plays {theirs}, and this file is for {ours}",
                name=known.name,
                theirs=known.system,
                ours=campaign.system,
            )
        )
    head = known or CampaignHead(new_id(), campaign.name, campaign.system, campaign.rulings)
    if known and clash == "update":
        head = replace(known, rulings={**known.rulings, **campaign.rulings})
    merger = _Merger(Desk(workspace, head.id) if known else None, head.id, clash)
    for kind in KINDS:
        merger.merge(kind, campaign.records(kind))
    new_fights = merger.new_fights(workspace, campaign.fights)
    changes = (
        *([head_change(known, head)] if head != known else []),
        *merger.changes,
        *(Change(head.id, "fight", fight.id, None, {}) for fight in new_fights),
    )
    return Plan(head, changes, merger.added, merger.clashes, new_fights, campaign.pictures)


class _Merger:
    def __init__(self, desk: Desk | None, campaign: str, clash: Clash) -> None:
        self._desk, self._campaign, self._clash = desk, campaign, clash
        self._characters: dict[str, str] = {}
        """The id that each of the file's characters has in the library."""
        self.changes: list[Change] = []
        self.added = self.clashes = 0

    def merge(self, kind: Kind, incoming: tuple[Record, ...]) -> None:
        stored = self._desk.everything(kind) if self._desk and incoming else []
        by_id = {sheet.ID.of(record): record for record in stored}
        arriving = set(map(sheet.ID.of, incoming))
        by_name = {_identity(r): r for r in stored[::-1] if sheet.ID.of(r) not in arriving}
        for record in map(self._relinked, incoming):
            twin = by_id.get(sheet.ID.of(record)) or by_name.pop(_identity(record), None)
            self.added += twin is None
            self.clashes += twin is not None
            before, after = self._settled(record, twin)
            if kind == "characters":
                self._characters[sheet.ID.of(record)] = sheet.ID.of(after)
            if before != after:
                self.changes.append(Change(self._campaign, kind, sheet.ID.of(after), before, after))

    def _settled(self, record: Record, twin: Record | None) -> tuple[Record | None, Record]:
        if twin is None:
            return None, record
        if self._clash == "keep":
            name = sheet.NAME.of(record)
            return None, {**record, "id": new_id(), "name": numbered(name, [name], 1)[0]}
        return twin, twin if self._clash == "skip" else {**record, "id": sheet.ID.of(twin)}

    def _relinked(self, record: Record) -> Record:
        if encounter.COMBATANTS.key not in record:
            return record
        key = encounter.CHARACTER.key
        listed = [{**e, key: self._characters[e[key]]} for e in encounter.COMBATANTS.of(record)]
        return {**record, encounter.COMBATANTS.key: listed}

    def new_fights(
        self, workspace: Workspace, incoming: tuple[SavedFight, ...]
    ) -> tuple[SavedFight, ...]:
        """A fight that the campaign has is left as it is: a log is never overwritten."""
        with workspace.library.reading() as db:
            ours = {head.id for head in fights.heads(db, self._campaign)}
            return tuple(
                replace(fight, id=new_id()) if fights.exists(db, fight.id) else fight
                for fight in incoming
                if fight.id not in ours
            )


def carry_out(workspace: Workspace, plan: Plan) -> None:
    def besides(db: Connection) -> None:
        for fight in plan.fights:
            fights.add(db, plan.head.id, fight)
        for id, content in plan.pictures.items():
            extras.put_picture(db, id, content)

    workspace.edit(msg("Import into {name}", name=plan.head.name), plan.changes, besides=besides)
    workspace.gate.settle()
