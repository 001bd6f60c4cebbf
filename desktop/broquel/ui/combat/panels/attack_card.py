"""The attack that is lined up: what it needs, its exact chances, and all that bears on them."""

from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from broquel.app.table.attack_selection import AttackOption, attack_options
from broquel.app.table.table_settings import rolls_by_hand
from broquel.app.table.turn_offers import roll_while_out
from broquel.core import sheet
from broquel.core.arithmetic import number
from broquel.core.board.cover import Cover
from broquel.core.fight import budget
from broquel.core.fight.actions import Cast, SetCover
from broquel.core.fight.attack_odds import AbilityOdds, AttackOdds, save_odds
from broquel.core.fight.state import Combatant
from broquel.core.items import Profile
from broquel.core.messages import Words, msg, msg_in, render, tr
from broquel.core.odds import percent
from broquel.core.phrases import capital, decimal, joined
from broquel.ui.combat import command_table, menus, wording
from broquel.ui.combat.commands import attack_commands, targeting_commands, tool_commands
from broquel.ui.combat.controller import CombatController
from broquel.ui.kit.buttons import button, icon_button, set_text
from broquel.ui.kit.charts import BarChart
from broquel.ui.kit.icons import icon
from broquel.ui.kit.inputs import ComboBox
from broquel.ui.kit.layouts import column, hidden_holder, row
from broquel.ui.kit.text import ElidedLabel, label, set_tip
from broquel.ui.kit.theme import styled

_ADVANTAGES = {1: msg("with advantage"), -1: msg("with disadvantage")}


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


def _set_ready(target: QPushButton, is_ready: bool) -> None:
    styled(target, role="primary" if is_ready else "")


class AttackCard(QWidget):
    def __init__(self, combat: CombatController) -> None:
        super().__init__()
        self._combat = combat
        self.setAccessibleName(tr("The attack"))
        self._title = ElidedLabel("", "heading")
        self._weapon, self._target = _Menu(tr("Weapon")), _Menu(tr("Target"))
        self._cover, self._advantage = _Menu(tr("Cover")), _Menu(tr("Advantage"))
        self._distance, self._answer = _Menu(tr("Distance")), _Menu(tr("Defender's answer"))
        self._answer_caption = label(tr("Defender's answer"), "caption")
        self._odds, self._sums = label("", "strong", wrap=True), ElidedLabel("", "caption")
        self._harm, self._objection = ElidedLabel("", "caption"), label("", "warn", wrap=True)
        self._chart = BarChart(tr("Outcomes"), 36)
        self._chart.setFixedWidth(110)
        self._why = icon_button(
            "help", tr("Why these numbers?"), lambda: tool_commands.explain_attack(combat)
        )
        self._in_brief, self._chance = label("", "strong"), ""
        self._problem_in_brief = ElidedLabel("", "warn")
        self._fold = menus.command_button(combat, command_table.ATTACK_DETAILS, "icon")
        self._shows_fold_icon = True
        self._strike = button("", lambda: attack_commands.strike(combat), role="primary")
        self._strike_in_brief = button("", lambda: attack_commands.strike(combat), role="primary")
        self._other_way = icon_button("dice", "", lambda: attack_commands.strike(combat, True))
        self._spells = button(
            tr("Spells…"), lambda: command_table.run(combat, command_table.SPELL), icon="spell"
        )
        self._due = button("", lambda: attack_commands.attack(combat), icon="dice", role="primary")
        self._strikes = self._strike, self._strike_in_brief
        for control in self._strikes:
            set_tip(control, tr("By keyboard: A, then Enter; or just type the roll"))
        set_tip(self._due, "A")
        set_tip(self._spells, f"{command_table.SPELL.label} ({command_table.SPELL.key_text})")
        for each in (self._why, *self._strikes, self._other_way, self._spells, self._due):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._lay_out()
        # Until a turn, they must ask for no room.
        for part in (self._due, self._details, self._in_brief, self._strike_in_brief):
            part.hide()
        self._connect()

    def _lay_out(self) -> None:
        game = self._combat.game
        boxes = {
            self._cover: game.has_cover,
            self._advantage: game.has_advantage,
            self._distance: game.asks_distance,
            self._answer: bool(game.all_answers),
        }
        self._placed = [menu for menu, is_used in boxes.items() if is_used]
        hidden_holder(self, self._answer_caption, *(m for m in boxes if m not in self._placed))
        # The cover has the longest names.
        settings = [
            (m, 5 if m is self._cover else 4) for m in self._placed if m is not self._answer
        ]
        answer = [row(self._answer_caption, (self._answer, 1))] if game.all_answers else []
        odds = row((column(self._odds, self._sums, spacing=0), 1), self._chart)
        self._details = QWidget()
        column(
            row((self._weapon, 1), (self._target, 1), spacing=4),
            row(*settings, spacing=4),
            *answer,
            column(odds, self._harm, self._objection, spacing=0),
            row((self._strike, 1), self._other_way, self._spells, spacing=4),
            spacing=4,
            on=self._details,
        )
        in_brief = self._in_brief, self._strike_in_brief
        head = row((self._title, 1), *in_brief, self._why, self._fold, spacing=0)
        self._in_brief.setContentsMargins(4, 0, 6, 0)
        layout = column(head, self._problem_in_brief, self._due, self._details, spacing=2, on=self)
        layout.setContentsMargins(10, 2, 8, 6)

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

    @property
    def is_unfolded(self) -> bool:
        return not self._details.isHidden()

    def refresh(self) -> None:
        combat = self._combat
        actor, target, use = combat.actor, combat.target, combat.use
        is_down = bool(actor and actor.out)
        due = None if combat.viewing else roll_while_out(combat.game, combat.live.history)
        self._due.setVisible(is_down and due is not None)
        _relabel(self._due, render(due.label) if due else "")
        is_lined_up = bool(actor and target and use) and not is_down
        is_unfolded = combat.is_attack_unfolded
        self._details.setVisible(is_lined_up and is_unfolded)
        for brief in (self._in_brief, self._strike_in_brief):
            brief.setVisible(is_lined_up and not is_unfolded)
        if is_unfolded != self._shows_fold_icon:
            self._shows_fold_icon = is_unfolded
            self._fold.setIcon(icon("chevron-up" if is_unfolded else "chevron-down"))
        self._fold.setVisible(is_lined_up)
        self._why.setVisible(is_lined_up and is_unfolded)
        self.setEnabled(combat.viewing is None)
        if is_down or not (actor and target and use):
            self._problem_in_brief.hide()
            self._title.setText(self._lack())
            return
        is_stand_in = actor.id != combat.fight.turn
        name = tr("{who}, out of turn", who=actor.who) if is_stand_in else actor.name
        self._title.setText(f"{name if is_unfolded else use.name} → {target.name}")
        options = attack_options(combat.game, actor)
        self._weapon.offer([(u.id, u.name) for u in options], use.id)
        self._target.offer([(c.id, c.name) for c in combat.fight.present], target.id)
        self._spells.setVisible(bool(attack_commands.spells(combat)))
        profile = use.weapon or use.profiles[0]
        self._offer_circumstances(actor, target, profile)
        is_typed = rolls_by_hand(combat.workspace, actor.is_player) != combat.swapped
        other_way = tr("Roll for me") if is_typed else tr("Type the dice")
        self._other_way.setAccessibleName(other_way)
        set_tip(self._other_way, other_way)
        self._other_way.setVisible(use.kind != "effect")
        if profile.kind == sheet.WEAPONS:
            attack_odds = combat.aiming.attack_odds(combat.fight, actor, target, profile)
            self._show_attack(attack_odds, use)
        else:
            self._show_effect(Cast(actor.id, profile.id, (target.id,)), wording.what_it_does(use))
        if warning := budget.warning(combat.game, actor, use.profiles[-1]):
            self._harm.setText(render(warning))
        if not warning and self._objection.text():
            self._harm.setText("")
        self._harm.setVisible(bool(self._harm.text()) or not self._objection.text())
        problem = self._objection.text() or render(warning or "")
        remark = joined(name if is_stand_in else "", self._objection.text())
        self._problem_in_brief.setText(remark)
        self._problem_in_brief.setVisible(not is_unfolded and bool(remark))
        if not is_unfolded:
            self._in_brief.setText(self._chance)
            set_tip(self._in_brief, problem or self._odds.text())
            _relabel(self._strike_in_brief, self._strike.accessibleName())
        _set_ready(self._strike if is_unfolded else self._strike_in_brief, not problem)

    def _lack(self) -> str:
        combat, actor = self._combat, self._combat.actor
        if actor is None:
            return tr("Nobody has the turn.")
        if actor.out:
            is_dying = combat.game.health.state(actor, combat.fight.rulings) == "dying"
            return (
                tr("{who} is dying.", who=actor.who)
                if is_dying
                else tr("{who} is down.", who=actor.who)
            )
        if combat.use is None:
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
            usual = targeting_commands.advantage_by_the_rules(combat)
            advantages = targeting_commands.advantage_options(usual) if is_weapon else []
            self._advantage.offer(advantages, combat.aiming.advantage)
        if self._distance in self._placed:
            distance = targeting_commands.given_distance(combat)
            distances = (
                () if distance is None else targeting_commands.distance_options(self._combat)
            )
            self._distance.offer([*distances], distance)
        if self._answer in self._placed:
            answers = combat.game.answers(target, profile) if is_weapon else ()
            keys = [answer.key for answer in answers]
            key = combat.aiming.answer if combat.aiming.answer in keys else next(iter(keys), "")
            self._answer.offer([(answer.key, answer.label) for answer in answers], key)
            self._answer_caption.setVisible(bool(answers))

    def _show_attack(self, attack_odds: AttackOdds, use: AttackOption) -> None:
        rule, is_open = attack_odds.attack_rule, attack_odds.is_open
        self._odds.setText(wording.odds_of(attack_odds) if is_open else tr("Forbidden"))
        self._chance = percent(attack_odds.hit) if is_open else ""
        against = tr(
            "{bonus} against {defence} {n}",
            bonus=number(rule.bonus.value, self._combat.game.signs_attack),
            defence=rule.defence.label,
            n=number(rule.defence.value, self._combat.game.rolls_defence),
        )
        count = len(use.profiles)
        several = tr("the first of {n} attacks", n=count) if count > 1 else None
        rolled = _ADVANTAGES.get(rule.advantage)
        self._sums.setText(joined(against, rolled, wording.cover_of(attack_odds), several))
        self._object(None if is_open else attack_odds.objections[0])
        self._chart.setVisible(is_open and self._combat.game.health.counts_points)
        verb = tr("Turn and attack") if attack_odds.turn_first else str(msg_in("verb", "Attack"))
        _relabel(self._strike, verb if is_open else tr("Attack anyway…"))
        if is_open:
            despite = attack_odds.hit_despite_reactions
            reacting = tr("{chance} to hit if it reacts", chance=percent(despite))
            self._show_harm(attack_odds, reacting if despite != attack_odds.hit else None)

    def _show_harm(self, odds: AbilityOdds, more: Words | None = None) -> None:
        health = self._combat.game.health
        harms = {str(health.outcome(n).label): p for n, p in odds.outcomes.items() if n}
        self._chart.set_chances(harms)
        if not health.counts_points:
            likely = [f"{name} {percent(p)}" for name, p in harms.items()]
        else:
            mean, in_all = decimal(float(odds.mean)), decimal(float(odds.mean_in_all))
            likely = [tr("Mean damage {n}", n=mean)]
            if in_all != mean:
                likely = [tr("Mean damage {n}, or {all} in all", n=mean, all=in_all)]
        drop = tr("{chance} to put it out", chance=percent(odds.drop)) if odds.drop else None
        self._harm.setText(capital(joined(*likely, drop, more)))

    def _show_effect(self, action: Cast, detail: Words) -> None:
        aim, odds = save_odds(self._combat.game, self._combat.fight, action)
        on_target = next((each for each in odds if each.target.id in action.targets), None)
        self._odds.setText(capital(wording.save_of(on_target)) if on_target else aim.effect.name)
        self._chance = ""
        self._sums.setText(render(detail))
        self._object(aim.objections[0] if aim.objections else None)
        self._harm.setText("")
        self._chart.setVisible(bool(on_target and any(on_target.outcomes)))
        if on_target and any(on_target.outcomes):
            self._show_harm(on_target)
        _relabel(self._strike, tr("Aim it…"))

    def _object(self, objection: Words | None) -> None:
        self._objection.setText(render(objection or ""))
        self._objection.setVisible(objection is not None)
