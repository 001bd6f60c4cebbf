"""The attack that is lined up: what it needs, its exact chances, and all that bears on them."""

from typing import cast

from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QWidget

from broquel.app.table.attack_selection import AttackOption, attack_options
from broquel.app.table.table_settings import rolls_by_hand
from broquel.core import sheet
from broquel.core.arithmetic import number
from broquel.core.board.cover import Cover
from broquel.core.fight import budget
from broquel.core.fight.actions import Cast, SetCover
from broquel.core.fight.attack_odds import AbilityOdds, AttackOdds, save_odds
from broquel.core.fight.state import Combatant
from broquel.core.items import Profile
from broquel.core.messages import Words, msg_in, render, tr
from broquel.core.odds import percent
from broquel.core.phrases import capital, decimal, joined
from broquel.ui.combat import wording
from broquel.ui.combat.commands import attack_commands, targeting_commands, tool_commands
from broquel.ui.combat.controller import CombatController
from broquel.ui.combat.prompts.prompt import SIDE_WIDTH
from broquel.ui.kit.buttons import button, icon_button, set_text
from broquel.ui.kit.charts import BarChart
from broquel.ui.kit.inputs import ComboBox
from broquel.ui.kit.layouts import column, hidden_holder, row
from broquel.ui.kit.text import ElidedLabel, label, set_tip
from broquel.ui.kit.theme import styled


class _Menu(ComboBox):
    """It is filled again only when its options differ, and hides when it has none."""

    def __init__(self, name: Words) -> None:
        super().__init__(name)
        self._options: list[tuple[object, Words]] = []
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def offer(self, options: list[tuple[object, Words]], key: object) -> None:
        if options != self._options:
            self._options = options
            self.set_options(options)
        self.set_key(key)
        self.setVisible(bool(options))


def _relabel(target: QPushButton, words: str) -> None:
    if target.accessibleName() != words:
        set_text(target, words)


class AttackCard(QFrame):
    def __init__(self, combat: CombatController) -> None:
        super().__init__()
        self._combat = combat
        styled(self, role="card")
        self.setAccessibleName(tr("The attack"))
        self._title = ElidedLabel("", "heading")
        self._weapon, self._target = _Menu(tr("Weapon")), _Menu(tr("Target"))
        self._cover, self._advantage = _Menu(tr("Cover")), _Menu(tr("Advantage"))
        self._distance, self._answer = _Menu(tr("Distance")), _Menu(tr("Defender's answer"))
        self._odds, self._sums = label("", "heading", wrap=True), ElidedLabel("", "caption")
        self._board_odds = label("", "caption", wrap=True)
        # It has a fixed place, so that nothing moves or is laid out again after each attack.
        self._spent = ElidedLabel("", "warn")
        self._spent.setFixedSize(SIDE_WIDTH - 24, self._spent.sizeHint().height())
        self._objection = label("", "warn", wrap=True)
        self._chart = BarChart(tr("Outcomes"), 44)
        self._strike = button(
            str(msg_in("verb", "Attack")), lambda: attack_commands.strike(combat), role="primary"
        )
        set_tip(self._strike, tr("By keyboard: A, then Enter"))
        self._other_way = button(
            "", lambda: attack_commands.strike(combat, swapped=True), icon="dice"
        )
        why = icon_button(
            "help", tr("Why these numbers?"), lambda: tool_commands.explain_attack(combat)
        )
        game = combat.game
        menus = {
            self._cover: game.has_cover,
            self._advantage: game.has_advantage,
            self._distance: game.asks_distance,
            self._answer: bool(game.all_answers),
        }
        self._placed = [menu for menu, is_used in menus.items() if is_used]
        hidden_holder(self, *(menu for menu in menus if menu not in self._placed))
        self._details = QWidget()
        column(
            row((self._weapon, 1), (self._target, 1)),
            # The cover has the longest names.
            row(*((menu, 5 if menu is self._cover else 4) for menu in self._placed)),
            column(row((self._odds, 1), why), self._sums, self._board_odds, spacing=0),
            self._chart,
            self._objection,
            column(row((self._strike, 1), self._other_way), self._spent, spacing=2),
            on=self._details,
        )
        column(self._title, self._details, margin=10, on=self)
        self._connect()

    def _connect(self) -> None:
        combat = self._combat
        self._weapon.chosen.connect(lambda id: targeting_commands.set_use(combat, id))
        self._target.chosen.connect(lambda id: targeting_commands.set_target(combat, id))
        self._advantage.chosen.connect(
            lambda advantage: targeting_commands.set_advantage(combat, advantage)
        )
        self._distance.chosen.connect(lambda n: targeting_commands.set_distance(combat, n))
        self._cover.chosen.connect(self._set_cover)
        self._answer.chosen.connect(self._set_answer)

    def _set_cover(self, cover: object) -> None:
        if (actor := self._combat.actor) and (target := self._combat.target):
            self._combat.do(SetCover(target.id, cast(Cover | None, cover), actor.id))

    def _set_answer(self, answer: object) -> None:
        self._combat.aiming.answer = str(answer)
        self._combat.refresh()

    def refresh(self) -> None:
        combat = self._combat
        actor, target, use = combat.actor, combat.target, combat.use
        self._details.setVisible(bool(actor and target and use))
        self.setEnabled(combat.viewing is None)
        if not (actor and target and use):
            self._title.setText(self._lack())
            return
        is_stand_in = actor.id != combat.fight.turn
        name = tr("{who}, out of turn", who=actor.who) if is_stand_in else actor.name
        self._title.setText(f"{name} → {target.name}")
        self._weapon.offer([(u.id, u.name) for u in attack_options(combat.game, actor)], use.id)
        self._target.offer([(c.id, c.name) for c in combat.fight.present], target.id)
        profile = use.weapon or use.profiles[0]
        self._offer_circumstances(actor, target, profile)
        self._spent.setText(render(budget.warning(combat.game, actor, use.profiles[0]) or ""))
        is_typed = rolls_by_hand(combat.workspace, actor.is_player) != combat.swapped
        _relabel(self._other_way, tr("Roll for me") if is_typed else tr("Type the dice"))
        self._other_way.setVisible(use.kind != "effect")
        if profile.kind == sheet.WEAPONS:
            attack_odds = combat.aiming.attack_odds(combat.fight, actor, target, profile)
            self._show_attack(attack_odds, use)
        else:
            self._show_effect(Cast(actor.id, profile.id, (target.id,)), use.detail)

    def _lack(self) -> str:
        actor = self._combat.actor
        if actor is None:
            return tr("Nobody has the turn.")
        if self._combat.use is None:
            return tr("{who} has no weapon or spell at hand.", who=actor.who)
        return tr("There is nobody to attack.")

    def _offer_circumstances(self, actor: Combatant, target: Combatant, profile: Profile) -> None:
        combat, is_weapon = self._combat, profile.kind == sheet.WEAPONS
        if self._cover in self._placed:
            covers = targeting_commands.cover_options(
                targeting_commands.is_measured(combat, target)
            )
            by_hand = target.cover.get(actor.id)
            self._cover.offer([*covers], by_hand if by_hand in dict(covers) else Cover.NONE)
        if self._advantage in self._placed:
            advantages = targeting_commands.ADVANTAGES if is_weapon else ()
            self._advantage.offer([*advantages], combat.aiming.advantage)
        if self._distance in self._placed:
            distance = targeting_commands.given_distance(combat)
            distances = () if distance is None else targeting_commands.distance_options()
            self._distance.offer([*distances], distance)
        if self._answer in self._placed:
            answers = combat.game.answers(target, profile) if is_weapon else ()
            keys = [answer.key for answer in answers]
            key = combat.aiming.answer if combat.aiming.answer in keys else next(iter(keys), "")
            self._answer.offer([(answer.key, answer.label) for answer in answers], key)

    def _show_attack(self, attack_odds: AttackOdds, use: AttackOption) -> None:
        bonus, defence = attack_odds.attack_rule.bonus, attack_odds.attack_rule.defence
        is_open = attack_odds.is_open
        self._odds.setText(wording.odds_of(attack_odds) if is_open else tr("Forbidden"))
        against = tr(
            "{bonus} against {defence} {n}",
            bonus=number(bonus.value, True),
            defence=defence.label,
            n=number(defence.value, self._combat.game.rolls_defence),
        )
        count = len(use.profiles)
        several = tr("the first of {n} attacks", n=count) if count > 1 else use.detail
        self._sums.setText(joined(against, wording.cover_of(attack_odds), several))
        self._object(None if is_open else attack_odds.objections[0])
        self._chart.setVisible(is_open and self._combat.game.health.counts_points)
        self._board_odds.setVisible(is_open)
        _relabel(
            self._strike,
            tr("Turn and attack") if attack_odds.turn_first else str(msg_in("verb", "Attack")),
        )
        if is_open:
            despite = attack_odds.hit_despite_reactions
            reacting = tr("{chance} to hit if it reacts", chance=percent(despite))
            self._show_harm(attack_odds, reacting if despite != attack_odds.hit else None)

    def _show_harm(self, attack_odds: AbilityOdds, more: Words | None = None) -> None:
        health = self._combat.game.health
        harms = {str(health.outcome(n).label): p for n, p in attack_odds.outcomes.items() if n}
        self._chart.set_chances(harms)
        mean = tr("Mean damage {n}", n=decimal(float(attack_odds.mean)))
        named = [f"{name} {percent(p)}" for name, p in harms.items()]
        likely = [mean] if health.counts_points else named
        drop = (
            tr("{chance} to put it out", chance=percent(attack_odds.drop))
            if attack_odds.drop
            else None
        )
        self._board_odds.setText(capital(joined(*likely, drop, more)))

    def _show_effect(self, action: Cast, detail: Words) -> None:
        aim, (target_odds,) = save_odds(self._combat.game, self._combat.fight, action)
        self._odds.setText(capital(wording.save_of(target_odds)))
        self._sums.setText(render(detail))
        self._object(aim.objections[0] if aim.objections else None)
        does_harm = any(target_odds.outcomes)
        self._chart.setVisible(does_harm)
        self._board_odds.setVisible(does_harm)
        if does_harm:
            self._show_harm(target_odds)
        _relabel(self._strike, tr("Aim it…"))

    def _object(self, objection: Words | None) -> None:
        self._objection.setText(render(objection or ""))
        self._objection.setVisible(objection is not None)
