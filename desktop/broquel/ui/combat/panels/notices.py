"""What the GM might forget: reminders, and actions that are due. None of it holds the turn up."""

from collections.abc import Iterator
from functools import partial
from math import ceil

from PySide6.QtWidgets import QFrame

from broquel.app.table import reminders
from broquel.app.table.attack_selection import why_unusable
from broquel.app.table.turn_offers import OutOfTurn, due_out_of_turn
from broquel.core.ability_fields import TAKES_COUNT
from broquel.core.fight.actions import Cast
from broquel.core.fight.on_hit import waiting_on_hit
from broquel.core.messages import render, tr
from broquel.ui.combat import command_table
from broquel.ui.combat.commands import attack_commands, gear_commands
from broquel.ui.combat.controller import CombatController
from broquel.ui.kit.layouts import column
from broquel.ui.kit.linked_text import LinkedText, Paragraph, Span, spaced
from broquel.ui.kit.theme import styled

_LONGEST_TEXT = 1500
_MARGIN = 3
_BORDERS = 10
"""The height of the frame's lines, and of the padding of the text."""


class Notices(QFrame):
    def __init__(self, combat: CombatController) -> None:
        super().__init__()
        self._combat, self._text = combat, LinkedText(tr("Reminders"))
        self._most_height = 150
        styled(self, role="banner", tone="accent")
        column(self._text, margin=_MARGIN, on=self)
        self._text.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.hide()

    def limit_height(self, height: int) -> None:
        self._most_height = height
        self._fit()

    def _fit(self) -> None:
        needed = ceil(self._text.document().size().height()) + 2 * _MARGIN + _BORDERS
        self.setFixedHeight(min(needed, self._most_height))

    def refresh(self) -> None:
        blocks = [] if self._combat.viewing else [*self._offers(), *self._reminders()]
        self._text.show_blocks(blocks)
        self.setVisible(bool(blocks))

    def _offers(self) -> Iterator[Paragraph]:
        combat, actor = self._combat, self._combat.actor
        if waiting_on_hit(combat.fight, combat.step):
            follow = partial(attack_commands.follow_up, combat)
            yield Paragraph([Span(tr("Roll the save and apply it"), "action", follow), _key("X")])
        for way in gear_commands.ways_out(actor) if actor and actor.can_act else ():
            assert actor is not None
            escape = partial(combat.do, Cast(actor.id, way.id))
            yield Paragraph([Span(render(way.title), "action", escape), _key("K")])
        yield from map(self._out_of_turn, due_out_of_turn(combat.game, combat.live.history))

    def _out_of_turn(self, offer: OutOfTurn) -> Paragraph:
        combat, share, who, links = self._combat, offer.share, offer.fighter.who, []
        for option in offer.options:
            cost = TAKES_COUNT.of(option.profiles[0].values)
            is_spent = cost > share.left or why_unusable(offer.fighter, option)
            use = partial(
                combat.attempt, partial(attack_commands.use, combat, offer.fighter, option)
            )
            link = Span(option.name, "spent" if is_spent else "action", use, tip=option.detail)
            links.append([link, Span(f" ({cost})", "muted")] if cost > 1 else [link])
        title = tr("{who} may act as this turn ends, with {n} left:", who=who, n=share.left)
        if (count := share.part.on_initiative) is not None:
            title = tr("{who} may act on initiative {n}:", who=who, n=count)
        key = _key(command_table.LEGENDARY.key_text)
        return Paragraph([Span(f"{title} "), *spaced(links, ", "), key])

    def _reminders(self) -> Iterator[Paragraph]:
        combat, history = self._combat, self._combat.live.history
        found = reminders.reminders(history.state(history.cursor - 1), combat.step, combat.fight)
        if combat.actor and combat.use and combat.target:
            found += reminders.before_attack(combat.actor, combat.use, combat.target)
        for each in dict.fromkeys(found):
            text = each.text[:_LONGEST_TEXT] + ("…" if len(each.text) > _LONGEST_TEXT else "")
            title = tr("{who}: {what}", who=each.who, what=each.name)
            yield Paragraph([Span(f"{title}. ", "strong"), Span(text)])


def _key(name: str) -> Span:
    return Span(f"  [{name}]", "muted")
