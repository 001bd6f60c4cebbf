"""What abilities spend: chakra, arrows, uses per rest, a breath that recharges, spell slots."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import ability_fields as fields
from broquel.core import sheet
from broquel.core.dice import plain
from broquel.core.errors import BadInput
from broquel.core.explained import Source, total
from broquel.core.fields import Record
from broquel.core.fight.actions import Spend
from broquel.core.fight.events import Event, Update
from broquel.core.fight.state import Combatant
from broquel.core.game import Resolution
from broquel.core.items import Profile
from broquel.core.messages import Message, Words, msg
from broquel.core.names import fold
from broquel.core.rolling import RollRequest, rolled


class Pool(Struct, frozen=True):
    key: str
    name: Words
    left: int
    full: int
    recharge: int | None = None
    level: int = 0
    """Above 0, it holds the spell slots of that level."""
    short_rest: bool = False
    """A short rest refills it."""


def slots(fighter: Combatant) -> list[Pool]:
    """Lowest first."""
    return [pool for pool in pools(fighter) if pool.level]


def pools(fighter: Combatant) -> list[Pool]:
    """The sheet's named pools, one for each ability that is limited by itself, and its slots."""
    return [_as_spent(fighter, pool) for pool in _when_full(fighter)]


def _when_full(fighter: Combatant) -> list[Pool]:
    full: list[Pool] | None = fighter.derived.get("pools")
    if full is None:
        full = fighter.derived["pools"] = list(_full_pools(fighter))
    return full


def _as_spent(fighter: Combatant, pool: Pool) -> Pool:
    spent = fighter.spent.get(pool.key)
    return replace(pool, left=max(0, pool.full - spent)) if spent else pool


def _full_pools(fighter: Combatant) -> Iterator[Pool]:
    def pool(key: str, name: str, full: int, values: Record) -> Pool:
        is_short = sheet.SHORT_REST.of(values)
        return Pool(key, name, max(0, full), full, sheet.RECHARGE.of(values), short_rest=is_short)

    for entry in sheet.POOLS.of(fighter.sheet):
        name = sheet.NAME.of(entry)
        yield pool(fold(name), name, sheet.MAXIMUM.of(entry), entry)
    for profile in fighter.profiles:
        uses = sheet.USES.of(profile.values)
        if uses or sheet.RECHARGE.of(profile.values):
            yield pool(profile.id, profile.name, uses or 1, profile.values)
    is_short = sheet.SHORT_REST_SLOTS.of(fighter.sheet)
    for key, full in sorted(sheet.SLOTS.of(fighter.sheet).items()):
        if full:
            label = msg("Level {n} slots", n=key)
            yield Pool(f"slots {key}", label, full, full, level=int(key), short_rest=is_short)


def spends_slot(fighter: Combatant, profile: Profile) -> bool:
    """Like a pool, slots that the sheet lacks are not being counted."""
    if not fields.LEVEL.of(profile.values) or fields.NO_SLOT.of(profile.values):
        return False
    return any(sheet.SLOTS.of(fighter.sheet).values())


def level_of(fighter: Combatant, profile: Profile, asked: int | None = None) -> int:
    """The level at which it would use an ability: that of the lowest free slot that serves."""
    own = fields.LEVEL.of(profile.values)
    if asked is not None:
        return asked
    if not own:
        return 0
    if (paid := fighter.paid_level(profile)) is not None:
        return paid
    if not spends_slot(fighter, profile):
        return own
    for pool in _when_full(fighter):
        if pool.level >= own and fighter.spent.get(pool.key, 0) < pool.full:
            return pool.level
    return own


def goes_on(fighter: Combatant, profile: Profile, asked: int | None = None) -> bool:
    """Whether it has paid already: for further rays, or a spell that it can use again."""
    paid = fighter.paid_level(profile)
    return paid is not None and asked in (None, paid)


def has_cost(profile: Profile) -> bool:
    """Whether it can take anything from a pool."""
    return not _COST_KEYS.isdisjoint(profile.values)


def costs(fighter: Combatant, profile: Profile, asked: int | None = None) -> list[tuple[Pool, int]]:
    """What one use takes. A pool that the sheet lacks is not being counted."""
    values = profile.values
    if _COST_KEYS.isdisjoint(values) or goes_on(fighter, profile, asked):
        return []
    amounts = {fold(sheet.POOL.of(values)): sheet.COST.of(values), profile.id: 1}
    if spends_slot(fighter, profile):
        amounts[f"slots {level_of(fighter, profile, asked)}"] = 1
    charged = [pool for pool in _when_full(fighter) if amounts.get(pool.key)]
    return [(_as_spent(fighter, pool), amounts[pool.key]) for pool in charged]


_COST_KEYS = frozenset(f.key for f in (sheet.POOL, sheet.USES, sheet.RECHARGE, fields.LEVEL))


def shortfalls(fighter: Combatant, profile: Profile, asked: int | None = None) -> Iterator[Message]:
    found = costs(fighter, profile, asked)
    own = fields.LEVEL.of(profile.values)
    if own and asked is not None and asked < own:
        yield msg("{spell} needs a slot of level {n} or higher.", spell=profile.title, n=own)
    elif own and spends_slot(fighter, profile) and not goes_on(fighter, profile, asked):
        has_slot = any(pool.level and pool.left for pool, _ in found)
        if not has_slot and asked is None:
            yield msg("{who} has no slot of level {n} or higher left.", who=fighter.who, n=own)
        elif not has_slot and asked is not None:
            yield msg("{who} has no slot of level {n} left.", who=fighter.who, n=asked)
    for pool, amount in found:
        if pool.left < amount and not pool.level:
            yield msg(
                "{who} needs {n} from {pool}, and has {left}.",
                who=fighter.who,
                n=amount,
                pool=pool.name,
                left=pool.left,
            )


def pay(resolution: Resolution, id: str, profile: Profile, asked: int | None = None) -> None:
    for pool, amount in costs(resolution[id], profile, asked):
        _set(resolution, resolution[id], pool, pool.left - amount)


def restore(resolution: Resolution, id: str, name: str, amount: int) -> None:
    """A pool by its name or its key, if it has that one."""
    for pool in pools(resolution[id]):
        if fold(name) in (pool.key, fold(str(pool.name))):
            _set(resolution, resolution[id], pool, pool.left + amount)


def spend(resolution: Resolution, action: Spend) -> None:
    fighter = resolution[action.who]
    pool = next((pool for pool in pools(fighter) if pool.key == action.pool), None)
    if pool is None:
        raise BadInput(msg("{who} has no pool “{name}”", who=fighter.who, name=action.pool))
    _set(resolution, fighter, pool, pool.left - action.amount)


def recharge(resolution: Resolution, id: str) -> None:
    for pool in pools(resolution[id]) if resolution[id].spent else ():
        if pool.recharge == 1 and pool.left < pool.full:  # No roll could fail.
            _set(resolution, resolution[id], pool, pool.full)
        elif pool.recharge and pool.left < pool.full:
            who = resolution[id].who
            label = msg("Recharge")
            die = rolled(resolution, RollRequest(f"recharge.{pool.key}", who, label, plain(1, 6)))
            text = msg(
                "{who} needs {n} to recharge {pool}.", who=who, n=pool.recharge, pool=pool.name
            )
            roll = total(label, die, source=Source.GAME, owner=id)
            resolution.emit(
                Event("resource", text, working=(roll,), private=not resolution[id].is_player)
            )
            if die.value >= pool.recharge:
                _set(resolution, resolution[id], pool, pool.full)


def _set(resolution: Resolution, fighter: Combatant, pool: Pool, left: int) -> None:
    left = max(0, min(pool.full, left))
    spent = {key: n for key, n in {**fighter.spent, pool.key: pool.full - left}.items() if n}
    text = msg(
        "{pool}: {who} has {left} of {full} left.",
        who=fighter.who,
        left=left,
        full=pool.full,
        pool=pool.name,
    )
    resolution.emit(
        Event("resource", text, Update(fighter.id, spent=spent), private=not fighter.is_player)
    )
