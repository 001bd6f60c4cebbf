"""Preparing an encounter. Each edit is opened as a fight before it is stored."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.prep.party import standing_party
from broquel.app.table.fights import set_up
from broquel.app.table.placing import deployment
from broquel.core import encounter as e
from broquel.core import sheet
from broquel.core.board.files import write_board
from broquel.core.errors import BadInput
from broquel.core.fields import Field, Record, changed
from broquel.core.fight import engine, movement
from broquel.core.fight.actions import Action, Move, SetBoard
from broquel.core.fight.events import Update, after, applied
from broquel.core.fight.roster import check_room, known_teams, team_label
from broquel.core.fight.state import Combatant, Fight
from broquel.core.game import Resolution
from broquel.core.messages import Message, msg, render
from broquel.core.names import fold, new_id
from broquel.core.rolling import RandomDice
from broquel.storage.journal import Change

_PLACEMENT_FIELDS: tuple[Field[Any], ...] = (e.AT, e.FACING, e.ELEVATION, e.SECRET)


class Member(Struct, frozen=True):
    """An entry of `combatants`, and the combatant that it becomes."""

    entry: Record
    fighter: Combatant
    can_roll: bool
    """Its sheet has dice for its hit points."""

    @property
    def id(self) -> str:
        return sheet.ID.of(self.entry)

    @property
    def band(self) -> tuple[str, str]:
        """Copies of one character on one team are listed, counted and ordered together."""
        return e.CHARACTER.of(self.entry), self.fighter.team


def openable(store: CampaignStore, record: Record) -> Record:
    """The record, less any place that a change to a character has made impossible."""
    return EncounterSetup(store, record).record


class EncounterSetup:
    """An encounter as it stands. An edit stores a new one, and leaves this as it was."""

    def __init__(
        self, store: CampaignStore, record: Record, earlier: "EncounterSetup | None" = None
    ) -> None:
        """A large board is slow to read, so `earlier`'s is reused if it is the same."""
        self._store = store
        if earlier and e.BOARD.of(earlier.record) == e.BOARD.of(record):
            board = earlier.fight.board
        else:
            board = e.board_of(store.game, record)
        listed = e.COMBATANTS.of(record)
        known = store.several("characters", map(e.CHARACTER.of, listed))
        entries = [entry for entry in listed if e.CHARACTER.of(entry) in known]
        # Nobody rolls hit points yet, so that what is shown does not flicker.
        bare = [_with(_with(entry, e.AT, None), e.ROLL_HEALTH, False) for entry in entries]
        opening = set_up(store, _with(_with(record, e.BOARD, None), e.COMBATANTS, bare))
        self.fight: Fight = replace(after(Fight(), opening), board=board)
        for position, fighter in enumerate(list(self.fight.combatants.values())):
            if (place := e.AT.of(entries[position])) is not None:
                placed = replace(fighter, at=e.read_place(place))
                if movement.place_problem(self.fight, placed):
                    entries[position] = _with(entries[position], e.AT, None)
                else:
                    self.fight = applied(self.fight, Update(fighter.id, at=placed.at))
        self.record: Record = _with(record, e.COMBATANTS, entries)
        resolution = Resolution(store.game, self.fight, RandomDice())
        self.members = [
            Member(entry, fighter, store.game.health.rolled_sheet(resolution, fighter) is not None)
            for entry, fighter in zip(entries, self.fight.combatants.values(), strict=True)
        ]

    @property
    def bands(self) -> list[list[Member]]:
        bands: dict[tuple[str, str], list[Member]] = {}
        for member in self.members:
            bands.setdefault(member.band, []).append(member)
        return list(bands.values())

    @property
    def teams(self) -> list[str]:
        return known_teams(self.fight.combatants.values())

    def add(self, character: str, count: int = 1) -> None:
        """More of a character: like its last copy, where it has one."""
        copies = [m.entry for m in self.members if e.CHARACTER.of(m.entry) == character]
        model = copies[-1] if copies else {e.CHARACTER.key: character}
        self._store_entries(_with_copies(self._entries, model, count), msg("Add to the encounter"))

    def add_party(self) -> None:
        """Add those of the party who are missing."""
        party = [sheet.ID.of(character) for character in standing_party(self._store)]
        if not party:
            raise BadInput(msg("No character of this campaign is played by a player yet."))
        here = set(map(e.CHARACTER.of, self._entries))
        new = [{sheet.ID.key: new_id(), e.CHARACTER.key: id} for id in party if id not in here]
        self._store_entries([*self._entries, *new], msg("Add the party"))

    def set_count(self, ids: Sequence[str], count: int) -> None:
        """Set how many copies a band has, adding or removing at its end."""
        self._store_entries(_with_count(self._entries, ids, count), msg("Change a count"))

    def balance(self, counts: Mapping[str, int]) -> None:
        """Set how many there are of each of these characters among the party's enemies."""
        party = self.fight.party
        entries = self._entries
        for character, count in counts.items():
            foes = [m.id for m in self.members if m.band[0] == character and m.band[1] != party]
            if foes:
                entries = _with_count(entries, foes, count)
            else:
                entries = _with_copies(entries, {e.CHARACTER.key: character}, count)
        self._store_entries(entries, msg("Balance the encounter"))

    def remove(self, ids: Sequence[str]) -> None:
        self._store_entries(_with_count(self._entries, ids, 0), msg("Remove from the encounter"))

    def set_field(self, ids: Sequence[str], field: Field[Any], value: object) -> None:
        checked = None if value is None else field.read(value)
        entries = [
            _with(entry, field, checked) if sheet.ID.of(entry) in ids else entry
            for entry in self._entries
        ]
        self._store_entries(entries, msg("Change a combatant"))

    def set_team(self, ids: Sequence[str], typed: str) -> None:
        """A name that a team already goes by, whatever its case and accents, is that team."""
        name = sheet.NAME.read(typed)
        known = (t for t in self.teams if fold(name) in (fold(t), fold(render(team_label(t)))))
        self.set_field(ids, e.TEAM, next(known, name))

    def shift(self, band: tuple[str, str], places: int) -> None:
        """Move a band up or down the order."""
        bands = self.bands
        position = [each[0].band for each in bands].index(band)
        bands.insert(max(0, position + places), bands.pop(position))
        entries = [member.entry for each in bands for member in each]
        self._store_entries(entries, msg("Change the order"))

    def act(self, actions: Sequence[Action]) -> None:
        """Do on the board what a fight would, and store where that leaves everyone."""
        fight, game = self.fight, self._store.game
        for action in actions:
            if isinstance(action, Move) and action.to is not None:
                # Before a fight nobody walks: a token is picked up and put down.
                fight = applied(fight, Update(action.who, at=None))
        step = engine.resolve(game, fight, actions, RandomDice())
        fight = after(fight, step)
        is_first_board = self.fight.board is None and any(isinstance(a, SetBoard) for a in actions)
        if is_first_board:
            fight = self._deployed(fight, fight.present)
        record = self.record
        if fight.board != self.fight.board:
            record = _with(record, e.BOARD, write_board(fight.board) if fight.board else None)
        label = msg("Change the board") if record is not self.record else msg("Move a token")
        self._save(_with_placements(record, fight), label)

    @property
    def _entries(self) -> list[Record]:
        return [member.entry for member in self.members]

    def _deployed(self, fight: Fight, fighters: list[Combatant]) -> Fight:
        moves = deployment(self._store.game, fight, fighters)
        return after(fight, engine.resolve(self._store.game, fight, moves, RandomDice()))

    def _store_entries(self, entries: list[Record], label: Message) -> None:
        """Newcomers are put on the board, with their teams."""
        check_room(Fight(), len(entries))
        revised = EncounterSetup(self._store, _with(self.record, e.COMBATANTS, entries), self)
        old = {member.id for member in self.members}
        new = [member.fighter for member in revised.members if member.id not in old]
        self._save(_with_placements(revised.record, self._deployed(revised.fight, new)), label)

    def _save(self, record: Record, label: Message) -> None:
        store, id = self._store, sheet.ID.of(record)
        record = EncounterSetup(store, record, self).record
        checked = _with(e.ENCOUNTER.read(_with(record, e.BOARD, None)), e.BOARD, e.BOARD.of(record))
        if (stored := store.get("encounters", id)) != checked:
            store.workspace.edit(label, [Change(store.id, "encounters", id, stored, checked)])


def _with(record: Record, field: Field[Any], value: object) -> Record:
    """A value that is the field's default is left out, as a file would leave it."""
    is_default = value == field.default or value == []
    return changed(record, (field.key,), None if is_default else value)


def _with_placements(record: Record, fight: Fight) -> Record:
    """The record with everyone as they stand in a fight that was opened from it."""
    entries = []
    for entry, fighter in zip(e.COMBATANTS.of(record), fight.combatants.values(), strict=True):
        place = list(fighter.at) if isinstance(fighter.at, tuple) else fighter.at
        values = (place, fighter.facing, fighter.elevation, fighter.secret)
        for field, value in zip(_PLACEMENT_FIELDS, values, strict=True):
            entry = entry if field.of(entry) == value else _with(entry, field, value)
        entries.append(entry)
    return _with(record, e.COMBATANTS, entries)


def _with_copies(entries: list[Record], model: Record, count: int) -> list[Record]:
    """With copies of `model` after it, or at the end. They share neither its name nor its place."""
    check_room(Fight(), len(entries) + count)
    like = _with(_with(model, e.ALIAS, None), e.AT, None)
    copies = [{**like, sheet.ID.key: new_id()} for _ in range(count)]
    position = entries.index(model) + 1 if model in entries else len(entries)
    return [*entries[:position], *copies, *entries[position:]]


def _with_count(entries: list[Record], ids: Iterable[str], count: int) -> list[Record]:
    wanted = set(ids)
    band = [entry for entry in entries if sheet.ID.of(entry) in wanted]
    if band and count > len(band):
        return _with_copies(entries, band[-1], count - len(band))
    return [entry for entry in entries if entry not in band[count:]]
