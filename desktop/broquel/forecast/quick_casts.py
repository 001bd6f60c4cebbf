"""An effect as parts to replay: its cost, and then one for each target.

As one part, its paths would multiply with every target.
"""

from collections.abc import Hashable
from typing import Any

from msgspec import Struct

from broquel.core import ability_fields as fields
from broquel.core import moments
from broquel.core.board.cover import Cover
from broquel.core.fight import abilities, chosen_creatures, conditions, effects, obstacles
from broquel.core.fight.abilities import AbilityUse, Origin
from broquel.core.fight.actions import Cast
from broquel.core.fight.effects import Aim
from broquel.core.fight.pair_cover import CoverResult
from broquel.core.fight.state import Fight
from broquel.core.game import Resolution
from broquel.core.items import Profile
from broquel.forecast.lineup import Lineup
from broquel.forecast.replay.resolutions import Replaying
from broquel.forecast.replay.states import OBSTACLES, ORDER, SPENT

_FILTERS = {fields.WHEN.key, fields.ONLY.key, fields.IMMUNE_AFTER.key}
_WHOLE = (fields.STAYS, fields.TELEPORTS, fields.UP_TO_HP)
"""These need its cells, or all its targets at once."""


class _Effect(Struct, frozen=True, eq=False):
    """There is one for each user, effect and level."""

    user: str
    profile: Profile
    level: int


class _Aimed(Struct, frozen=True):
    effect: _Effect
    targets: dict[str, tuple[int, Cover]]
    """The shares and the cover of each that it reaches."""


class QuickCasts:
    def __init__(self, lineup: Lineup) -> None:
        self._game, self._lineup = lineup.memory.game, lineup
        self._effects: dict[Hashable, _Effect] = {}

    def cast(self, action: Cast) -> bool:
        lineup, memory = self._lineup, self._lineup.memory
        aimed = None if lineup.state[0][OBSTACLES] else self._aimed(action)
        if aimed is None:
            return False
        effect, targets = aimed.effect, aimed.targets
        ids = list(
            filter(targets.__contains__, lineup.state[0][ORDER]) if action.origin else targets
        )
        if any(moments.AFFECTED in lineup.members[id].status.answers for id in ids):
            return False
        played = memory.attempt(lineup.state, _begin, (effect,))
        if played is None:
            return False
        (state, end), use = played, memory.new_uses()
        origin: Origin | None = end.value
        for position, id in enumerate(ids if origin else ()):
            arguments = effect, origin, id, *targets[id], not position
            if (played := memory.attempt(state, _affect, arguments, use=use)) is None:
                return False
            state = played[0]
        lineup.follow(state)
        return not (origin and origin.part_of) or lineup.attempt(
            conditions.end_if_idle, effect.user, origin.part_of
        )

    def _aimed(self, action: Cast) -> _Aimed | None:
        lineup, me = self._lineup, self._lineup.members[action.who]
        key: tuple[Any, ...] = action.who, action.using, action.targets, action.origin
        if action != Cast(*key):
            return None
        if lineup.floor is None or not (action.origin or set(action.targets) - {me.id}):
            return lineup.ask(("aim", key), lambda fight: self._aim(fight, action))
        looks = [member.look for member in lineup.members.values()]
        key += me.status, me.row[SPENT], me.used, *looks
        aimed: _Aimed | None = lineup.layout.get(key)
        if aimed is None and (aimed := self._aim(lineup.fight, action)):
            values = aimed.effect.profile.values
            is_named = action.origin or fields.AFFECTS.of(values) == fields.OTHER
            varies = any(look.passes_by or look.varies_as_target for look in looks)
            if is_named and not varies and _FILTERS.isdisjoint(values):
                lineup.layout[key] = aimed
        return aimed

    def _aim(self, fight: Fight, action: Cast) -> _Aimed | None:
        aim = effects.aim(self._game, fight, action)
        profile = aim.effect
        if aim.objections or aim.condition or any(field.of(profile.values) for field in _WHOLE):
            return None
        if obstacles.changes_grid(profile) or chosen_creatures.asks_for_one(profile):
            return None
        key = action.who, profile.id, id(profile.item), aim.level
        effect = self._effects.setdefault(key, _Effect(action.who, profile, aim.level))
        reached = [
            (each.id, cover.degree) for each, cover in aim.caught if cover.degree < Cover.TOTAL
        ]
        return _Aimed(effect, {id: (aim.shares.get(id, 1), cover) for id, cover in reached})


class _Beginning(AbilityUse):
    """A use that stops where it would come to its targets."""

    reached: Origin | None = None

    def affect_all(self) -> None:
        self.reached, self._origin = self._origin, Origin()


def _begin(resolution: Resolution, effect: _Effect) -> Origin | None:
    """None where it fails, or has to wait."""
    use = _Beginning(resolution, Aim(resolution[effect.user], effect.profile, level=effect.level))
    abilities.play_own(resolution, use, None)
    return use.reached


def _affect(
    resolution: Replaying,
    effect: _Effect,
    origin: Origin,
    target: str,
    shares: int,
    cover: Cover,
    is_first: bool,
) -> None:
    user = resolution.fight.combatants[effect.user]
    resolution.casting.add((user.id, effect.profile.id))
    aim = Aim(user, effect.profile, level=effect.level, shares={target: shares})
    use = AbilityUse(resolution, aim, origin, dice=resolution.dice)
    use.affect(target, CoverResult(cover), is_first)
