"""The d20 game, as the core sees it."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.arithmetic import number
from broquel.core.board.cover import Cover
from broquel.core.compendium import CompendiumEntry
from broquel.core.dice import Dice
from broquel.core.explained import Term, plus
from broquel.core.fields import Flag, Record
from broquel.core.fight import descriptions
from broquel.core.fight.descriptions import OnSheet
from broquel.core.fight.pair_cover import CoverResult
from broquel.core.fight.state import Combatant, Fight
from broquel.core.game import (
    AbilityContext,
    AttackContext,
    AttackRule,
    CalledTest,
    EffectRule,
    HealthRules,
)
from broquel.core.items import Profile
from broquel.core.lengths import WORDING_RULINGS, short_length
from broquel.core.messages import Message, Words, msg
from broquel.core.notation.syntax import Name
from broquel.core.phrases import listed
from broquel.core.schema import Schema
from broquel.systems.d20 import (
    called_tests,
    creature_kinds,
    damage,
    experience,
    extension,
    forms,
    health,
    names,
    numbers,
)
from broquel.systems.d20 import sheet as s
from broquel.systems.d20.abilities import COMMON, CONCENTRATION
from broquel.systems.d20.attack_rule import D20Attack
from broquel.systems.d20.conditions import CONDITIONS, OF_SPELLS, OF_TRAITS
from broquel.systems.d20.effect_rule import D20Effect
from broquel.systems.d20.numbers import D20Numbers
from broquel.systems.d20.results import D20AttackWithResults
from broquel.systems.d20.templates import STOCK
from broquel.systems.game_file import stock
from broquel.systems.game_file.defined_game import DefinedGame
from broquel.systems.game_file.definition import USUAL_HITS, Definition
from broquel.systems.game_file.names import DEFENCE, ProvidedName
from broquel.systems.game_file.scope import Scope

if TYPE_CHECKING:
    from broquel.core.paper import Paper


_IN_COVER = (
    (Cover.HALF, msg("In half cover")),
    (Cover.THREE_QUARTERS, msg("In three-quarters cover")),
)


class D20(DefinedGame):
    space = "grid"
    new_rulings: Record = {  # noqa: RUF012
        flag.key: True for flag in s.SCHEMA.rulings.fields if isinstance(flag, Flag)
    }
    has_advantage = True
    rounds_in_a_minute = 10
    has_compendium = True
    condition_labels = OF_SPELLS | OF_TRAITS
    abilities = COMMON
    concentration = CONCENTRATION

    def __init__(self, record: Record, book: Record, rules: Record) -> None:
        provided = {
            **numbers.PROVIDED,
            "skill": ProvidedName(self._skill, uses=(numbers.MODIFIER,)),
        }
        house = rules.get("house_rules", {})
        super().__init__(Definition(record, house, extension.base_fields, provided), book, rules)
        self.schema = extension.schema_of(self.definition)
        self.health = self.health_rules()
        self._by_wording: dict[object, Self] = {}
        self.conditions = (*stock.conditions_of(self.definition), *CONDITIONS)
        added = stock.npc_defaults(self.definition, self.schema).templates
        self.stock = replace(STOCK, templates=(*STOCK.templates, *added))

    @property
    def numbers(self) -> D20Numbers:
        return D20Numbers(self)

    def under(self, rulings: Record) -> Self:
        game = super().under(rulings)
        wording = {key: rulings[key] for key in WORDING_RULINGS if key in rulings}
        if not wording:
            return game
        if game is not self:
            return game._worded(rulings)
        if (key := tuple(wording.items())) not in self._by_wording:
            self._by_wording[key] = self._worded(wording)
        return self._by_wording[key]

    def _worded(self, rulings: Record) -> Self:
        """A copy that writes lengths and names its lists as these rulings say."""
        game = copy(self)
        game.rulings, game._by_wording = rulings, {}
        if s.SPELL_WORD.of(rulings) == s.SPELLS:
            game.schema = _in_words_of_spells(self.schema)
        return game

    def completed(self, character: Record) -> Record:
        if s.CLASS.key not in character and s.CLASS_BASIS.key not in character:
            return character
        from broquel.systems.d20 import classes

        return classes.completed(character, self.numbers.modifier)

    def _skill(self, scope: Scope, name: str) -> Term:
        for spellings in self.definition.fields.skills.usual[len(s.SKILLS.usual) :]:
            if name in spellings:
                return scope.skill(*spellings)
        return names.skill(self.numbers, scope.holder, name)

    def health_rules(self) -> HealthRules:
        return health.D20Health(self.numbers)

    def states(self, scope: Scope, key: str) -> Iterator[Term]:
        yield from super().states(scope, key)
        for degree, label in _IN_COVER if key == DEFENCE else ():
            cover = CoverResult(degree).terms(lambda d: numbers.cover_bonus(scope.rulings, d))
            yield replace(plus(self.defence(scope.holder), *cover), label=label)

    def report(self, fighter: Combatant) -> Mapping[str, object]:
        found = super().report(fighter)
        return {"saves" if key == s.ALL_SAVES.key else key: value for key, value in found.items()}

    def other_labels(self, key: str) -> tuple[Message, ...]:
        lists = (schema.lists[key] for schema in (s.SCHEMA, _in_words_of_spells(s.SCHEMA)))
        return tuple(label for each in lists for label in (each.label, each.one) if label)

    def object_sheet(self, name: str, hp: int, defence: int) -> Record:
        immune = [{s.TYPE.key: "poison"}, {s.TYPE.key: "psychic"}]
        return {**self.health.quick_sheet(name, hp), s.AC.key: defence, s.IMMUNE.key: immune}

    def defence(self, fighter: Combatant) -> Term:
        return self.numbers.armour_class(fighter)

    def attack_bonus(self, fighter: Combatant, weapon: Profile) -> Term:
        return self.numbers.attack_bonus(fighter, weapon)

    def describe(self, fighter: Combatant, profile: Profile) -> Words:
        values = profile.values
        if profile.kind == sheet.SHIELDS:
            return msg("AC {n}", n=number(s.BONUS.of(values), signed=True))
        if profile.kind == sheet.ARMOUR:
            cap = s.MAX_DEX.of(values)
            most = None if cap is None else msg("at most {n} from DEX", n=cap)
            return listed([msg("AC {n}", n=s.BASE.of(values)), most])
        shown = OnSheet(self, fighter, profile)
        if profile.kind == sheet.WEAPONS:
            added = sum(bonus.value for bonus in self.numbers.damage_bonuses(fighter, profile))
            is_long = sheet.KIND.of(values) == sheet.MELEE and s.REACH.of(values) != 1
            reach = (
                msg("reach {n}", n=short_length(self.rulings, s.REACH.of(values)))
                if is_long
                else None
            )
            return listed(
                [
                    *_damage(shown, values, added),
                    reach,
                    *descriptions.use_parts(self, fighter, profile),
                ]
            )
        ability = s.SAVE.label_of(s.SAVE.of(values))
        dc = shown.number(s.DC, values)
        save = msg("{ability} save DC {n}", ability=ability, n=dc) if ability else None
        if s.CHECK.of(values) and not ability:
            save = msg("an opposed test") if s.OPPOSED.of(values) else msg("a test, DC {n}", n=dc)
        halves = msg("half on a save") if save and s.HALF.of(values) else None
        return listed(
            [
                save,
                *_damage(shown, values, 0),
                halves,
                *descriptions.effect_parts(self, fighter, profile),
            ]
        )

    def kinds(self, words: set[str]) -> set[str]:
        return creature_kinds.with_english(words)

    def in_form(self, own: Record, other: Record, keeps: Sequence[str]) -> Record:
        return forms.in_form(own, other, keeps)

    def made_creatures(self) -> Sequence[Record]:
        from broquel.systems.d20 import spells

        return spells.made_creatures()

    def compendium(self) -> Sequence[CompendiumEntry]:
        from broquel.systems.d20 import spells, traits

        return [*spells.compendium_entries(), *traits.compendium_entries()]

    def paper(self) -> "Paper":
        from broquel.systems.d20.paper import paper_of

        return paper_of(self)

    def experience(self, fighter: Combatant) -> int:
        return experience.points(fighter)

    def book_rating(self, party: Sequence[Combatant], enemies: Sequence[Combatant]) -> Words | None:
        return experience.rating(party, enemies)

    def attack_rule(self, context: AttackContext) -> AttackRule:
        results = self.results
        if results.special or results.hits.text != USUAL_HITS or results.plain.has_consequences:
            return D20AttackWithResults(context, self.numbers, self.scope_in(context), results)
        return D20Attack(context, self.numbers)

    def effect_rule(self, context: AbilityContext) -> EffectRule:
        return D20Effect(context, self.numbers)

    def called_tests(self) -> list[CalledTest]:
        return list(called_tests.all_tests())

    def number(self, fight: Fight, fighter: Combatant, name: Name) -> Term:
        if name.key in names.VALUES:
            return names.VALUES[name.key](self.numbers, fight, fighter, name.argument or "")
        return super().number(fight, fighter, name)


def _in_words_of_spells(schema: Schema) -> Schema:
    schema = schema.relabelled(sheet.WEAPONS, msg("Weapons and attack spells"), msg("Weapon"))
    return schema.relabelled(sheet.EFFECTS, msg("Spells and effects"), msg("Spell or effect"))


def _damage(shown: OnSheet, values: Record, added: int) -> list[Words]:
    parts = damage.texts_by_type(values) or ({s.TYPE.of(values): []} if added else {})
    described: list[Words] = []
    for position, (type, texts) in enumerate(parts.items()):
        dice, formulas = Dice(constant=0 if position else added), []
        for each in texts:
            if (known := shown.dice(each)) is None:
                formulas.append(each)
            else:
                dice = known + dice
        text = " + ".join([*formulas, *([str(dice)] if dice != Dice() or not formulas else [])])
        described.append(
            msg("{dice} {type}", dice=text, type=s.TYPE.label_of(type)) if type else text
        )
    return described
