"""Commands that line an attack up: weapon, target, cover, facing, advantage and distance."""

from broquel.app.table.attack_selection import AttackOption, attack_options
from broquel.core.board.cover import Cover
from broquel.core.fight.actions import Attack, Move, SetCover
from broquel.core.fight.attacks import rule_for
from broquel.core.fight.movement import FACING_LABELS
from broquel.core.fight.state import EVERYONE, Combatant
from broquel.core.messages import Words, msg, tr
from broquel.core.phrases import capital
from broquel.ui.combat import wording
from broquel.ui.combat.controller import CombatController
from broquel.ui.combat.prompts.picker import Picker, short_menu
from broquel.ui.kit.choices import Choice

FARTHEST = 9

_BY_THE_RULES = {0: msg("A plain roll"), 1: msg("Has advantage"), -1: msg("Has disadvantage")}
_ARROWS = {"N": "Up", "E": "Right", "S": "Down", "W": "Left"}


def use_rows(options: list[AttackOption]) -> list[Choice]:
    return [Choice(use, use.name, wording.what_it_does(use)) for use in options]


def set_use(combat: CombatController, id: str) -> None:
    if combat.actor:
        combat.aiming.using[combat.actor.id] = id
        combat.refresh()


def change_weapon(combat: CombatController) -> None:
    if actor := combat.actor:
        rows = use_rows(attack_options(combat.game, actor))
        title = tr("What does {who} use?", who=actor.who)
        combat.ask(short_menu(title, rows, lambda use: set_use(combat, use.id), combat.use))


def set_target(combat: CombatController, id: str) -> None:
    if combat.actor:
        combat.aiming.targets[combat.actor.id] = id
        combat.refresh()


def change_target(combat: CombatController) -> None:
    if actor := combat.actor:
        rows = [
            Choice(
                other.id,
                other.name,
                wording.state_of(combat.game, combat.fight, other),
                who=other.id,
            )
            for other in combat.aiming.candidates(combat.fight, actor)
        ]
        title, current = tr("The target of {who}", who=actor.who), combat.target
        combat.ask(
            short_menu(title, rows, lambda id: set_target(combat, id), current and current.id)
        )


def cover_options(is_measured: bool) -> list[tuple[Cover | None, Words]]:
    """`is_measured`: something else gives the cover where the GM does not."""
    degrees = [(degree, capital(degree.label)) for degree in Cover]
    return [*degrees, (None, tr("Automatic cover"))] if is_measured else [*degrees]


def is_measured(combat: CombatController, target: Combatant) -> bool:
    return combat.fight.grid is not None or EVERYONE in target.cover


def change_cover(combat: CombatController) -> None:
    if (actor := combat.actor) and (target := combat.target):
        title = tr("The cover of {who} against {other}", who=target.who, other=actor.who)
        _ask_cover(combat, title, target, actor.id, is_measured(combat, target))


def change_all_cover(combat: CombatController) -> None:
    if fighter := combat.selected:
        title = tr("The cover of {who} against {other}", who=fighter.who, other=msg("everyone"))
        _ask_cover(combat, title, fighter, EVERYONE, combat.fight.grid is not None)


def _ask_cover(
    combat: CombatController, title: str, target: Combatant, against: str, auto: bool
) -> None:
    rows = [Choice(*option) for option in cover_options(auto)]
    current = target.cover.get(against)
    combat.ask(
        short_menu(title, rows, lambda c: combat.do(SetCover(target.id, c, against)), current)
    )


def change_facing(combat: CombatController) -> None:
    if fighter := combat.selected:
        rows = [
            Choice(side, capital(FACING_LABELS[side]), "", "", key, f"chevron-{key.lower()}")
            for side, key in _ARROWS.items()
        ]
        combat.ask(
            Picker(
                tr("Which way does {who} face?", who=fighter.who),
                rows,
                lambda picked: combat.do(Move(fighter.id, facing=picked.value)),
                current=fighter.facing,
                placeholder=tr("Press an arrow key"),
            )
        )


def set_advantage(combat: CombatController, advantage: object) -> None:
    combat.aiming.advantage = 1 if advantage == 1 else -1 if advantage == -1 else 0
    combat.refresh()


def advantage_options(by_the_rules: int) -> list[tuple[object, Words]]:
    """The first leaves the roll as the rules have it."""
    return [(0, _BY_THE_RULES[by_the_rules]), (1, msg("Advantage")), (-1, msg("Disadvantage"))]


def advantage_by_the_rules(combat: CombatController) -> int:
    actor, target, weapon = combat.actor, combat.target, combat.use and combat.use.weapon
    if not (actor and target and weapon):
        return 0
    return rule_for(combat.game, combat.fight, Attack(actor.id, target.id, weapon.id)).advantage


def change_advantage(combat: CombatController) -> None:
    rows = [Choice(*option) for option in advantage_options(advantage_by_the_rules(combat))]
    title = tr("Advantage on the next attack")
    combat.ask(
        short_menu(
            title, rows, lambda advantage: set_advantage(combat, advantage), combat.aiming.advantage
        )
    )


def given_distance(combat: CombatController) -> int | None:
    """None unless it is the GM who says how far the target is."""
    actor, target = combat.actor, combat.target
    return combat.aiming.distance(combat.fight, actor, target) if actor and target else None


def distance_options(combat: CombatController) -> list[tuple[int, Words]]:
    words = combat.game.zone_words
    return [(0, words.same), *((n, words.away(n)) for n in range(1, FARTHEST + 1))]


def set_distance(combat: CombatController, distance: int) -> None:
    if combat.actor and combat.target:
        combat.aiming.targets[combat.actor.id] = combat.target.id
        combat.aiming.distances[frozenset((combat.actor.id, combat.target.id))] = distance
        combat.refresh()


def change_distance(combat: CombatController) -> None:
    if target := combat.target:
        rows = [Choice(n, words, hotkey=str(n)) for n, words in distance_options(combat)]
        title = tr("How far is {who}?", who=target.who)
        combat.ask(
            short_menu(title, rows, lambda n: set_distance(combat, n), given_distance(combat))
        )
