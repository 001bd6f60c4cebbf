"""Calling for a save or a test from a group, as for a trap or a fall."""

import re
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from broquel.core import sheet
from broquel.core.board.cover import Cover
from broquel.core.errors import BadInput
from broquel.core.fields import Choice as ChoiceField
from broquel.core.fight import conditions
from broquel.core.fight.actions import Damage, Hazard
from broquel.core.fight.roster import team_label
from broquel.core.fight.state import Combatant
from broquel.core.game import CalledTest
from broquel.core.messages import Words, mentioned, msg, tr
from broquel.core.modifiers import HAS_COVER
from broquel.core.phrases import capital
from broquel.ui.combat.commands.combatant_picker import everyone
from broquel.ui.combat.controller import CombatController
from broquel.ui.combat.prompts.picker import Count, Picked, Picker
from broquel.ui.kit.buttons import check_box
from broquel.ui.kit.choices import Choice, Query, matching
from broquel.ui.kit.inputs import ComboBox, line_edit
from broquel.ui.kit.layouts import boxed, hidden_holder, row
from broquel.ui.kit.notices import InlineError
from broquel.ui.kit.text import label

_DC, _HALF, _TYPE = "dc", "half", "type"
_HIGHEST_DC = 999
_TICKED = ()
_PASSED = ("save_passed", "check_passed")
_WITH_DAMAGE = re.compile(r"(\D*?[^\W\d])\s+(\d.*?)(?:\s+([^\W\d]\D*))?")
"""What may follow the DC: a test, its damage and the damage's type, as in `dex 2d6 fire`."""


def call_for_test(combat: CombatController) -> None:
    combat.ask(_HazardPicker(combat))


def _is_out_of_reach(fighter: Combatant) -> bool:
    """Whether nothing can target it wherever it stands, as when it is banished."""
    return any(modifier.degree == Cover.TOTAL for modifier in fighter.modifying(HAS_COVER.key))


def _groups(combat: CombatController) -> list[tuple[object, Words]]:
    """The ids of each group's members, with its name. The party comes first."""
    living = [c for c in combat.fight.present if c.standing and not _is_out_of_reach(c)]
    teams = sorted(dict.fromkeys(c.team for c in living), key=lambda team: team != sheet.PLAYER)
    groups: list[tuple[object, Words]] = [
        (tuple(c.id for c in living if c.team == team), team_label(team)) for team in teams
    ]
    players = tuple(c.id for c in living if c.is_player)
    if len(players) > 1 and sheet.PLAYER not in teams and players not in dict(groups):
        groups.insert(0, (players, tr("The players' characters")))
    if len(teams) > 1:
        groups.append((tuple(c.id for c in living), tr("Everyone")))
    if combat.selected:
        groups.append(((combat.selected.id,), combat.selected.name))
    return [*groups, (_TICKED, tr("Those that I tick…"))]


def _wound_those_who_failed(combat: CombatController, ids: list[str], wound: str) -> None:
    """In a step of its own, since an effect's rules cannot name a wound."""
    verdicts = (e.text for e in combat.step.events if e.text and e.kind in _PASSED)
    spared = {id for text in verdicts for id in mentioned(text)}
    if wounds := [Damage(id, wound=wound) for id in ids if id not in spared]:
        combat.perform(wounds)


class _HazardPicker(Picker):
    """The rows are the game's saves and tests, and the number is the DC."""

    def __init__(self, combat: CombatController) -> None:
        self._combat, self._shape = combat, combat.game.schema.hazard
        keys, types = self._shape.by_key, self._shape.by_key.get(_TYPE)
        known = conditions.catalogue(combat.game, combat.fight.conditions)
        kinds = types.options if isinstance(types, ChoiceField) else ()
        self._group = ComboBox(tr("Who rolls"), _groups(combat))
        self._damage = line_edit(sheet.DAMAGE.label, placeholder=sheet.DAMAGE.label)
        self._damage_error = InlineError(self._damage)
        self._type = ComboBox(
            tr("Damage type"), [("", tr("No type")), *((k.key, capital(k.label)) for k in kinds)]
        )
        self._half = check_box(tr("Half on a success"), True)
        self._condition = ComboBox(
            tr("Condition"), [("", tr("No condition")), *((k.name, k.label) for k in known)]
        )
        wounds = () if combat.game.health.counts_points else combat.game.health.wounds
        self._wound = ComboBox(
            tr("Wound"), [("", tr("No wound")), *((w.key, capital(w.label)) for w in wounds)]
        )
        has_damage = sheet.DAMAGE.key in keys
        usable: dict[QWidget, bool] = {
            self._damage: has_damage,
            self._type: has_damage and bool(kinds),
            self._wound: bool(wounds),
            self._half: has_damage and _HALF in keys,
        }
        harm = [(each, 1) for each in (self._damage, self._type, self._wound) if usable[each]]
        half = [self._half] if usable[self._half] else []
        self._types = [Choice(kind.key, kind.label) for kind in kinds]
        self._takes_damage, self._typed_harm = has_damage, ("", "")
        rows = [Choice(test, test.label) for test in combat.game.called_tests()]
        super().__init__(
            tr("Call for a save or a test"),
            [*rows, Choice(None, tr("No roll: it just happens"))],
            self._call,
            current=rows[0].value if rows else None,
            verb=tr("Call for it"),
            count=Count(0, _HIGHEST_DC),
            placeholder=tr("The DC, the test, then any damage")
            if has_damage
            else tr("The DC, then the test"),
            extras=(
                boxed(row(label(tr("Who rolls"), "muted"), (self._group, 1))),
                boxed(row(*harm)),
                self._damage_error,
                boxed(row((self._condition, 1), *half)),
            ),
        )
        hidden_holder(self, *(each for each, is_used in usable.items() if not is_used))

    @property
    def _query(self) -> Query:
        query = super()._query
        found = _WITH_DAMAGE.fullmatch(query.name) if self._takes_damage else None
        return Query(query.number, found[1]) if found else query

    def refill(self) -> None:
        """Damage that is typed after the test goes to its own fields."""
        found = _WITH_DAMAGE.fullmatch(super()._query.name) if self._takes_damage else None
        harm = (found[2], found[3] or "") if found else ("", "")
        if harm != self._typed_harm:
            self._typed_harm = harm
            types = matching(self._types, harm[1]) if harm[1] else []
            self._damage.setText(harm[0])
            self._type.set_key(types[0].value if types else "")
        super().refill()

    def _rules(self, picked: Picked) -> dict[str, Any]:
        test: CalledTest | None = picked.value
        rules = {**test.rules, _DC: picked.number} if test else {}
        if damage := self._damage.text().strip():
            rules |= {sheet.DAMAGE.key: damage, _TYPE: self._type.key()}
            rules[_HALF] = bool(test) and self._half.isChecked()
        rules[sheet.CONDITION.key] = self._condition.key()
        return {k: v for k, v in rules.items() if k in self._shape.by_key and v not in ("", None)}

    def check(self, picked: Picked) -> None:
        super().check(picked)
        if picked.value and picked.number is None:
            raise BadInput(msg("Type the DC first, such as 15."))
        if (type := self._typed_harm[1]) and not self._type.key():
            raise BadInput(msg("No type of damage is called “{name}”.", name=type))
        if not (self._rules(picked) or self._wound.key()):
            raise BadInput(msg("Choose a test, or give the damage or a condition."))

    def pick(self, picked: Picked) -> None:
        try:
            self._shape.read(self._rules(picked))
        except BadInput as error:
            self._damage_error.set_error(error)
            return
        self._damage_error.set_error("")
        super().pick(picked)

    def _call(self, picked: Picked) -> None:
        combat, rules, wound = self._combat, self._rules(picked), str(self._wound.key())
        name = msg("a hazard")
        if picked.value:
            name = msg("{test}, DC {n}", test=picked.value.label, n=picked.number or 0)

        def call(ids: list[str]) -> None:
            hazard = Hazard(tuple(ids), rules, name, saves_first=True)
            if rules:
                then = partial(_wound_those_who_failed, combat, ids, wound) if wound else None
                combat.perform([hazard], swapped=picked.swapped, then=then)
            else:
                combat.perform([Damage(id, wound=wound) for id in ids])

        if (group := self._group.key()) and isinstance(group, tuple):
            call(list(group))
            return
        title, verb = tr("Who rolls?"), tr("Call for it")
        combat.ask(
            Picker(title, everyone(combat), lambda p: call(p.values), verb=verb, ticks_only=True)
        )
