"""Running a fight that is stored step by step."""

from collections.abc import Sequence

from sqlalchemy import Connection

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.watchers import Watchers
from broquel.app.table import carried_health
from broquel.core import encounter
from broquel.core.campaign import SavedFight
from broquel.core.fields import Record
from broquel.core.fight import engine
from broquel.core.fight.actions import Action, SetRulings
from broquel.core.fight.choices import Chooser, decline
from broquel.core.fight.events import Step, after
from broquel.core.fight.history import History
from broquel.core.fight.state import Fight
from broquel.core.messages import msg
from broquel.core.names import new_id
from broquel.core.opening import opening
from broquel.core.rolling import RandomDice, Roller
from broquel.storage import fights
from broquel.storage.journal import Change
from broquel.storage.rows import now
from broquel.systems import game_of


def fight_heads(store: CampaignStore) -> list[fights.FightHead]:
    with store.workspace.library.reading() as db:
        return fights.heads(db, store.id)


def set_up(store: CampaignStore, record: Record, roller: Roller | None = None) -> Step:
    """The first step of a fight from an encounter, with the campaign as it stands."""
    ids = map(encounter.CHARACTER.of, encounter.COMBATANTS.of(record))
    characters, conditions = store.several("characters", ids), store.everything("conditions")
    dice = roller or RandomDice()
    return opening(store.game, record, characters, dice, store.head.rulings, conditions)


def begin_fight(store: CampaignStore, record: Record, trial: bool = False) -> "LiveFight":
    saved = SavedFight(new_id(), (set_up(store, record),), 1, trial, now())
    store.workspace.gate.write(lambda db: fights.add(db, store.id, saved))
    store.workspace.watchers.tell([Change(store.id, "fight", saved.id, None, {})])
    return LiveFight(store, saved)


def resume_fight(store: CampaignStore, id: str) -> "LiveFight":
    with store.workspace.library.reading() as db:
        saved = fights.load(db, id)
    return LiveFight(store, saved)


def delete_fight(store: CampaignStore, id: str) -> None:
    store.workspace.edit(msg("Delete the fight"), [Change(store.id, "fight", id, {}, None)])


class LiveFight:
    """`history` changes, and `watchers` are told, only once the gate has taken a step."""

    def __init__(self, store: CampaignStore, saved: SavedFight) -> None:
        self.store = store
        self.id = saved.id
        self.trial = saved.trial
        self.history = History(saved.steps, saved.cursor)
        self.game = game_of(self.fight)
        """By the fight's own copy of the rules."""
        self.watchers: Watchers[Fight] = Watchers()
        self.health_offers: Watchers[list[carried_health.HealthOffer]] = Watchers()
        """Told of the sheets that an end, or its undo, has left for the GM to decide on."""

    @property
    def fight(self) -> Fight:
        return self.history.fight

    def do(
        self,
        actions: Sequence[Action],
        roller: Roller,
        force: bool = False,
        choose: Chooser = decline,
    ) -> Step:
        """Resolve and store one step. Raises what `engine.resolve` does, with nothing changed."""
        takes_new_rules = any(isinstance(action, SetRulings) for action in actions)
        game = self.store.game if takes_new_rules else self.game
        step = engine.resolve(game, self.fight, actions, roller, force, choose)
        if step.events:
            self._go(self.history.cursor + 1, after(self.fight, step), step)
        return step

    def undo(self) -> None:
        cursor = self.history.undone_cursor()
        self._go(cursor, self.history.state(cursor))

    def redo(self) -> None:
        cursor = self.history.redone_cursor()
        self._go(cursor, self.history.state(cursor))

    def _go(self, cursor: int, fight: Fight, step: Step | None = None) -> None:
        is_end_changed = fight.ended != self.fight.ended
        carries = is_end_changed and not self.trial
        workspace = self.store.workspace

        def write(db: Connection) -> list[Change]:
            if step:
                fights.put_step(db, self.id, cursor, step)
            fights.move_cursor(db, self.id, cursor, fight)
            if carries:
                return carried_health.carry(db, self.store, self.id, fight, step is not None)
            return []

        carried = workspace.gate.write(write)
        if (fight.rules, fight.rulings) != (self.fight.rules, self.fight.rulings):
            self.game = game_of(fight)
        if step:
            self.history.push(step)
        self.history.cursor = cursor
        self.watchers.tell(fight)
        if is_end_changed:
            workspace.watchers.tell([Change(self.store.id, "fight", self.id, {}, {}), *carried])
            if fight.ended:
                workspace.fight_endings.tell(self.id)
        if carries and (offers := carried_health.open_offers(self.store, fight)):
            self.health_offers.tell(offers)
