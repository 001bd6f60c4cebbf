"""A picker of targets, with what the ability does and the slot that pays for it."""

from collections.abc import Callable, Iterable

from broquel.app.table.attack_selection import AttackOption, usable_slots, with_slot
from broquel.core.fight.state import Combatant
from broquel.core.game import Game
from broquel.core.messages import Words, tr
from broquel.core.phrases import capital, listed
from broquel.ui.combat import wording
from broquel.ui.combat.prompts.picker import Picked, Picker
from broquel.ui.combat.prompts.slot_bar import SlotBar
from broquel.ui.kit.choices import Choice, Query, matching
from broquel.ui.kit.text import label


class AbilityPicker(Picker):
    """Each of its functions is given the ability at the level of the slot that is chosen."""

    def __init__(
        self,
        title: Words,
        game: Game,
        user: Combatant,
        option: AttackOption,
        rows: Callable[[AttackOption], Iterable[Choice]],
        on_pick: Callable[[AttackOption, Picked], object],
        *,
        count_shares: Callable[[AttackOption], int] = lambda option: 0,
        usual: Callable[[AttackOption, list[Choice]], list[Choice]] = lambda option, rows: [],
        verb: Words = "",
        several: bool = False,
        ticks_only: bool = False,
        current: Callable[[list[Choice]], object] = lambda rows: None,
        hint: Words = "",
    ) -> None:
        self._game, self._user, self.option = game, user, option
        self._make_rows, self._count_shares = rows, count_shares
        slots = usable_slots(user, option.profiles[0]) if option.spell_level else []
        self._slots = SlotBar(slots, self.change_slot)
        self._does = label("", "muted", wrap=True)
        self._choose_usual, self._unless_ticked = usual, label("", "caption", wrap=True)
        self._take_slot()
        super().__init__(
            title,
            self._matching,
            lambda picked: on_pick(self.option, picked),
            verb=verb,
            several=several,
            ticks_only=ticks_only,
            current=current(self._all_rows),
            hint=hint,
            extras=(self._does, self._slots, self._unless_ticked),
        )
        self._unless_ticked.setVisible(bool(self.usual))
        self.shares = count_shares(self.option)

    def _matching(self, query: Query) -> list[Choice]:
        return matching(self._all_rows, query.name)

    def _take_slot(self) -> None:
        if level := self._slots.level:
            self.option = with_slot(self._game, self._user, self.option, level)
        self._does.setText(capital(wording.what_it_does(self.option)))
        self._all_rows = list(self._make_rows(self.option))
        usual = self._choose_usual(self.option, self._all_rows)
        self.usual = [row.value for row in usual]
        names = listed(row.label for row in usual)
        self._unless_ticked.setText(tr("With none ticked, Enter chooses {names}.", names=names))

    def change_slot(self) -> None:
        self._take_slot()
        self.set_shares(self._count_shares(self.option))

    def take_key(self, name: str) -> bool:
        return self._slots.take_key(name) or super().take_key(name)
