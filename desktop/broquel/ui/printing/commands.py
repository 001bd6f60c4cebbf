"""What the menus call. Each reads its values now, so that documents can be made on any thread."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from broquel.app import printing
from broquel.app.library.campaign_store import CampaignStore
from broquel.app.prep.encounters import openable
from broquel.app.table.fights import LiveFight
from broquel.core import encounter, sheet
from broquel.core.campaign import Campaign
from broquel.core.errors import BadInput
from broquel.core.fields import Record
from broquel.core.fight.history import History
from broquel.core.messages import msg, tr
from broquel.ui.printing.dialog import DocumentChoice, PrintDialog


def _campaign(
    store: CampaignStore, characters: Sequence[Record] = (), picture: str = ""
) -> Campaign:
    """No more of the campaign than these characters' documents need."""
    head, ids = store.head, {picture, *map(sheet.PORTRAIT.of, characters)} - {""}
    return Campaign(
        head.name,
        head.system,
        head.rulings,
        rules=head.rules,
        conditions=tuple(store.everything("conditions")),
        characters=tuple(characters),
        pictures={id: content for id in ids if (content := store.workspace.picture(id))},
    )


def _characters(store: CampaignStore, ids: Sequence[str]) -> list[Record]:
    found = store.several("characters", ids)
    return [found[id] for id in dict.fromkeys(ids) if id in found]


def _character_documents(
    campaign: Campaign, subject: str, on_cards: Sequence[Record]
) -> list[DocumentChoice]:
    everyone = campaign.characters
    sheets = tr("Character sheet") if len(everyone) == 1 else tr("Character sheets")
    documents = ((sheets, printing.sheets, everyone), (tr("NPC cards"), printing.cards, on_cards))
    return [
        DocumentChoice(
            title, subject, partial(make, campaign, characters), has_working=title == sheets
        )
        for title, make, characters in documents
        if characters
    ]


def _game_documents(campaign: Campaign) -> list[DocumentChoice]:
    return [
        DocumentChoice(tr("Blank sheet"), campaign.name, partial(printing.blank_sheet, campaign)),
        DocumentChoice(tr("GM's reference"), campaign.name, partial(printing.reference, campaign)),
    ]


def print_characters(parent: QWidget, store: CampaignStore, ids: Sequence[str]) -> PrintDialog:
    characters = _characters(store, ids)
    campaign = _campaign(store, characters)
    subject = sheet.NAME.of(characters[0]) if len(characters) == 1 else campaign.name
    choices = _character_documents(campaign, subject, characters) + _game_documents(campaign)
    return PrintDialog(parent, store.workspace, choices)


def print_encounter(parent: QWidget, store: CampaignStore, id: str) -> PrintDialog:
    stored = store.get("encounters", id)
    if stored is None:
        raise BadInput(msg("the encounter is no longer in the campaign"))
    record = openable(store, stored)
    name, board = sheet.NAME.of(record), encounter.BOARD.of(record) or {}
    characters = _characters(
        store, [encounter.CHARACTER.of(e) for e in encounter.COMBATANTS.of(record)]
    )
    campaign = _campaign(store, characters, board.get("picture", ""))
    npcs = [character for character in characters if sheet.SIDE.of(character) != sheet.PLAYER]
    pack = DocumentChoice(tr("Encounter pack"), name, partial(printing.pack, campaign, record))
    maps = [
        DocumentChoice(
            title,
            name,
            partial(printing.battle_map, campaign, record, for_gm),
            has_cells=True,
            has_optional_walls=not for_gm and bool(board.get("picture") and board.get("walls")),
        )
        for title, for_gm in ((tr("Players' map"), False), (tr("GM's map"), True))
        if "rows" in board
    ]
    choices = [
        pack,
        *maps,
        *_character_documents(campaign, name, npcs),
        *_game_documents(campaign)[1:],
    ]
    return PrintDialog(parent, store.workspace, choices)


def print_log(parent: QWidget, live: LiveFight) -> PrintDialog:
    told = (live.game, History(live.history.done), live.store.head.name)
    choices = [
        DocumentChoice(
            title,
            live.fight.name,
            partial(printing.log, *told, for_players),
            partial(printing.log_markdown, *told, for_players),
        )
        for title, for_players in ((tr("GM's log"), False), (tr("Players' log"), True))
    ]
    return PrintDialog(parent, live.store.workspace, choices)


def print_reference(parent: QWidget, store: CampaignStore) -> PrintDialog:
    return PrintDialog(parent, store.workspace, _game_documents(_campaign(store))[::-1])
