"""Commands about who is in the fight, and in what order."""

from collections.abc import Callable

from msgspec.structs import replace

from broquel.app.table.placing import deployment
from broquel.app.table.table_settings import GROUPED, ROLLED_HEALTH
from broquel.core import sheet
from broquel.core.board.zones import Zones
from broquel.core.campaign import read_record
from broquel.core.errors import BadInput
from broquel.core.fields import MAX_NUMBER, Record
from broquel.core.fight import actions as do
from broquel.core.fight import engine
from broquel.core.fight.events import Enter, applied
from broquel.core.fight.roster import known_teams, team_label
from broquel.core.fight.state import MAX_COMBATANTS, Combatant, Fight, alone
from broquel.core.messages import msg, tr
from broquel.core.names import fold
from broquel.ui.combat.commands.combatant_picker import everyone
from broquel.ui.combat.controller import CombatController
from broquel.ui.combat.prompts.forms import Form, number_form, text_form
from broquel.ui.combat.prompts.picker import Count, Picked, Picker, short_menu
from broquel.ui.kit.buttons import Callback, check_box
from broquel.ui.kit.choices import Choice, Query, matching
from broquel.ui.kit.inputs import ComboBox, NumberBox, line_edit
from broquel.ui.kit.layouts import labelled
from broquel.ui.kit.unfinished_text import keep_unfinished

COPIES = Count(1, MAX_COMBATANTS)
MOST_FOUND = 40


def creatures(
    combat: CombatController, query: Query, secret: Callable[[], bool] = lambda: False
) -> list[Choice]:
    """Rows whose values add the campaign's characters, or one that was never prepared."""
    count, store = query.number or 1, combat.live.store

    def adding(id: str) -> Callback:
        def add() -> None:
            if character := store.get("characters", id):
                _join(combat, character, count, secret=secret())

        return add

    tally = f"× {count}" if count > 1 else ""
    found = store.find("characters", max(query.name.split(), key=len, default=""))
    found.sort(key=lambda entry: entry.category == sheet.PLAYER)
    rows = [Choice(adding(entry.id), entry.name, aside=tally, icon="join") for entry in found]
    quick = Choice(
        lambda: join_unprepared(combat, query.name, count),
        tr("Add “{name}”, unprepared…", name=query.name) if query.name else tr("Someone new…"),
        icon="add",
    )
    return [*matching(rows, query.name)[:MOST_FOUND], quick]


def join(combat: CombatController) -> None:
    workspace = combat.workspace
    secret = check_box(tr("Keep it secret from the players"))
    rolled = check_box(tr("Roll hit points"), ROLLED_HEALTH.holds(workspace))
    rolled.toggled.connect(lambda on: ROLLED_HEALTH.set(workspace, on))
    combat.ask(
        Picker(
            tr("Add to the fight"),
            lambda query: creatures(combat, query, secret.isChecked),
            lambda picked: picked.value(),
            verb=tr("Add"),
            count=COPIES,
            placeholder=tr("How many, then a name"),
            extras=[secret, rolled] if combat.game.health.can_be_rolled else [secret],
        )
    )


def join_unprepared(combat: CombatController, name: str = "", count: int = 1) -> None:
    game = combat.game
    field = line_edit(tr("Name"), name)
    keep_unfinished(field)
    health = NumberBox(tr("Hit points"), 10, 1, MAX_NUMBER)
    copies = NumberBox(tr("How many"), count, COPIES.lowest, COPIES.highest)
    team = ComboBox(tr("Team"), [(c.value, c.label) for c in _teams(combat.fight)], sheet.ENEMY)

    def read() -> Callback:
        if not field.text().strip():
            raise BadInput(msg("Give it a name."))
        quick = game.health.quick_sheet(field.text(), health.value() or 1)
        character = read_record(game, "characters", quick)
        return lambda: _join(combat, character, copies.value() or 1, str(team.key()))

    fields = [field, health, copies, team] if game.health.counts_points else [field, copies, team]
    captioned = (labelled(each.accessibleName(), each) for each in fields)
    form = Form(tr("Add someone unprepared"), tr("Add"), read, *captioned)
    form.setFocusProxy(fields[1] if name else field)
    combat.ask(form)
    if name:
        (health if health in fields else copies).selectAll()


def _join(
    combat: CombatController, character: Record, count: int, team: str = "", secret: bool = False
) -> None:
    entrance = _entrance(combat, character, team or sheet.SIDE.of(character))
    combat.do(
        do.Join(
            character,
            team=team,
            count=count,
            at=entrance.to,
            facing=entrance.facing or "N",
            secret=secret,
            grouped=GROUPED.holds(combat.workspace),
            roll_health=ROLLED_HEALTH.holds(combat.workspace),
        )
    )


def _entrance(combat: CombatController, character: Record, team: str) -> do.Move:
    """In the zone of the player whose sheet is shown; or else with its own team."""
    fight, host = combat.fight, combat.selected
    if host and host.is_player and isinstance(host.at, str):
        return do.Move("", host.at)
    newcomer = replace(alone(character), team=team)
    moves = deployment(combat.game, applied(fight, Enter(newcomer)), [newcomer])
    return moves[0] if moves else do.Move("")


def inspect(combat: CombatController) -> None:
    title = tr("Show someone's sheet")
    combat.ask(Picker(title, everyone(combat), lambda picked: combat.select(picked.value)))


def act_out_of_turn(combat: CombatController) -> None:
    current = combat.selected and combat.selected.id
    title = tr("Who acts now?")
    combat.ask(Picker(title, everyone(combat), lambda p: combat.act_as(p.value), current=current))


def on_selected(
    run: Callable[[CombatController, Combatant], object],
) -> Callable[[CombatController], object]:
    return lambda combat: combat.selected and run(combat, combat.selected)


@on_selected
def rename(combat: CombatController, fighter: Combatant) -> None:
    def read(name: str) -> Callback:
        action = do.Adjust(fighter.id, name=name)
        engine.resolve(combat.game, combat.fight, [action], combat.dice)  # To refuse it in place.
        return lambda: combat.do(action)

    combat.ask(text_form(tr("Rename {who}", who=fighter.who), tr("Name"), fighter.name, read))


def _teams(fight: Fight) -> list[Choice]:
    return [Choice(team, team_label(team)) for team in known_teams(fight.present)]


@on_selected
def change_team(combat: CombatController, fighter: Combatant) -> None:
    def offers(query: Query) -> list[Choice]:
        found = matching(_teams(combat.fight), query.name)
        if query.name and all(fold(str(row.label)) != fold(query.name) for row in found):
            found.append(Choice(query.name, query.name, tr("A new team"), icon="add"))
        return found

    def picked(answer: Picked) -> None:
        combat.do(do.Adjust(fighter.id, team=answer.value))

    title = tr("The team of {who}", who=fighter.who)
    combat.ask(Picker(title, offers, picked, current=fighter.team))


@on_selected
def toggle_secret(combat: CombatController, fighter: Combatant) -> None:
    combat.do(do.Adjust(fighter.id, secret=not fighter.secret))


@on_selected
def toggle_cover(combat: CombatController, fighter: Combatant) -> None:
    combat.do(do.Adjust(fighter.id, gives_cover=not fighter.gives_cover))


@on_selected
def leave(combat: CombatController, fighter: Combatant) -> None:
    combat.do(do.Leave(fighter.id))


@on_selected
def set_initiative(combat: CombatController, fighter: Combatant) -> None:
    def apply(total: int) -> None:
        combat.do(do.SetInitiative(fighter.id, total, grouped=True))

    title = tr("The initiative of {who}", who=fighter.who)
    combat.ask(number_form(title, tr("Initiative"), fighter.initiative or 0, apply))


@on_selected
def go_to_zone(combat: CombatController, fighter: Combatant) -> None:
    if isinstance(zones := combat.fight.board, Zones):
        rows = [Choice(do.Move(fighter.id, name), name) for name in zones.names]
        combat.ask(short_menu(tr("Where does {who} go?", who=fighter.who), rows, combat.do))


def shift(places: int) -> Callable[[CombatController], object]:
    def run(combat: CombatController, fighter: Combatant) -> None:
        order = [c.id for c in combat.fight.present]
        position = order.index(fighter.id) + places
        if 0 <= position < len(order):
            order.remove(fighter.id)
            combat.do(do.Reorder((fighter.id,), order[position] if position < len(order) else None))

    return on_selected(run)


def delay(combat: CombatController) -> None:
    fight = combat.fight
    due = [c for c in fight.present if c.id in fight.waiting and c.standing]
    if not (due and fight.actor):
        combat.do(do.Delay())  # The engine says why not.
        return
    rows = [Choice(do.Delay(c.id), c.name, who=c.id) for c in due]
    combat.ask(short_menu(tr("{who} waits until after…", who=fight.actor.who), rows, combat.do))


def rest_of_group(fight: Fight) -> int:
    """How many of the actor's group are still to take their turns straight after it."""
    group = fight.actor.group if fight.actor else ""
    due = [c for c in fight.present if c.id in fight.waiting and c.standing]
    return next((n for n, c in enumerate(due) if not group or c.group != group), len(due))


def pass_group(combat: CombatController) -> None:
    combat.perform([do.Next()] * (1 + rest_of_group(combat.fight)))
