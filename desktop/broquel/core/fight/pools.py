"""Pools that actions spend: chakra, arrows, uses per rest, a breath that recharges."""

from collections.abc import Iterator

from msgspec import Struct

from broquel.core import sheet
from broquel.core.dice import plain
from broquel.core.errors import BadInput
from broquel.core.explained import Source, total
from broquel.core.fight.actions import Spend
from broquel.core.fight.events import Event, Update
from broquel.core.fight.state import Combatant
from broquel.core.game import Resolution
from broquel.core.items import Profile
from broquel.core.messages import Message, msg
from broquel.core.names import fold
from broquel.core.rolling import RollRequest, rolled


class Pool(Struct, frozen=True):
    key: str
    name: str
    left: int
    full: int
    recharge: int | None


def pools(fighter: Combatant) -> list[Pool]:
    """The sheet's named pools, then one for each weapon or effect that is limited by itself."""
    found = []
    for entry in sheet.POOLS.of(fighter.sheet):
        name = sheet.NAME.of(entry)
        found.append((fold(name), name, sheet.MAXIMUM.of(entry), sheet.RECHARGE.of(entry)))
    for profile in fighter.profiles:
        uses, recharge = sheet.USES.of(profile.values), sheet.RECHARGE.of(profile.values)
        if uses or recharge:
            found.append((profile.id, profile.name, uses or 1, recharge))
    return [
        Pool(key, name, max(0, full - fighter.spent.get(key, 0)), full, recharge)
        for key, name, full, recharge in found
    ]


def costs(fighter: Combatant, profile: Profile) -> list[tuple[Pool, int]]:
    """What one use takes. A pool that the sheet lacks is not being counted."""
    values = profile.values
    if not (sheet.POOL.of(values) or sheet.USES.of(values) or sheet.RECHARGE.of(values)):
        return []
    amounts = {fold(sheet.POOL.of(values)): sheet.COST.of(values), profile.id: 1}
    return [(pool, amounts[pool.key]) for pool in pools(fighter) if amounts.get(pool.key)]


def shortfalls(fighter: Combatant, profile: Profile) -> Iterator[Message]:
    for pool, amount in costs(fighter, profile):
        if pool.left < amount:
            yield msg(
                "{who} needs {n} from {pool}, and has {left}.",
                who=fighter.who,
                n=amount,
                pool=pool.name,
                left=pool.left,
            )


def pay(resolution: Resolution, id: str, profile: Profile) -> None:
    for pool, amount in costs(resolution[id], profile):
        _set(resolution, resolution[id], pool, pool.left - amount)


def spend(resolution: Resolution, action: Spend) -> None:
    fighter = resolution[action.who]
    pool = next((pool for pool in pools(fighter) if pool.key == action.pool), None)
    if pool is None:
        raise BadInput(msg("{who} has no pool “{name}”", who=fighter.who, name=action.pool))
    _set(resolution, fighter, pool, pool.left - action.amount)


def recharge(resolution: Resolution, id: str) -> None:
    for pool in pools(resolution[id]) if resolution[id].spent else ():
        if pool.recharge and pool.left < pool.full:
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
        "{who} has {left} of {full} in {pool}.",
        who=fighter.who,
        left=left,
        full=pool.full,
        pool=pool.name,
    )
    resolution.emit(
        Event("resource", text, Update(fighter.id, spent=spent), private=not fighter.is_player)
    )
