"""The clauses that attacks, saves and actions are written in, and what each adds to the rules.

A sentence is understood only if clauses cover all of it. Each pattern is matched against
simplified text (see `wording.py`), and its captures are passed by name to its function.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from broquel.exchange.dnd5e.building import GRAPPLED, NotUnderstood, Rules, Use, all_of, merge
from broquel.exchange.dnd5e.damage import read_damage
from broquel.exchange.dnd5e.targets import Targets, read_targets
from broquel.exchange.dnd5e.wording import STATES, Wording, compiled
from broquel.exchange.dnd5e.words import bare
from broquel.exchange.grammar.text import any_of
from broquel.systems.d20.traits import AS_EFFECT, AS_WEAPON, use_of

Apply = Callable[..., None]
Clause = tuple[Apply, dict[str, Any]]

_TABLE: list[tuple[str, Apply]] = []
_LINKING = re.compile(r"(?:[ ,;]|(?:and|then|also|in addition|additionally|e|alem disso)\b)*")
_ROUNDS = {"round": 1, "rodada": 1, "minut": 10, "ho": 600, "day": 14400, "dia": 14400}
_MOST_TURNS = 999
"""A condition that outlasts this outlasts any fight, and is left untimed."""
_STRENGTH_CHECKS = 'gives("Grappled") or gives("Restrained") or gives("Prone")'
"""In a fight, these are the checks to grapple, to shove and to break free."""

_IT = r"(?:<target> )?"
_WHO = r"(?P<who>[^:;]{1,170}?)"
_STATE = any_of(STATES)
_BE = r"(?:is|are|be|becomes?|becoming|falls?|fica\w{0,2}|sera|cair?a?)"
_HALF = r"half (?:as much damage|as much|(?:the |that )?(?:\w+ )?damage)"


def _clause(*wordings: str) -> Callable[[Apply], Apply]:
    def register(apply: Apply) -> Apply:
        _TABLE.extend((wording, apply) for wording in wordings)
        return apply

    return register


def _fixed(wording: str, **fields: Any) -> None:
    """A clause that only sets fields of the use."""
    _TABLE.append((wording, lambda rules, **_: merge(rules.use, fields)))


def _modifier(wording: str, *modifiers: dict[str, Any]) -> None:
    _TABLE.append((wording, lambda rules, **_: rules.modify(*modifiers)))


# When it happens

_fixed(r"when <self> dies,(?: it explodes(?: in an? [a-z ]{1,30}$|,))?", on="falls")
_fixed(r"<self> explodes when it dies|quando <self> morre, el[ea] explode[a-z ]{0,40}$", on="falls")
_fixed(r"as a bonus action,", takes="bonus_action")
_fixed(r"unless <self> is incapacitated|while <self> isn't incapacitated", only="can_act")
_fixed(r"provided that it has no creature grappled", when='not holding("Grappled")')
_fixed(r"<self> can't take this action again until the start of its next turn", recharge=1)
_fixed(r"the \w+ spreads? around corners(?:, and its area is lightly obscured)?", spreads=True)


@_clause(r"it lasts for <count:number> minutes?(?: or until a strong wind disperses it)?")
def _lasts(rules: Rules, count: int) -> None:
    rules.use["lasts"] = min(_MOST_TURNS, 10 * count)


# Where it falls

_SENDS = (
    r"<self>(?: head)? (?:exhales|breathes|spits|sprays|exala|sopra|expele|cospe) (?:[a-z,-]+"
    r" ){0,7}?"
)


@_clause(
    rf"{_SENDS}an? <cone:length> cone(?: of [a-z ]{{1,30}}$)?",
    rf"{_SENDS}cone de <cone:length>",
    rf"{_SENDS}an? <line:length> line(?: that is <width:length> wide)?",
    rf"{_SENDS}line (?:of \w+ )?that is <line:length> long and <width:length> wide",
    rf"{_SENDS}linha de <line:length>(?: de comprimento)?(?: (?:e|com|por) <width:length> de"
    rf" largura)?",
    r"<self> (?:hurls|spits|throws) [a-z ]{1,30} at a point it can see within <range:length> of it",
)
def _area(rules: Rules, width: int = 1, **shape: int) -> None:
    rules.use |= {key: max(1, cells) for key, cells in shape.items()}
    if width > 1:
        rules.use["width"] = width


@_clause(r"an? <cells:length> radius (?:cloud )?of [a-z ]{1,30} extends out from <self>")
def _cloud(rules: Rules, cells: int) -> None:
    rules.use |= {"burst": cells, "around": True, "spares_user": True}


@_clause(
    rf"<self> (?:targets|kisses|fixes its gaze on) {_WHO}$",
    rf"<self> slams {_WHO} into each other or a solid surface",
)
def _aims(rules: Rules, who: Targets) -> None:
    rules.aim(who)
    if who.are_all and who.within is not None:
        merge(rules.use, {"only": "enemy"})
    if who.are_held and len(who.only) == 1:
        rules.use["affects"] = "enemies"


# Premises


@_clause(
    r"if the save fails by <by:number> or more,|if <target> fails the save by <by_:number> or"
    r" more,",
    r"failure by <by:number> or more:",
)
def _fails_by(rules: Rules, by: int) -> None:
    _on_failure(rules)
    rules.premise.append(f"margin <= -{by}")


@_clause(r"if its save result is <most:number> or lower,")
def _result_at_most(rules: Rules, most: int) -> None:
    _on_failure(rules)
    rules.premise.append(f"margin <= {most - _save(rules)['dc']}")


@_clause(r"if <target> can see <self>,")
def _if_it_sees(rules: Rules) -> None:
    rules.aim(Targets(['not target.has("Blinded")']))


@_clause(
    r"if <target> is (?P<who>[^,]{1,90}?) and <self> moved <cells:number>\+ ft straight toward it"
    r" immediately before the hit,",
    r"if <self> moved (?:at least )?<cells:number>\+? ft straight toward <target> immediately"
    r" before the hit,",
)
def _after_a_charge(rules: Rules, cells: int, who: Targets | None = None) -> None:
    rules.premise += [
        *(who.only if who else ()),
        f'(approached >= {cells // 5} or has("Charging"))',
    ]


@_clause(r"if <target> is (?P<who>[^,]{1,90}),", r"se <target> for (?P<who>uma criatura),")
def _if_it_is(rules: Rules, who: Targets) -> None:
    rules.premise += who.only


@_clause(r"if <target> has <most:number> hp or fewer,")
def _if_it_is_weak(rules: Rules, most: int) -> None:
    rules.premise.append(f"target.hp <= {most}")


@_clause(r"<target> (?:is subjected to the following effect|must make the following save)")
def _leads_on(rules: Rules) -> None:
    rules.captured["premise"] = rules.premise


# Saves

_AGAINST = r"(?: against (?:this magic|disease|poison|being magically petrified))?"


@_clause(
    rf"(?:{_WHO} )?must (?:then )?(?:succeed on|make(?: on)?) an? dc <dc:number> <save:ability>"
    rf"(?: or <other:ability>)? save(?: \(target's choice\))?{_AGAINST}(?: or\b)?",
    rf"(?:{_WHO} )?deve(?:ra)? (?:<passar>|(?:realizar|fazer) uma?) dc <dc:number> <save:ability>"
    rf" save(?:,? ou\b)?",
)
def _calls_for_save(
    rules: Rules, save: str, dc: int, other: str = "", who: Targets | None = None
) -> None:
    if who:
        rules.aim(who)
    if rules.is_hit:
        rules.failure = None
        earlier: Any = rules.captured.pop("premise", [])
        rules.premise += earlier
        record = rules.part()
    elif "save" in rules.use:
        raise NotUnderstood
    else:
        record = rules.use
        merge(record, {"only": all_of(*rules.premise)})
    record |= {"save": save, "dc": dc, **({"or_save": other} if other else {})}
    rules.save = rules.failure = record
    rules.premise, rules.group = [], []
    rules.captured |= {"save": save, "dc": dc}


@_clause(r"<save:ability> save: dc <dc:number>(?:, (?P<who>.{1,200}))?$")
def _heads_a_save(rules: Rules, **values: Any) -> None:
    _calls_for_save(rules, **values)
    rules.is_labelled = True


def _save(rules: Rules) -> Use:
    if rules.save is None:
        raise NotUnderstood
    return rules.save


@_clause(r"(?:on a (?:failed save|failure)|em caso de falha|se falhar),|(?:first )?failure:")
def _on_failure(rules: Rules) -> None:
    rules.failure, rules.is_success = _save(rules), False


@_clause(r"(?:on a success(?:ful save)?|if the save is successful),|success:")
def _on_success(rules: Rules) -> None:
    rules.failure, rules.is_success = _save(rules), True


@_clause(r"failure or success:(?= <self> can't take this action| the target's hp maximum)")
def _either_way(rules: Rules) -> None:
    _save(rules)


@_clause(
    rf"or {_HALF} on a success(?:ful (?:one|save))?",
    r"ou (?:apenas )?(?:a )?metade (?:d[eo]\w* )?dano,? (?:se|caso|em|num)[a-z -]{1,32}",
)
def _half(rules: Rules) -> None:
    _save(rules)["half"] = True


@_clause(rf"{_IT}(?:takes (?:only )?)?{_HALF}(?: only)?")
def _half_on_success(rules: Rules) -> None:
    if not rules.is_success:
        raise NotUnderstood
    _half(rules)


@_clause(rf"isn't (?:knocked )?{_STATE}")
def _is_spared(rules: Rules) -> None:
    if not rules.is_success:
        raise NotUnderstood


@_clause(
    r"(?:if (?:an?|the) (?:creature|target)'s save is successful(?P<always> or the effect ends"
    r" for it)?, )?"
    r"(?:<target>(?: that succeeds on the save)? is|is) immune to (?:(?P<kind>the [a-z ]{1,30} of"
    r" all"
    r" [a-z() ]{1,50}?)|(?:<own>|this [\w-]+'s) [a-z -]{1,30}?) for (?:the next )?24 hours",
    r"se o save de uma criatura for bem.sucedido(?P<always> ou o efeito terminar (?:para|n)["
    r" a-z]{1,6})?,"
    r" <target> (?:fica\w{0,2}|e|sera) imune a [a-z@ ]{1,40} (?:pelas proximas|por) 24 horas",
)
def _then_immune(rules: Rules, always: str = "", kind: str = "") -> None:
    if rules.is_hit:
        raise NotUnderstood
    _save(rules)["immune_after"] = "always" if always else "save"
    if kind:
        _save(rules)["immune_to_kind"] = True


_REPEATS = (
    r"(?:can repeat|repeats) the save (?:at the end of|on) each of its turns"
    r"(?P<hindered>, with disadvantage if <self> is within line of sight)?,"
    r" ending the (?:effect|\w+ condition)(?: on itself)? (?:on a success|with a successful save)"
)


@_clause(
    rf"{_IT}{_REPEATS}",
    r"at the end of each of its turns, <target> repeats the save, ending the effect on itself on a"
    r" success",
    r"(?:uma criatura|<target>) pode repetir o save (?:no|ao) (?:final|fim) de cada um d(?:e|os)"
    r" seus turnos,"
    r" (?:terminando|encerrando) o efeito[a-z ,-]{1,60}",
)
def _repeats(rules: Rules, hindered: str = "") -> None:
    """The first condition of the failure carries the save, and the others go with it."""
    save = _save(rules)
    held = [r for r in rules.given if rules.holder_of(r) is save and r.get("condition") != "Prone"]
    if not held:
        raise NotUnderstood
    first, *others = held
    if first is save and not hindered:
        first["save_ends"] = ["turn_end"]
    else:
        again = {"on": "turn_end", "save": save["save"], "dc": save["dc"], "ends_itself": True}
        edge = {"edge": "-(giver.hp > 0)"} if hindered else {}
        merge(first, {"gives_triggers": [again | edge]})
    for other in others:
        other.setdefault("ends_with", first.get("condition", rules.name))


@_clause(r"after 1 minute, it succeeds automatically")
def _for_a_minute_at_most(rules: Rules) -> None:
    for record in rules.given:
        if "ends_with" not in record and record.get("condition") != "Prone":
            record.setdefault("turns", 10)


@_clause(
    rf"{_IT}(?:must repeat|repeats) the save at the end of its next turn(?: if it is still \w+)?"
    r"(?:, ending the effect on itself on a success)?"
)
def _worsens(rules: Rules) -> None:
    """What the next failure brings takes the place of the condition."""
    save, worse = _save(rules), {"ends_itself": True}
    again = {"on": "turn_end", "save": save["save"], "dc": save["dc"], "ends_itself": True}
    second = again | {"then": [worse]}
    merge(rules.last_given(), {"gives_triggers": [second]})
    rules.captured["second"] = second
    rules.save = worse


@_clause(r"(?:at which point|when) it repeats the save")
def _worsens_as_it_ends(rules: Rules) -> None:
    _worsens(rules)


@_clause(r"second failure:")
def _on_second_failure(rules: Rules) -> None:
    if "second" not in rules.captured:
        raise NotUnderstood
    _on_failure(rules)


# Damage and healing


def _damage(rules: Rules, text: str) -> Use:
    read = read_damage(text)
    if not read.value or read.left:
        raise NotUnderstood
    rules.doubts += read.doubts
    return read.value[0].fields()


_EACH_TURN = (
    r"at the (?P<edge>start|end) of each of (?:(?:its|the target's) turns|(?P<users><own>) turns)"
)


@_clause(
    rf"{_IT}takes <damage:damage> {_EACH_TURN}",
    rf"{_EACH_TURN}, <target> takes <damage:damage>",
)
def _each_turn(rules: Rules, damage: str, edge: str, users: str = "") -> None:
    harm = {"on": f"turn_{edge}", **_damage(rules, damage)}
    if "extra_damage" in harm:
        raise NotUnderstood
    rules.link = rules.link or (rules.group[-1] if rules.group else rules.last_given())
    if not users:
        rules.modify(triggers=[harm])
        return
    name = rules.link.get("condition", rules.name)
    rules.add_trigger(**harm, when=f'holding("{name}")', affects="everyone", only=f'gave("{name}")')


@_clause(
    rf"{_IT}(?:takes?|taking|sofre\w{{0,3}}) (?:<extra> )?<damage:damage>"
    r"(?:,? (?:on a failed save|(?:se|caso) (?:falhar|fracassar|falhe)(?: no save| na"
    r" resistencia)?|em (?:caso de|uma) falha))?",
    r"<damage:damage>",
)
def _takes(rules: Rules, damage: str) -> None:
    fields = _damage(rules, damage)
    record = rules.part("damage")
    is_further = any(record is each for r in rules.records() for each in r.get("then", ()))
    more = fields.pop("extra_damage", ()) if is_further else ()
    record |= fields
    for part in more:
        rules.part("damage").update(part)


@_clause(rf"{_WHO} takes <damage:damage>")
def _someone_takes(rules: Rules, who: Targets, damage: str) -> None:
    rules.aim(who)
    _takes(rules, damage)


def _after_damage(rules: Rules, record: Use) -> None:
    """Add a result that reads the damage of the hit, or that of the effect whatever its save."""
    merge(rules.use, {"then": [{**record, **({} if rules.is_hit else {"after": "always"})}]})


@_clause(
    r"(?:have its|its|the target's) hp maximum (?:is reduced|reduced|decreases) by an amount"
    r" equal to"
    r" the (?:<type:type> )?damage taken"
)
def _drains(rules: Rules, type: str = "") -> None:
    amount = rules.captured["amount"] = f'damage_of("{type}")' if type else "damage"
    lowered = {"to": "max_hp", "add": f"-{amount}"}
    drained = {"condition": "Drained", "stacks": True, "gives": [lowered]}
    if rules.is_hit and rules.failure is not None and "damage" not in rules.failure:
        rules.failure |= {**drained, "when_out": True}
    else:
        _after_damage(rules, {"when": f"{amount} > 0", **drained})


@_clause(
    r"<self> regains hp equal to (?:that amount|the (?:<type:type> )?damage (?:<target> takes"
    r"|dealt|taken))"
)
def _feeds(rules: Rules, type: str = "") -> None:
    amount = f'damage_of("{type}")' if type else rules.captured.get("amount", "damage")
    _after_damage(rules, {"affects": "self", "heal": amount})


@_clause(r"(?!it )<self> (?:magically )?regains <dice:dice> hp")
def _heals_itself(rules: Rules, dice: str) -> None:
    if rules.is_hit or rules.save:
        _after_damage(rules, {"affects": "self", "heal": dice})
    else:
        rules.use |= {"affects": "self", "heal": dice}


@_clause(rf"{_IT}dies?$")
def _dies(rules: Rules) -> None:
    if rules.failure is None:
        raise NotUnderstood
    rules.part("life")["life"] = "kills"


@_clause(rf"{_IT}drops? to 0 hp")
def _drops(rules: Rules) -> None:
    rules.part("damage")["damage"] = "target.hp"


# Conditions


@_clause(
    rf"{_IT}(?:{_BE} )?(?:also )?(?:grappled|agarrad[oa]) \((?:escape dc <dc:number>|cd"
    rf" <dc_:number> para escapar)\)"
    r"(?: if it is (?P<who>an? <size> creature)(?: and)?)?"
    r"(?: from (?:one of <most:count> \w+|(?:both|all|its)[a-z@' ]{3,30}?(?=$|,)))?"
)
def _grapples(rules: Rules, dc: int, who: Targets | None = None, most: int = 0) -> None:
    rules.premise += who.only if who else ()
    if rules.is_hit and rules.failure is None:
        rules.premise.append('not gave("Grappled")')
    record = rules.give(GRAPPLED)
    record |= {"escape": dc, "ends_on": ["giver_cannot_act", "giver_leaves"]}
    rules.premise, rules.link = [], record
    if most:
        _holds_at_most(rules, most)


@_clause(
    r"if <self> isn't already (?:grappling|constricting) a creature",
    r"(?:if )?<self> doesn't have <most:count> other creatures grappled",
    r"<self> has <most:count> [a-z]{3,12}, each of which can grapple (?:only )?one target",
)
def _holds_at_most(rules: Rules, most: int = 1) -> None:
    record = rules.last_given(GRAPPLED)
    if "save" in record:
        raise NotUnderstood
    merge(record, {"when": f'holding("Grappled") < {most}'})


@_clause(
    r"<self> can't (?:\w+ another target|use (?:its|this) \w+ on another target"
    r"|make \w+ attacks against other targets)",
    r"<self> can \w+ only the grappled creature(?P<helped> and has advantage on attack rolls to"
    r" do so)?",
)
def _no_other_target(rules: Rules, helped: str = "") -> None:
    merge(rules.use, {"when": 'gave("Grappled") or not holding("Grappled")'})
    if helped:
        merge(rules.item, {"modifiers": [{"to": "advantage", "when": 'gave("Grappled")'}]})


@_clause(r"<self> can automatically hit <target> with its \w+")
def _hits_what_it_holds(rules: Rules) -> None:
    merge(rules.item, {"modifiers": [{"to": "hits_surely", "when": 'gave("Grappled")'}]})


@_clause(
    rf"{_IT}(?:magically )?begins to turn to stone and is (?P<state>restrained)",
    rf"{_IT}(?:{_BE} )?(?:also |instead |magically |instantly |tambem )?(?:knocked"
    rf" )?(?P<state>{_STATE})\b"
    r"(?: by (?:webbing|<self>)|,? instead of the \w+ condition)?(?! in this way| \(escape)",
)
def _gives(rules: Rules, state: str) -> None:
    is_repeated = rules.premise and any(r.get("condition") == STATES[state] for r in rules.given)
    if not is_repeated:
        rules.give(STATES[state])


@_clause(
    rf"{_IT}(?:{_BE} )?(?:magically )?cursed(?: with (?P<curse>[a-z ]{{3,24}})$| if it is a"
    rf" creature)?"
)
def _curses(rules: Rules, curse: str = "") -> None:
    rules.give("Lycanthropy" if "lycanthropy" in curse else "Cursed")


@_clause(r"contract a disease|become diseased")
def _infects(rules: Rules) -> None:
    rules.give("Diseased")


@_clause(rf"{_IT}(?:ignites|catches fire|starts burning)$")
def _ignites(rules: Rules) -> None:
    rules.premise.append('not target.has("Burning")')
    rules.give("Burning")


@_clause(r"until (?:a creature|a target|someone) takes an action to douse <self>,")
def _until_doused(rules: Rules) -> None:
    rules.link = rules.last_given("Burning")
    merge(rules.link, {"ends_on": ["helped"]})


@_clause(
    rf"{_IT}(?:{_BE} )?(?P<how>pushed|pulled) (?:up to )?<cells:length>(?: straight)?"
    r"(?: away(?: from <self>)?| toward <self>| out of <own> space into an unoccupied"
    r" space[^,]{0,30})?"
)
def _pushes(rules: Rules, how: str, cells: int) -> None:
    rules.part("push")["push"] = cells if how == "pushed" else -cells


@_clause(
    r"<self> (?P<how>push|pull)e?s <target> (?:up to )?<cells:length> straight (?:toward|away from)"
    r" itself"
)
def _moves_target(rules: Rules, how: str, cells: int) -> None:
    _pushes(rules, f"{how}ed", cells)


@_clause(rf"{_IT}takes a -<penalty:number> penalty to ac")
def _lowers_ac(rules: Rules, penalty: int) -> None:
    rules.modify({"to": "defence", "add": -penalty})


@_clause(rf"{_IT}has disadvantage on the next attack roll it makes before the end of its next turn")
def _hinders_next_attack(rules: Rules) -> None:
    rules.modify({"to": "disadvantage"})
    rules.group[-1].update(turns=1, ends_on=["attacks"])


@_clause(r"subtracts <dice:dice> from its damage rolls")
def _lowers_damage(rules: Rules, dice: str) -> None:
    rules.modify(
        {"to": "damage", "dice": f"-{dice}"} if "d" in dice else {"to": "damage", "add": -int(dice)}
    )


@_clause(
    r"as an action, <target> can make a dc <dc:number> strength check,"
    r" (?:escaping from|bursting) the webbing on a success"
)
def _can_break_free(rules: Rules, dc: int) -> None:
    rules.last_given().update(escape=dc, escape_check='modifier("STR")')


_modifier(rf"{_IT}can't regain hp except by magical means", {"to": "cannot_heal.natural"})
_modifier(rf"{_IT}can't (?:take|use) reactions", {"to": "budget.reaction", "set": 0})
_modifier(
    rf"{_IT}has disadvantage on saves to maintain concentration",
    {"to": "save_disadvantage.CON", "when": "concentrating and not enemy"},
)
_modifier(r"(?:its|the target's) speed is halved", {"to": "speed", "halves": True})
_modifier(
    r"(?:have its|its|the target's) speed (?:is )?(?:reduced to )?0", {"to": "speed", "set": 0}
)
_modifier(r"it can't make more than one attack on its turn", {"to": "one_attack"})
_modifier(
    rf"{_IT}can (?:use|take) either an action or a bonus action on its turn,(?: but)? not both",
    {"to": "one_action"},
)
_modifier(
    rf"{_IT}ha(?:s|ve) disadvantage on strength-based (?:d20 tests|attack rolls, strength checks,"
    rf" and strength saves)",
    {"to": "disadvantage", "when": 'melee and weapon_attack and not weapon_is("DEX")'},
    {"to": "check_disadvantage", "when": _STRENGTH_CHECKS},
    {"to": "save_disadvantage.STR"},
)
_modifier(
    rf"{_IT}has disadvantage on strength checks and strength saves",
    {"to": "check_disadvantage", "when": _STRENGTH_CHECKS},
    {"to": "save_disadvantage.STR"},
)


@_clause(r"the (?P<state>cursed) target can't regain hp", rf"{_IT}can't regain hp")
def _cannot_heal(rules: Rules, state: str = "") -> None:
    if state:
        rules.link = rules.last_given("Cursed")
    rules.modify({"to": "cannot_heal"})


@_clause(rf"{_IT}has disadvantage on <save:ability> saves and all ability checks")
def _hindered(rules: Rules, save: str) -> None:
    rules.modify({"to": f"save_disadvantage.{save}"}, {"to": "check_disadvantage"})


@_clause(r"(?:its|the target's) speed (?:decreases|is reduced) by <cells:length>")
def _slows(rules: Rules, cells: int) -> None:
    rules.modify({"to": "speed", "add": -cells})


# How long they last


def _time(rules: Rules, **timer: Any) -> None:
    if not (rules.group or rules.premise):
        raise NotUnderstood
    for record in rules.group:
        if record.get("condition") != "Prone" and "ends_with" not in record:
            record |= timer


@_clause(
    r"(?P<all>these effects last )?(?:for|por|durante) <count:dice> (?P<unit>round|rodada|minut"
    r"|ho|day|dia)\w{0,3}"
)
def _for(rules: Rules, count: str, unit: str, all: str = "") -> None:
    if all:
        rules.group = list(rules.given)
    turns = int(count) * _ROUNDS[unit] if count.isdecimal() else 0
    if not turns and _ROUNDS[unit] == 1:
        raise NotUnderstood
    _time(rules, **({"turns": turns} if 0 < turns <= _MOST_TURNS else {}))


@_clause(
    r"(?:this effect lasts )?until the (?P<edge>start|end) of (?:its|the target's|the creature's"
    r"|(?P<users><own>))"
    r" (?P<next>next )?turn",
    r"ate o (?P<edge>inicio|comeco|final|fim) do (?:seu )?(?P<next>proximo) turno(?: del[ea]|"
    r" (?P<users>d@))?",
)
def _until(rules: Rules, edge: str, users: str = "", next: str = "") -> None:
    if not rules.group and rules.is_labelled:
        rules.group = list(rules.given)
    timer: Use = {"turns": 1 if next else 0}
    if users:
        timer["turns_of"] = "user"
    elif "turn_start" in rules.use.get("stays", ()):  # The turn that is starting counts as one.
        timer["turns"] += 1
    if edge in ("start", "inicio", "comeco"):
        timer["until"] = "start"
    _time(rules, **timer)


_CAUSES = {"grapple": GRAPPLED, "poison": "Poisoned", "curse": "Cursed", "disease": "Diseased"}


@_clause(
    r"until (?:this|the) (?P<cause>grapple|poison|curse) ends|until the (?P<cause_>disease) is"
    r" cured,",
    r"while (?P<cause>curse)d",
    rf"while (?P<state>{_STATE})(?: in this way)?",
    r"ate (?:que )?(?:o|es[st]e) agarr\w+ (?:terminar|acabar|termine|acabe)(?P<cause>)",
)
def _while(rules: Rules, cause: str = "grapple", state: str = "") -> None:
    rules.link = rules.last_given(STATES[state] if state else _CAUSES[cause])
    rules.failure = rules.holder_of(rules.link)
    for record in rules.group:
        if record is not rules.link and "condition" in record and "ends_with" not in record:
            rules.tie(record, rules.link)


@_clause(r"for the same duration")
def _as_long(rules: Rules) -> None:
    if not rules.given or "condition" not in rules.given[0]:
        raise NotUnderstood
    for record in rules.group:
        rules.tie(record, rules.given[0])


_WAKES = (
    r"(?:someone|another creature|a creature(?: within 5 ft of it)?) (?:uses|takes|can use) an"
    r" action to (?:wake it|shake <target> awake)"
)


@_clause(
    r"(?:this effect ends for <target> if <target>|<target> wakes up if it|or until it) takes"
    r" damage"
    rf" or (?:if )?(?P<helped>{_WAKES})"
)
def _until_woken(rules: Rules, helped: str) -> None:
    merge(rules.last_given("Unconscious"), {"ends_on": ["damaged", "helped"]})


@_clause(rf"which ends early if <target> takes (?:any )?damage(?P<helped> or {_WAKES})?")
def _ends_when_hurt(rules: Rules, helped: str = "") -> None:
    merge(rules.last_given(), {"ends_on": ["damaged", "helped"] if helped else ["damaged"]})


@_clause(r"(?:ability )?checks made to escape this grapple have disadvantage")
def _is_hard_to_escape(rules: Rules) -> None:
    rules.link = rules.last_given(GRAPPLED)
    rules.modify({"to": "check_disadvantage", "when": 'gives("Grappled")'})


@_clause(
    r"the next attack roll made against <target> before the start of <own> next turn has advantage"
)
def _helps_next_attack(rules: Rules) -> None:
    rules.modify({"to": "attacked_with_advantage"})
    rules.group[-1].update(turns=1, turns_of="user", until="start", ends_on=["was_attacked"])


@_clause(_WAKES)
def _can_be_woken(rules: Rules) -> None:
    merge(rules.last_given("Unconscious"), {"ends_on": ["helped"]})


@_clause(
    r"emptying a (?:vial|flask) of holy water on <target> (?:also )?ends the effect(?: on it|"
    r" early)?"
)
def _can_be_ended(rules: Rules) -> None:
    merge(rules.last_given(), {"ends_on": ["helped"]})


@_clause(
    r"is suffocating(?: unless it can breathe water)?",
    rf"{_IT}gains no benefit from finishing (?:an? )?(?:short or long|short|long) rests?",
    r"its hp maximum doesn't return to normal when finishing a long rest",
    r"until <cured>|at risk of suffocating|unable to breathe|<target> also ages [^,]{1,20} years",
    r"(?:its|the target's) hp maximum decreases by <dice> (?:for )?every 24 hours(?: that elapse)?",
)
def _beyond_the_fight(rules: Rules) -> None:
    """It takes longer than a fight to matter."""


# Other uses of what it has


@_clause(
    r"(?:<self> |or )(?:makes (?:one|an?) attack with its|makes (?:one|an?)|uses(?: its)?)"
    r" <first:attack>"
    r"(?: attack)?(?: or (?!uses)(?:one )?<second:attack> attack)?(?=$|,| or uses)",
    r"<self> (?:realiza|faz) um ataque (?:de|com (?:a |o )?s(?:ua|eu)s?) <first:attack>$",
)
def _uses(rules: Rules, first: str, second: str = "") -> None:
    creature = rules.creature
    try:
        names = [creature.named(words) for words in (first, second) if words]
    except KeyError:
        raise NotUnderstood from None
    for name in names:
        model = creature.weapons.get(name) or creature.effects[name]
        if rules.is_hit or any(key in model for key in ("uses", "recharge", "pool")):
            raise NotUnderstood
        rules.copied.append(model)
        is_weapon = name in creature.weapons
        if not is_weapon and (AS_WEAPON in model or AS_EFFECT in model):
            is_weapon = AS_WEAPON in model
            model = model[AS_WEAPON if is_weapon else AS_EFFECT][0]
        use = {"name": bare(name), **use_of(model)}
        merge(rules.item, {AS_WEAPON if is_weapon else AS_EFFECT: [use]})


@_clause(
    r"<self> (?:can (?:then )?)?(?:moves?|fl(?:y|ies)|swims?) up to (?P<half>half )?its"
    r" (?P<how>\w+ )?speed"
    r"(?: straight toward an enemy it can (?:see|sense))?"
    r"(?P<freely> without provoking opportunity attacks)?",
    r"<self> pode,? (?:entao,? )?(?P<how>voar) ate (?P<half>metade) d[eo] seu deslocamento de voo",
)
def _moves(rules: Rules, half: str = "", how: str = "", freely: str = "") -> None:
    flying = rules.creature.values.get("flying") if how.startswith(("fly", "voar")) else None
    cells: int | str = "half(speed)" if half else "speed"
    if isinstance(flying, int):
        cells = flying // 2 if half else flying
    gives: list[Use] = [{"to": "speed", "add": cells}]
    if freely:
        gives.append({"to": "moves_freely"})
    rules.captured["movement"] = {"gives": gives, "turns": 1, "until": "start"}


@cache
def _table() -> list[tuple[Wording, Apply]]:
    return [(compiled(text, r"(?:(?<!\w)|(?![\w']))"), apply) for text, apply in _TABLE]


def _clause_at(simple: str, position: int) -> tuple[Clause, int] | None:
    for wording, apply in _table():
        match = wording.pattern.match(simple, position)
        if not match:
            continue
        values: dict[str, Any] = {key: text for key, text in match.groupdict().items() if text}
        try:
            values |= wording.values(match)
        except KeyError:
            continue
        if "who" in values:
            values["who"] = read_targets(values["who"])
            if values["who"] is None:
                continue
        return (apply, {key.rstrip("_"): value for key, value in values.items()}), match.end()
    return None


@lru_cache(maxsize=2048)
def _clauses(simple: str) -> tuple[Clause, ...] | None:
    found: list[Clause] = []
    position = 0
    while True:
        linking = _LINKING.match(simple, position)
        position = linking.end() if linking else position
        if position == len(simple):
            return tuple(found)
        if not (next_one := _clause_at(simple, position)) or next_one[1] == position:
            return None
        found.append(next_one[0])
        position = next_one[1]


def read_sentence(rules: Rules, simple: str) -> bool:
    """Add a simplified sentence to the rules. Says whether all of it was understood."""
    clauses = _clauses(simple)
    if not clauses:
        return False
    rules.start_sentence()
    try:
        for apply, values in clauses:
            apply(rules, **values)
    except NotUnderstood:
        return False
    return True
