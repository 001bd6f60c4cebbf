"""Fights played by the dnd5e-engine package. It runs in that package's Python, without Broquel.

Its input is a list of [hit points, AC, to hit, damage, cell] for each side, and the number of
fights. A hero swings a longsword at the nearest foe, or else walks to it. It prints the processor
time in milliseconds, and the number of turns.
"""

import asyncio
import json
import sys
import time
from contextlib import suppress
from random import Random

import dnd5e_engine as peer


def member(kind, id, line, random, **more):
    hp, ac, to_hit, _, at = line
    numbers = {"hp_current": hp, "hp_max": hp, "ac": ac, "attack_bonus": to_hit}
    initiative, zone = random.randint(1, 20), peer.cell_id(*at)
    return kind(entity_id=id, name=id, initiative=initiative, zone_id=zone, **numbers, **more)


async def hero_turn(handle, id, foes):
    async def intend(kind, **details):
        with suppress(peer.IntentRejectedError):
            await peer.submit_player_intent(
                handle, id, peer.PlayerIntent(intent_type=kind, **details)
            )

    view = peer.get_live(handle)
    places = {each: peer.parse_cell(zone) for each, zone in view.actor_zone.items()}
    (x, y), taken = places[id], set(places.values())

    def distance(cell):
        return max(abs(cell[0] - x), abs(cell[1] - y))

    foe = min(foes, key=lambda each: distance(places[each]))
    beside = [(places[foe][0] + a, places[foe][1] + b) for a in (-1, 0, 1) for b in (-1, 0, 1)]
    if (x, y) not in beside and (free := [cell for cell in beside if cell not in taken]):
        await intend("move", target_zone_id=peer.cell_id(*min(free, key=distance)))
    await intend("attack", weapon_id="longsword", target_id=foe)
    if peer.get_live(handle).current_turn_index == view.current_turn_index:
        await intend("pass")


async def fight(heroes, foes, side, seed):
    random, turns = Random(seed), 0
    party = [
        member(peer.PartyMemberSpec, f"char:{n}", line, random, strength=18)
        for n, line in enumerate(heroes)
    ]
    enemies = [
        member(
            peer.EncounterMemberSpec,
            f"mon:{n}",
            line,
            random,
            entity_type="Monster",
            damage_dice=line[3],
        )
        for n, line in enumerate(foes)
    ]
    scene = peer.GridScene(width=side, height=side)
    started = await peer.start_combat(
        session_id=str(seed), party=party, encounter=enemies, grid_scene=scene, rng_seed=seed
    )
    while not (view := peer.get_live(started.handle)).ended and view.round_number <= 200:
        standing = {id for id, hp in view.tracked_hp.items() if hp > 0}
        if not (standing & set(view.party_ids) and standing & set(view.encounter_ids)):
            break
        actor, turns = view.initiative[view.current_turn_index].entity_id, turns + 1
        if actor in view.party_ids:
            await hero_turn(started.handle, actor, sorted(standing & set(view.encounter_ids)))
        else:
            await peer.advance_monster_turn(started.handle)
    await peer.end_combat(started.handle)
    return turns


async def main(heroes, foes, side, fights):
    await fight(heroes, foes, side, fights)  # Loads its data.
    start = time.process_time()
    turns = [await fight(heroes, foes, side, seed) for seed in range(fights)]
    print(json.dumps([(time.process_time() - start) * 1000, sum(turns)]))


if __name__ == "__main__":
    asyncio.run(main(*json.loads(sys.argv[1])))
