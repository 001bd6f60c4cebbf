"""Commands that choose an ability, and make attacks with it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from broquel.app.table.attack_selection import (
    AttackOption,
    attack_options,
    identical_allies,
    why_unusable,
)
from broquel.app.table.pending_step import FallenTarget
from broquel.app.table.table_settings import rolls_by_hand
from broquel.app.table.turn_offers import (
    due_out_of_turn,
    out_of_turn_actions,
    roll_while_out,
    spells_bought_by,
)
from broquel.core.fight import budget, pools
from broquel.core.fight.actions import Special
from broquel.core.fight.attack_odds import AttackOdds
from broquel.core.fight.on_hit import waiting_on_hit
from broquel.core.fight.state import Combatant, Fight
from broquel.core.messages import Words, msg_in, tr
from broquel.core.odds import percent
from broquel.core.phrases import joined
from broquel.ui.combat import wording
from broquel.ui.combat.commands import spell_commands
from broquel.ui.combat.commands.combatant_picker import owned
from broquel.ui.combat.controller import Actions, CombatController
from broquel.ui.combat.prompts.ability_picker import AbilityPicker
from broquel.ui.combat.prompts.picker import Picked, Picker, short_menu
from broquel.ui.kit.choices import Choice


def attack(combat: CombatController) -> None:
    """With what is lined up. One who is dying makes its death save instead."""
    actor = combat.actor
    due = roll_while_out(combat.game, combat.live.history)
    if actor and due and actor is combat.fight.actor:
        combat.do(Special(actor.id, due.key))
    elif actor and combat.use:
        use(combat, actor, combat.use)


def ask_roll_while_out(combat: CombatController) -> None:
    """As the turn of one who is dying begins, ask for its roll if its player rolls it."""
    actor, due = combat.fight.actor, roll_while_out(combat.game, combat.live.history)
    if actor and due and rolls_by_hand(combat.workspace, actor.is_player):
        combat.do(Special(actor.id, due.key))


def strike(combat: CombatController, swapped: bool = False) -> None:
    """The attack that the panel shows, with no more questions."""
    actor, target, option = combat.actor, combat.target, combat.use
    if actor and target and option and option.kind != "effect":
        _strike(combat, [actor], option, [target], swapped)
    else:
        attack(combat)


def is_ready_to_roll(combat: CombatController) -> bool:
    """Whether a weapon is lined up, and the actor still has the share of its turn for it."""
    actor, option = combat.actor, combat.use
    if combat.viewing or not (combat.fight.round and actor and combat.target and option):
        return False
    has_time = not budget.warning(combat.game, actor, option.profiles[-1])
    return actor.standing and option.kind != "effect" and has_time


def strike_with_roll(combat: CombatController, key: str) -> None:
    """The attack that is lined up, whose roll the GM has begun to type, whoever usually rolls."""
    assert combat.actor is not None
    is_typed = rolls_by_hand(combat.workspace, combat.actor.is_player) != combat.swapped
    strike(combat, swapped=not is_typed)
    if combat.prompt:
        combat.prompt.begin_with(key)


def use(combat: CombatController, user: Combatant, option: AttackOption) -> None:
    """Ask for what it needs: its targets or its area, and its slot."""
    if bought := spells_bought_by(combat.game, user, option):
        _choose_among(combat, user, bought)
    elif option.kind == "effect":
        spell_commands.cast(combat, user, option)
    else:
        _aim(combat, user, [user], option)


def group_attack(combat: CombatController) -> None:
    if combat.actor and combat.use:
        _aim(combat, combat.actor, identical_allies(combat.fight, combat.actor), combat.use)


def multiattacks(combat: CombatController) -> list[AttackOption]:
    options = attack_options(combat.game, combat.actor) if combat.actor else []
    return [option for option in options if option.kind == "routine"]


def spells(combat: CombatController) -> list[AttackOption]:
    """Those that it can use again come first, and then the rest by level."""
    if not (actor := combat.actor):
        return []
    return sorted(
        (
            option
            for option in attack_options(combat.game, actor)
            if option.is_spell_or_effect and budget.needs_own_turn(combat.game, option.profiles[0])
        ),
        key=lambda option: (not pools.goes_on(actor, option.profiles[0]), option.spell_level or 0),
    )


def choose_among(
    listing: Callable[[CombatController], list[AttackOption]], combat: CombatController
) -> None:
    if combat.actor:
        _choose_among(combat, combat.actor, listing(combat))


def _choose_among(combat: CombatController, user: Combatant, options: list[AttackOption]) -> None:
    if len(options) == 1:
        use(combat, user, options[0])
    else:
        rows = [_option_row(combat, user, option, option.name) for option in options]
        combat.ask(short_menu(tr("What does {who} use?", who=user.who), rows, lambda run: run()))


def act_between_turns(combat: CombatController) -> None:
    """Those that are due; or else all that anyone has, for the GM to decide.

    One that casts a spell is followed by its spells, so that a name chooses both.
    """
    offers = due_out_of_turn(combat.game, combat.live.history)
    offers = offers or list(out_of_turn_actions(combat.game, combat.fight))
    rows = [
        _option_row(combat, offer.fighter, option, owned(offer.fighter, option.name))
        for offer in offers
        for listed in offer.options
        for option in (listed, *spells_bought_by(combat.game, offer.fighter, listed))
    ]
    if len(rows) == 1:
        rows[0].value()
    else:
        combat.ask(short_menu(tr("Legendary and lair actions"), rows, lambda run: run()))


def _option_row(
    combat: CombatController, user: Combatant, option: AttackOption, name: str
) -> Choice:
    problem = why_unusable(user, option)
    aside: Words = ""
    if pools.goes_on(user, option.profiles[0]):
        aside = tr("again")
    elif option.spell_level is not None:
        aside = tr("level {n}", n=option.spell_level) if option.spell_level else tr("cantrip")
    run = partial(use, combat, user, option)
    return Choice(
        run, name, problem or wording.what_it_does(option), aside, dim=problem is not None
    )


def _aim(
    combat: CombatController, lead: Combatant, attackers: Sequence[Combatant], option: AttackOption
) -> None:
    fight = combat.fight

    def count_shares(paid: AttackOption) -> int:
        count = sum(profile.kind == paid.profiles[-1].kind for profile in paid.profiles)
        return count if len(attackers) == 1 else 0

    def picked(paid: AttackOption, answer: Picked) -> None:
        combat.aiming.answer = answer.value[1]
        ids = [id for id, _ in answer.values]
        targets = [
            fight.combatants[id] for id in (ids if count_shares(paid) > 1 else dict.fromkeys(ids))
        ]
        _strike(combat, attackers, paid, targets, answer.swapped)

    def likeliest(rows: list[Choice]) -> object:
        target = combat.target if lead is combat.actor else None
        aimed = [row for row in rows if (row.who == target.id if target else not row.dim)]
        aimed.sort(key=lambda row: row.value[1] != combat.aiming.answer)
        return aimed[0].value if aimed else None

    title = tr("{who} attacks with {weapon}", who=lead.who, weapon=option.name)
    if len(attackers) > 1:
        title = tr("A group of {n} attacks with {weapon}", n=len(attackers), weapon=option.name)
    combat.ask(
        AbilityPicker(
            title,
            combat.game,
            lead,
            option,
            lambda paid: _attack_rows(combat, fight, lead, paid),
            picked,
            count_shares=count_shares,
            verb=msg_in("verb", "Attack"),
            several=True,
            current=likeliest,
            hint=spell_commands.DEALT if count_shares(option) > 1 else spell_commands.SEVERAL,
        )
    )


def _attack_rows(
    combat: CombatController, fight: Fight, actor: Combatant, option: AttackOption
) -> Iterator[Choice]:
    """A row for each target; or, where it may answer in several ways, one for each answer."""
    weapon = option.weapon
    for target in combat.aiming.candidates(fight, actor):
        if weapon is None:
            yield Choice((target.id, ""), target.name, who=target.id)
            continue
        answers = [(a.key, a.label) for a in combat.game.answers(target, weapon)]
        for key, answer in answers or [("", "")]:
            attack_odds = combat.aiming.attack_odds(fight, actor, target, weapon, key, option.level)
            if not attack_odds.is_open:
                why = attack_odds.objections[0]
                yield Choice((target.id, key), target.name, why, dim=True, who=target.id)
                break
            name, chance = joined(target.name, answer), percent(attack_odds.hit)
            detail = _detail(combat, attack_odds)
            yield Choice((target.id, key), name, detail, chance, dim=target.out, who=target.id)


def _detail(combat: CombatController, attack_odds: AttackOdds) -> str:
    return joined(
        None if attack_odds.allowed else tr("turn and attack"),
        attack_odds.needs,
        wording.cover_of(attack_odds),
        wording.state_of(combat.game, combat.fight, attack_odds.context.target),
    )


def _strike(
    combat: CombatController,
    attackers: Sequence[Combatant],
    option: AttackOption,
    targets: Sequence[Combatant],
    swapped: bool,
) -> None:
    def remember() -> None:
        for attacker in attackers:
            if combat.live.fight.combatants[targets[0].id].standing:
                combat.aiming.targets[attacker.id] = targets[0].id
            if option.kind == "routine":
                combat.aiming.using[attacker.id] = option.id
        if combat.target is None or combat.target.id != targets[0].id or option.kind == "routine":
            combat.refresh()

    actions = *option.bought_with, *combat.aiming.strikes(combat.fight, attackers, option, targets)
    combat.perform(actions, swapped=swapped, then=remember, on_fallen=partial(_redirect, combat))


def _redirect(
    combat: CombatController,
    fallen: FallenTarget,
    actions: Actions,
    go_on: Callable[[Actions], None],
) -> None:
    """Offer another target for the attacks that are left."""
    fight, attack = fallen.fight, fallen.attack
    attacker = fight.combatants[attack.who]
    weapon = attacker.profile(attack.using)
    assert weapon is not None
    option = AttackOption(weapon.id, "weapon", weapon.name, "", (weapon,), attack.level)
    rows = list(_attack_rows(combat, fight, attacker, option))
    rows = [row for row in rows if fight.combatants[row.who].standing]
    reached = [r for r in rows if not r.dim and fight.combatants[r.who].team != attacker.team]
    stop = Choice(
        (None, ""), tr("Nobody, for now"), tr("It can move, and attack again"), icon="stop"
    )

    def turn_on(target: Combatant | None) -> None:
        made, rest = actions[: fallen.position], actions[fallen.position :]
        go_on((*made, *combat.aiming.redirected(fight, rest, attack.target, target)))

    def picked(answer: Picked) -> None:
        id, combat.aiming.answer = answer.value
        turn_on(fight.combatants.get(id))

    if not fight.enemies(attacker):
        turn_on(None)
        return
    down = fight.combatants[attack.target].who
    title = tr("{target} is down. Whom does {who} attack next?", target=down, who=attacker.who)
    combat.ask(Picker(title, [*reached, stop, *(r for r in rows if r not in reached)], picked))


def follow_up(combat: CombatController) -> None:
    combat.perform(waiting_on_hit(combat.fight, combat.step))
