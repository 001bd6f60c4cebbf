"""The names that a formula can use, each with what it means, for an editor to offer."""

from collections.abc import Iterator

from broquel.core.fields import Option
from broquel.core.formulas.vocabulary import FACTS, TARGET, Needs, Vocabulary
from broquel.core.messages import Words, msg
from broquel.systems.game_file.defined_game import DefinedGame
from broquel.systems.game_file.names import WEAPON, Stage

MEANINGS = {
    "half": msg("half of a number, rounded down"),
    "min": msg("the lowest of some numbers"),
    "max": msg("the highest of some numbers"),
    "abs": msg("a number without its sign"),
    "mod": msg("what is left after a division: mod(47, 10) is 7"),
    "if": msg("if(test, then, otherwise)"),
    "highest": msg("the most that some dice can give"),
    "lowest": msg("the least that some dice can give"),
    "hp": msg("hit points left"),
    "max_hp": msg("hit points when unhurt"),
    "typed_hp": msg("the hit points typed on the sheet"),
    "has": msg("whether it has that condition"),
    "attribute": msg("the attribute of that name"),
    "skill": msg("the skill of that name"),
    "gear": msg("that field, summed over the gear in use"),
    "best": msg("that field, from the best gear in use"),
    "holds": msg("how many weapons, shields or pieces of armour it holds"),
    "lost": msg("how many of them it has lost in the fight"),
    "pool": msg("what is left in that pool"),
    "wounds": msg("how many such wounds it has"),
    "score": msg("the attribute that this number is for"),
    "is_player": msg("whether a player plays it"),
    "with_player": msg("whether a player's character is in its zone"),
    "moved": msg("how far it has moved this turn"),
    "approached": msg("how far the attacker has just run toward the target"),
    "enemy_beside": msg("whether an enemy is beside it"),
    "ally_beside_target": msg("whether an ally is beside the target"),
    "own_turn": msg("whether it has the turn"),
    "can_act": msg("whether it can act"),
    "round": msg("the number of the round"),
    "distance": msg("how far the target is"),
    "no_path": msg("whether no path joins their zones"),
    "cover": msg("what the target's cover adds"),
    "melee": msg("whether it is a melee attack"),
    "ranged": msg("whether it is a ranged attack"),
    "magic": msg("whether it is magic"),
    "using": msg("whether that weapon or spell is being used"),
    "advantage": msg("whether the attack has advantage"),
    "disadvantage": msg("whether the attack has disadvantage"),
    "attack": msg("the attack bonus with this weapon"),
    "damage": msg("the attack's damage"),
    "roll": msg("the attack roll, with all that is added"),
    "natural": msg("what the attack's dice show"),
    "against": msg("what the attack is rolled against"),
    "margin": msg("the attack roll, less what it is rolled against"),
    "hits": msg("whether the roll is a hit as usual"),
    "hit": msg("whether the attack has hit"),
    "critical": msg("whether it is a critical hit"),
    "protection": msg("what protection takes from the damage"),
    "taken": msg("the harm that the target has taken"),
}
_FUNCTIONS = ("half", "min", "max", "abs", "mod", "if", "highest", "lowest")


def _functions() -> Iterator[Option]:
    return (Option(f"{name}()", MEANINGS[name]) for name in _FUNCTIONS)


def names_in_game(game: DefinedGame, stage: Stage) -> list[Option]:
    """The game's own names come first."""
    definition, own = game.definition, dict[str, Words]()
    for key in ("attributes", "skills", "fields", "rulings", "numbers"):
        for entry in game.record.get(key, ()):
            usual = MEANINGS.get(entry["key"], entry.get("formula", ""))
            own[entry["key"]] = definition.words.optional(entry.get("name")) or usual
    own |= {o.key: own.get(o.key, "") for o in definition.fields.attributes.options}

    def meaning(typed: str) -> Words:
        role, _, key = typed.partition("(")[0].rpartition(".")
        if role == WEAPON:
            return msg("of the weapon: {what}", what=definition.names.weapon_fields[key].label)
        if typed.endswith('("")') and definition.names.is_roll(key):
            return msg('how many of its dice show some faces, such as "1" or ">=9"')
        what = own.get(key) or MEANINGS.get(key, "")
        return msg("of the target: {what}", what=what or key) if role else what

    offered = definition.names.offered(stage)
    if stage >= Stage.TARGET:
        offered += [f"{TARGET}.{key}" for key in ("hp", "max_hp", 'has("")')]
    names = sorted(dict.fromkeys(offered), key=lambda typed: typed.partition("(")[0] not in own)
    return [*(Option(typed, meaning(typed)) for typed in names), *_functions()]


def names_on_sheets(vocabulary: Vocabulary, offers: Needs) -> list[Option]:
    """For the formulas and the dice of a character, an item or a condition."""
    of_creatures = [Option(option.key, "") for option in vocabulary.attributes.options]
    of_creatures += [Option(key, field.label) for key, field in vocabulary.numbers.items()]
    others: list[Option] = []
    for key, fact in {**FACTS, **vocabulary.own}.items():
        if fact.needs in offers:
            option = Option(f'{key}("")' if fact.takes_text else key, MEANINGS.get(key, ""))
            (of_creatures if fact.of_creature else others).append(option)
    if Needs.PAIR in offers:
        others += [Option(f"{TARGET}.{option.key}", option.label) for option in of_creatures]
    return [*of_creatures, *others, *_functions()]
