"""What the menus call. Each reads its values now, so that documents can be made on any thread."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from broquel.app import printing
from broquel.app.library.desk import Desk
from broquel.app.table.fights import LiveFight
from broquel.core import encounter, sheet
from broquel.core.campaign import Campaign
from broquel.core.errors import BadInput
from broquel.core.fields import Record
from broquel.core.fight.history import History
from broquel.core.messages import msg, tr
from broquel.ui.printing.dialog import Offer, PrintDialog


def _campaign(desk: Desk, characters: Sequence[Record] = (), picture: str = "") -> Campaign:
    """No more of the campaign than these characters' documents need."""
    head, ids = desk.head, {picture, *map(sheet.PORTRAIT.of, characters)} - {""}
    return Campaign(
        head.name,
        head.system,
        head.rulings,
        conditions=tuple(desk.everything("conditions")),
        characters=tuple(characters),
        pictures={id: content for id in ids if (content := desk.workspace.picture(id))},
    )


def _characters(desk: Desk, ids: Sequence[str]) -> list[Record]:
    found = desk.several("characters", ids)
    return [found[id] for id in dict.fromkeys(ids) if id in found]


def _of_characters(campaign: Campaign, subject: str, on_cards: Sequence[Record]) -> list[Offer]:
    everyone = campaign.characters
    sheets = tr("Character sheet") if len(everyone) == 1 else tr("Character sheets")
    documents = ((sheets, printing.sheets, everyone), (tr("NPC cards"), printing.cards, on_cards))
    return [
        Offer(title, subject, partial(make, campaign, characters))
        for title, make, characters in documents
        if characters
    ]


def _of_game(campaign: Campaign) -> list[Offer]:
    return [
        Offer(tr("Blank sheet"), campaign.name, partial(printing.blank_sheet, campaign)),
        Offer(tr("GM's reference"), campaign.name, partial(printing.reference, campaign)),
    ]


def print_characters(parent: QWidget, desk: Desk, ids: Sequence[str]) -> PrintDialog:
    characters = _characters(desk, ids)
    campaign = _campaign(desk, characters)
    subject = sheet.NAME.of(characters[0]) if len(characters) == 1 else campaign.name
    offers = _of_characters(campaign, subject, characters) + _of_game(campaign)
    return PrintDialog(parent, desk.workspace, offers)


def print_encounter(parent: QWidget, desk: Desk, id: str) -> PrintDialog:
    from broquel.app.prep.encounters import openable

    stored = desk.get("encounters", id)
    if stored is None:
        raise BadInput(msg("the encounter is no longer in the campaign"))
    record = openable(desk, stored)
    name, board = sheet.NAME.of(record), encounter.BOARD.of(record) or {}
    characters = _characters(
        desk, [encounter.CHARACTER.of(e) for e in encounter.COMBATANTS.of(record)]
    )
    campaign = _campaign(desk, characters, board.get("picture", ""))
    npcs = [character for character in characters if sheet.SIDE.of(character) != sheet.PLAYER]
    pack = Offer(tr("Encounter pack"), name, partial(printing.pack, campaign, record))
    offers = [pack, *_of_characters(campaign, name, npcs), *_of_game(campaign)[1:]]
    return PrintDialog(parent, desk.workspace, offers)


def print_log(parent: QWidget, live: LiveFight) -> PrintDialog:
    told = (live.game, History(live.history.done), live.desk.head.name)
    offers = [
        Offer(
            title,
            live.fight.name,
            partial(printing.log, *told, for_players),
            partial(printing.log_markdown, *told, for_players),
        )
        for title, for_players in ((tr("GM's log"), False), (tr("Players' log"), True))
    ]
    return PrintDialog(parent, live.desk.workspace, offers)


def print_reference(parent: QWidget, desk: Desk) -> PrintDialog:
    return PrintDialog(parent, desk.workspace, _of_game(_campaign(desk))[::-1])
