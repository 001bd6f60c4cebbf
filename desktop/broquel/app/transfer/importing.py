"""Adding what files hold to a library, as one edit."""

from collections import Counter
from collections.abc import Iterable, Mapping
from hashlib import sha256

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from broquel.app.library.campaign_store import CampaignStore, head_change
from broquel.app.library.workspace import Workspace
from broquel.app.transfer.merging import Clash, MergedRecords, Merger, Outcome
from broquel.core import sheet
from broquel.core.campaign import Campaign, SavedFight
from broquel.core.errors import BadInput
from broquel.core.messages import Message, msg
from broquel.core.names import fold, new_id
from broquel.exchange.report import Reading
from broquel.storage import extras, fights
from broquel.storage.journal import Change
from broquel.storage.records import CampaignHead


class Plan(Struct, frozen=True):
    """An import, worked out but not yet made."""

    heads: tuple[CampaignHead, ...]
    """The campaign that each reading goes into."""
    changes: tuple[Change, ...]
    outcomes: tuple[Outcome, ...]
    fights: tuple[tuple[str, SavedFight], ...]
    """Each with its campaign's id."""
    pictures: Mapping[str, bytes]

    @property
    def head(self) -> CampaignHead:
        return self.heads[0]

    @property
    def clashes(self) -> int:
        return sum(outcome.fate != "new" for outcome in self.outcomes)

    @property
    def summary(self) -> Message:
        fates = Counter(outcome.fate for outcome in self.outcomes)
        return msg(
            "New: {added}. Updated: {updated}. Left alone: {left}.",
            added=fates["new"] + fates["keep"] + len(self.fights),
            updated=fates["update"],
            left=fates["skip"] + fates["same"],
        )


def campaign_named(heads: Iterable[CampaignHead], name: str) -> CampaignHead | None:
    alike = [head for head in heads if fold(head.name) == fold(name)]
    return next((head for head in alike if head.name == name), alike[0] if alike else None)


class Planner:
    """Plans one reading after another, each seeing what the earlier ones will have added.

    With no workspace, it plans for a library that is yet to be made.
    """

    def __init__(self, workspace: Workspace | None, clash: Clash = "update") -> None:
        self._workspace, self._clash = workspace, clash
        self._stored = {head.id: head for head in workspace.campaigns()} if workspace else {}
        self._heads = dict(self._stored)
        self._shelves: dict[str, MergedRecords] = {}
        self._targets: list[str] = []
        self._outcomes: list[Outcome] = []
        self._fights: dict[str, tuple[str, SavedFight]] = {}
        self._pictures: dict[str, bytes] = {}

    @property
    def campaigns(self) -> list[CampaignHead]:
        """The library's, and those that are planned."""
        return list(self._heads.values())

    def add(self, reading: Reading, into: str | CampaignHead | None = None) -> None:
        """`into` is a campaign, or the name of one to find or make; by default, the reading's."""
        campaign = reading.campaign
        head = self._target(campaign, into)
        # A campaign's rulings are not those of another whose records are brought into it.
        if reading.is_whole and self._clash == "update" and fold(head.name) == fold(campaign.name):
            head = replace(head, rulings={**head.rulings, **campaign.rulings})
        self._heads[head.id] = head
        if head.id not in self._shelves:
            is_stored = self._workspace and head.id in self._stored
            store = (
                CampaignStore(self._workspace, head.id) if self._workspace and is_stored else None
            )
            self._shelves[head.id] = MergedRecords(head.id, store)
        merger = Merger(self._shelves[head.id], reading, self._clash)
        self._outcomes += merger.merge()
        for fight in campaign.fights:
            if id := self._free_id(head.id, fight.id):
                self._fights[id] = head.id, replace(merger.relinked(fight), id=id)
        for id, content in campaign.pictures.items():
            stored = self._workspace.picture(id) if self._workspace else None
            if self._pictures.setdefault(id, stored or content) != content:
                raise BadInput(msg("the library has another picture with this id"), "pictures", id)
        self._targets.append(head.id)

    def _target(self, campaign: Campaign, into: str | CampaignHead | None) -> CampaignHead:
        if isinstance(into, CampaignHead):
            head = self._heads.get(into.id, into)
        else:
            name = sheet.NAME.read(into or campaign.name)
            fresh = CampaignHead(new_id(), name, campaign.system, campaign.rulings)
            head = campaign_named(self.campaigns, name) or fresh
        if head.system != campaign.system:
            raise BadInput(
                msg(
                    "the campaign “{name}” plays {theirs}, and this file is for {ours}",
                    name=head.name,
                    theirs=head.system,
                    ours=campaign.system,
                )
            )
        return head

    def _free_id(self, campaign: str, id: str) -> str:
        """The id for a fight, or "" if the campaign has it: a log is never overwritten.

        Ids are the library's, so a fight that is in another campaign gets one that follows from its
        own, and is known again the next time.
        """
        while True:
            owner = self._fights[id][0] if id in self._fights else self._owner(campaign, id)
            if owner is None or owner == campaign:
                return "" if owner else id
            id = sha256(f"{campaign} {id}".encode()).hexdigest()[:12]

    def _owner(self, campaign: str, fight: str) -> str | None:
        """`campaign` if it has the fight; "" if another has, or the bin; or else None."""
        if self._workspace is None:
            return None
        with self._workspace.library.reading() as db:
            if not fights.exists(db, fight):
                return None
            return campaign if any(h.id == fight for h in fights.heads(db, campaign)) else ""

    def plan(self) -> Plan:
        changes = [
            head_change(self._stored.get(id), head)
            for id, head in self._heads.items()
            if head != self._stored.get(id)
        ]
        changes += (change for merged in self._shelves.values() for change in merged.changes())
        changes += (Change(id, "fight", fight.id, None, {}) for id, fight in self._fights.values())
        heads = tuple(self._heads[id] for id in self._targets)
        new_fights = tuple(self._fights.values())
        return Plan(heads, tuple(changes), tuple(self._outcomes), new_fights, self._pictures)


def plan_import(workspace: Workspace, campaign: Campaign, clash: Clash = "update") -> Plan:
    """Into the library's campaign of the same name, or else a new one."""
    planner = Planner(workspace, clash)
    planner.add(Reading(campaign, is_whole=True))
    return planner.plan()


def carry_out(workspace: Workspace, plan: Plan) -> None:
    def besides(db: Connection) -> None:
        for campaign, fight in plan.fights:
            fights.add(db, campaign, fight)
        for id, content in plan.pictures.items():
            extras.put_picture(db, id, content)

    workspace.edit(msg("Import into {name}", name=plan.head.name), plan.changes, besides=besides)
