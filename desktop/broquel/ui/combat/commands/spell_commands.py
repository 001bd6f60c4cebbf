"""Using a spell or another effect: on nobody, on those chosen, or on an area."""

from msgspec.structs import replace

from broquel.app.table import arrivals
from broquel.app.table.attack_selection import AttackOption, usable_slots
from broquel.core import ability_fields as fields
from broquel.core import sheet
from broquel.core.board.areas import SIDES
from broquel.core.board.cover import Cover
from broquel.core.board.grid import Point
from broquel.core.fields import Record
from broquel.core.fight import budget, chosen_creatures, effects
from broquel.core.fight.actions import Cast
from broquel.core.fight.attack_odds import save_odds
from broquel.core.fight.effect_areas import (
    has_area,
    is_aimed_at_cell,
    is_aimed_at_place,
    is_around_user,
    starts_at_user,
)
from broquel.core.fight.state import Combatant
from broquel.core.items import Profile
from broquel.core.messages import Words, counted, msg, tr
from broquel.core.phrases import joined
from broquel.ui.combat import wording
from broquel.ui.combat.commands import on_demand
from broquel.ui.combat.controller import CombatController
from broquel.ui.combat.prompts.ability_picker import AbilityPicker
from broquel.ui.combat.prompts.picker import Picked
from broquel.ui.kit.choices import Choice

SEVERAL = msg("A comma ticks one and goes on. Shift+Enter swaps rolled and typed dice.")
DEALT = msg("Each comma gives a target one more. Any left over are shared out in order.")
_TICKED = msg("Click each one, or type a name and a comma.")
_BY_HAND, _BY_KEYS = "by hand", "by keys"


def cast(combat: CombatController, caster: Combatant, option: AttackOption) -> None:
    effect, is_placed = option.profiles[0], bool(combat.fight.grid and caster.body)
    is_for_chosen = fields.AFFECTS.of(effect.values) == fields.OTHER
    has_targets = effects.needs_targets(effect) or (is_for_chosen and has_area(effect))
    if is_placed and is_aimed_at_place(effect):
        combat.ask(_PlacePicker(combat, caster, option))
    elif is_placed and is_aimed_at_cell(effect):
        combat.ask(_AreaPicker(combat, caster, option))
    elif has_targets and not (is_placed and is_around_user(effect)):
        combat.ask(_target_picker(combat, caster, option))
    elif len(usable_slots(caster, effect)) > 1 and _grows_with_slot(effect):
        combat.ask(_slot_picker(combat, caster, option))
    else:
        _use(combat, option, _action(caster, option))


def _grows_with_slot(effect: Profile) -> bool:
    return "slot_level" in str(effect.values) or fields.HIGHER.key in effect.values


def _use(
    combat: CombatController, option: AttackOption, action: Cast, swapped: bool = False
) -> None:
    """Once it is aimed. One that asks for a creature has that chosen first."""
    effect = option.profiles[0]

    def act_on() -> None:
        """After an action between turns that grants another, make its user the one who acts."""
        given = (entry["to"] for entry in effect.values.get(fields.GIVES, ()))
        if fields.ACTION.target.key in given and not budget.needs_own_turn(combat.game, effect):
            combat.act_as(action.who)

    def perform(whole: Cast) -> None:
        combat.perform([*option.bought_with, whole], swapped=swapped, then=act_on)

    if not chosen_creatures.asks_for_one(effect):
        perform(action)
        return
    summons = chosen_creatures.summons(effect)
    combat.ask(
        on_demand.creatures.creature_picker(combat.live, action, option.name, summons, perform)
    )


def _action(
    caster: Combatant, option: AttackOption, *targets: str, origin: Point | None = None
) -> Cast:
    return Cast(caster.id, option.id, targets, origin, level=option.level, saves_first=True)


def _title(caster: Combatant, option: AttackOption) -> str:
    return tr("{who} uses {spell}", who=caster.who, spell=option.name)


def _slot_picker(
    combat: CombatController, caster: Combatant, option: AttackOption
) -> AbilityPicker:
    """For a spell with nothing to aim, that is stronger from a higher slot."""
    return AbilityPicker(
        _title(caster, option),
        combat.game,
        caster,
        option,
        lambda _: [Choice(None, tr("Use it"), icon="spell")],
        lambda paid, picked: _use(combat, paid, _action(caster, paid), picked.swapped),
    )


def _is_helpful(effect: Profile) -> bool:
    """Whether it is likelier to be meant for a friend."""
    values = effect.values
    further = values.get(fields.THEN, ())
    # A further effect on its user, such as a hunter's, is against the target.
    marks_target = any(fields.AFFECTS.of(part) == fields.SELF for part in further)
    return bool(sheet.HEAL.of(values)) or not (marks_target or any(map(_harms, (values, *further))))


def _harms(part: Record) -> bool:
    against = (sheet.DAMAGE, fields.UP_TO_HP, fields.ESCAPE)
    hinders = any(given["to"] == "disadvantage" for given in part.get(fields.GIVES, ()))
    is_resisted = any(part.get(key) for key in ("save", "check", *(f.key for f in against)))
    return is_resisted or hinders or fields.LIFE.of(part) == fields.KILLS


def _target_picker(
    combat: CombatController, caster: Combatant, option: AttackOption
) -> AbilityPicker:
    game, fight, effect = combat.game, combat.fight, option.profiles[0]
    is_helpful, is_divided = _is_helpful(effect), fields.DIVIDED.of(effect.values)
    everyone = [*combat.aiming.candidates(fight, caster), caster]
    if is_helpful:
        everyone.sort(key=lambda other: other.team != caster.team)

    def row(paid: AttackOption, target: Combatant) -> Choice:
        aim, odds = save_odds(game, fight, _action(caster, paid, target.id))
        save = tr("not affected") if not odds else None if is_helpful else wording.save_of(odds[0])
        detail = joined(*aim.objections[:1] or (save, wording.state_of(game, fight, target)))
        return Choice(target.id, target.name, detail, dim=bool(aim.objections), who=target.id)

    def most_targets(paid: AttackOption) -> int:
        aim = effects.aim(game, fight, _action(caster, paid, everyone[0].id))
        return effects.most_targets(game, fight, aim) or 0

    def picked(paid: AttackOption, answer: Picked) -> None:
        _use(combat, paid, _action(caster, paid, *answer.values), answer.swapped)

    def nearest_allies(paid: AttackOption, rows: list[Choice]) -> list[Choice]:
        """Its user comes last, where there is room."""
        if not (is_helpful and is_for_many) or has_area(effect):
            return []
        allies = {c.id for c in fight.present if c.standing and c.team == caster.team}
        return [row for row in rows if row.value in allies and not row.dim][: most_targets(paid)]

    is_for_many = has_area(effect) or (not is_divided and most_targets(option) > 1)
    likely = combat.selected if is_helpful else combat.target
    return AbilityPicker(
        _title(caster, option),
        game,
        caster,
        option,
        lambda paid: [row(paid, target) for target in everyone],
        picked,
        count_shares=lambda paid: most_targets(paid) if is_divided else 0,
        usual=nearest_allies,
        verb=tr("Use it"),
        several=True,
        ticks_only=is_for_many,
        current=lambda _: likely.id if likely and caster is combat.actor else None,
        hint=_TICKED if is_for_many else DEALT if is_divided else SEVERAL,
    )


class _AreaPicker(AbilityPicker):
    """An area on the grid: click a cell, or aim it at someone."""

    _hint = msg("Click a cell on the board, or aim it at someone.")

    def __init__(self, combat: CombatController, caster: Combatant, option: AttackOption) -> None:
        self._combat, self._caster = combat, caster
        super().__init__(
            tr("{who} aims {spell}", who=caster.who, spell=option.name),
            combat.game,
            caster,
            option,
            self._area_rows,
            lambda _, picked: self._cast(picked.value, picked.swapped),
            current=lambda _: combat.target and combat.target.at,
            hint=self._hint,
        )
        self.watch_current(self._preview)

    def _preview(self, at: Point | str) -> None:
        origin = None if isinstance(at, str) else at
        self.area = self._caster.id, self.option.id, self.option.level, origin
        if self._combat.prompt is self:
            self._combat.refresh()

    def aim_at(self, point: Point, end: Point | None = None) -> None:
        action = replace(_action(self._caster, self.option, origin=point), towards=end)
        self.finish(lambda: _use(self._combat, self.option, action))

    def pick(self, picked: Picked) -> None:
        if picked.value == _BY_KEYS:
            self._combat.summoned.emit("board")
        else:
            super().pick(picked)

    def _area_rows(self, option: AttackOption) -> list[Choice]:
        others = self._combat.aiming.candidates(self._combat.fight, self._caster)
        if not starts_at_user(option.profiles[0]):
            others.append(self._caster)
        return [
            *(self._row(option, other, other.body.at) for other in others if other.body),
            Choice(_BY_KEYS, tr("Aim with the arrow keys"), icon="keyboard"),
            Choice(_BY_HAND, tr("Choose the targets by hand"), icon="party"),
        ]

    def _aim(self, option: AttackOption, at: Point) -> effects.Aim:
        action = _action(self._caster, option, origin=at)
        return effects.aim(self._combat.game, self._combat.fight, action)

    def _best_side(self, option: AttackOption, other: Combatant, at: Point) -> Point:
        """A cube beside its user can slide. It keeps `other`, and spares the most allies."""
        grid, team = self._combat.fight.grid, self._caster.team

        def worth(cell: Point) -> tuple[bool, int, int]:
            caught = [target for target, _ in self._aim(option, cell).caught]
            allies = sum(target.team == team for target in caught)
            return any(target.id == other.id for target in caught), -allies, len(caught)

        near = ((at[0] + across, at[1] + down) for across, down in ((0, 0), *SIDES))
        return max((cell for cell in near if grid and grid.contains(cell)), key=worth)

    def _row(self, option: AttackOption, other: Combatant, at: Point) -> Choice:
        if fields.FROM_USER.of(option.profiles[0].values):
            at = self._best_side(option, other, at)
        aim = self._aim(option, at)
        caught = [target.name for target, cover in aim.caught if cover.degree != Cover.TOTAL]
        detail = aim.objections[0] if aim.objections else ", ".join(caught)
        tally = counted("{n} caught", "{n} caught", len(caught))
        is_barred = bool(aim.objections) or other.name not in caught
        return Choice(at, other.name, detail, tally, icon="area", dim=is_barred, who=other.id)

    def _cast(self, at: Point | str, swapped: bool = False) -> None:
        combat, caster = self._combat, self._caster
        if isinstance(at, str):
            combat.ask(_target_picker(combat, caster, self.option))
        else:
            _use(combat, self.option, _action(caster, self.option, origin=at), swapped)


class _PlacePicker(_AreaPicker):
    """Where someone is to appear: a cell, or the free one that is nearest to a combatant."""

    _hint = msg("Click a free cell on the board, or choose a place here.")

    def _area_rows(self, option: AttackOption) -> list[Choice]:
        fight, caster = self._combat.fight, self._caster
        teleports = fields.TELEPORTS.of(option.profiles[0].values)
        others = [c for c in self._combat.aiming.candidates(fight, caster) if c.body and c.standing]
        rows = [
            self._beside(option, c, teleports) for c in (others if teleports else [caster, *others])
        ]
        if teleports:
            rows.insert(0, self._away(option))
        return [
            *sorted(filter(None, rows), key=lambda row: row.dim),
            Choice(_BY_KEYS, tr("Aim with the arrow keys"), icon="keyboard"),
        ]

    def _objection(self, option: AttackOption, at: Point) -> Words:
        return next(iter(self._aim(option, at).objections), "")

    def _beside(self, option: AttackOption, other: Combatant, teleports: bool) -> Choice | None:
        mover = self._caster if teleports else Combatant("", "", {})
        at = arrivals.place_beside(self._combat.fight, mover, other, self._caster)
        if at is None or (teleports and at == self._caster.at):
            return None
        objection, name = self._objection(option, at), tr("Beside {who}", who=other.who)
        return Choice(at, name, objection, icon="move", dim=bool(objection), who=other.id)

    def _away(self, option: AttackOption) -> Choice | None:
        limit = sheet.RANGE.of(option.profiles[0].values)
        places = arrivals.places_away(self._combat.fight, self._caster, limit)
        at = next((place for place in places if not self._objection(option, place)), None)
        return at and Choice(at, tr("Away from its enemies"), icon="move")
