"""Using an ability. A sword, a spell, what a hit brings and a trigger all go through the same
parts: targets, a cost, a test, and effects for its outcome.
"""

from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import ability_fields as fields
from broquel.core import moments, sheet
from broquel.core.board.cover import Cover
from broquel.core.fight import (
    attacks,
    budget,
    chosen_creatures,
    conditions,
    effects,
    freeing,
    giving,
    obstacle_harm,
    obstacles,
    occasions,
    on_hit,
    pools,
    results,
    skipped_attacks,
    sustained,
    triggers,
)
from broquel.core.fight.actions import Attack, AttackObstacle, Cast, Hazard
from broquel.core.fight.effect_areas import is_around_user
from broquel.core.fight.effects import Aim
from broquel.core.fight.event_kinds import Kind
from broquel.core.fight.events import Event
from broquel.core.fight.obstacle_cells import obstacle_at
from broquel.core.fight.pair_cover import CoverResult
from broquel.core.fight.situation import Situation
from broquel.core.fight.state import Combatant, Condition
from broquel.core.fight.step_builder import Occasion
from broquel.core.game import AbilityRule, AttackRule, Dealt, Outcome, Resolution
from broquel.core.items import Profile
from broquel.core.messages import msg
from broquel.core.rolling import Roller, RollRequest, RollResult

Summon = Callable[[Resolution, Aim], list[Combatant]]
"""Brings an ability's creatures into the fight."""


def use(resolution: Resolution, action: Attack | Cast, summon: Summon | None = None) -> None:
    """One of the step's own actions."""
    if isinstance(action, Attack) and skipped_attacks.is_cut_short(resolution, action):
        return
    ability_use = AbilityUse.of(resolution, action)
    aim = ability_use.aim
    if isinstance(action, Attack) and skipped_attacks.is_left_out(resolution, action, aim):
        return
    play_own(resolution, ability_use, action.level, summon)


def attack_obstacle(resolution: Resolution, action: AttackObstacle) -> None:
    """In a step of several attacks, none is wasted on what it has already destroyed."""
    if not resolution.action or obstacle_at(resolution.fight, action.at, with_hp=True):
        rule = obstacle_harm.attack_rule(resolution.game, resolution.fight, action)
        play_own(resolution, AbilityUse.of_attack(resolution, rule), action.level)


def play_own(
    resolution: Resolution,
    ability_use: "AbilityUse",
    level: int | None,
    summon: Summon | None = None,
) -> None:
    aim = ability_use.aim
    resolution.forbid(*aim.objections)
    if budget.is_bound_to_turn(resolution, aim.caster.id, aim.effect):
        resolution.note_turn(aim.caster)
    budget.spend_for(resolution, aim.caster, aim.effect, level)
    ability_use.play(level, summon)


def hazard(resolution: Resolution, action: Hazard) -> None:
    """An effect that nobody uses, such as a trap."""
    aim = effects.hazard_aim(resolution.game, resolution.fight, action)
    resolution.emit(Event("cast", msg("The GM calls for {what}.", what=aim.effect.title)))
    AbilityUse(resolution, aim, saves_first=action.saves_first).affect_all()


def play_area(resolution: Resolution, area: Aim, own: Condition, target: str) -> None:
    """An area that stays acts on one combatant."""
    if not triggers.is_within_limits(resolution):
        return
    aim, game = replace(area, caught=((resolution[target], CoverResult()),)), resolution.game
    if moments.LEAVES_AREA.key not in fields.ENDS_ON.of(area.effect.values):
        who = resolution[target].who
        text = msg("{condition} acts on {who}.", condition=area.effect.title, who=who)
        resolution.emit(Event("condition", text))
    with resolution.within(area.caster.id, area.effect, game.describe(area.caster, area.effect)):
        origin = Origin(part_of=own.id, level=own.level)
        AbilityUse(resolution, aim, origin, saves_first=True).affect_all()


def respond(resolution: Resolution, occasion: Occasion) -> bool:
    """End the conditions that wait for a moment, and play its triggers. Says whether any fired."""
    holder = resolution.fight.combatants[occasion.holder]
    # `_end_by_roll` has handled WAS_ATTACKED. Doing so again would end what the attack just gave.
    if holder.conditions and not holder.gone and occasion.moment is not moments.WAS_ATTACKED:
        conditions.end_at(resolution, holder.id, occasion.moment)
    if not triggers.waiting_for(resolution.game, holder, occasion.moment):
        return False
    has_fired = False
    for trigger, action in triggers.firing(resolution, occasion):
        has_fired, holder = True, resolution[occasion.holder]
        budget.spend(resolution, holder.id, trigger)
        does = triggers.effects_of(resolution.game, holder, trigger)
        with resolution.within(holder.id, trigger, does):
            if isinstance(action, Aim):
                AbilityUse(resolution, action).play(
                    action.level if pools.spends_slot(holder, trigger) else None
                )
                continue
            used = AbilityUse.of(resolution, action, occasion)
            if used.aim.effect.name != trigger.name:
                resolution.emit(triggers.announcement(holder, trigger))
            pools.pay(resolution, holder.id, trigger)
            used.play(action.level)
    return has_fired


def respond_to_harm(resolution: Resolution) -> None:
    """Answer the moments that the game's health rules have reported."""
    while resolution.reported:
        reported, resolution.reported = resolution.reported, []
        for occasion in reported:
            if occasion.moment is moments.DAMAGED:
                occasions.count_damage(resolution, occasion)
            respond(resolution, occasion)


def _interrupt(resolution: Resolution, occasion: Occasion) -> tuple[bool, bool]:
    """Whether any trigger fired, and whether one stopped what was happening."""
    outer, resolution.is_stopped = resolution.is_stopped, False
    has_fired = respond(resolution, occasion)
    is_stopped, resolution.is_stopped = resolution.is_stopped, outer
    return has_fired, is_stopped


def test_attack(
    resolution: Resolution, rule: AttackRule, dice: Roller
) -> tuple[AttackRule, Outcome]:
    """The attack's test, which the target can answer before the roll and after it.

    After an answer it is judged afresh, so `dice` must show the same when asked again.
    """
    context = rule.context
    if not context.target.triggers:
        return rule, rule.test(dice)
    outcome = None
    for moment in (moments.TARGETED, moments.WOULD_BE_HIT):
        has_fired, is_stopped = _interrupt(
            resolution, occasions.of_rule(moment, context.target, rule, outcome)
        )
        if is_stopped:
            text = msg("The attack on {who} is stopped.", who=context.target.who)
            return rule, Outcome(0, text, outcome.working if outcome else ())
        if has_fired:
            action = replace(context.action, level=context.level or None)
            rule = attacks.rule_in(resolution, action)
        if has_fired or outcome is None:
            outcome = rule.test(dice)
        if not outcome.degree:
            break
    assert outcome is not None
    return rule, outcome


class _SecondRoll(Struct, frozen=True):
    """Dice for a roll that is made again, under a key such as `reroll.` and the roller's id."""

    dice: Roller

    def roll(self, ask: RollRequest) -> RollResult:
        kind, _, who = ask.key.partition(".")
        return self.dice.roll(ask if kind == "added" else replace(ask, key=f"reroll.{who}"))


class Origin(Struct, frozen=True):
    """What the conditions that an ability gives have from it."""

    part_of: str = ""
    """The id of the user's condition that keeps them up."""
    level: int | None = None


class AbilityUse:
    """One use of an ability, from its announcement to its last effect."""

    def __init__(
        self,
        resolution: Resolution,
        aim: Aim,
        origin: Origin | None = None,
        attack: AttackRule | None = None,
        saves_first: bool = False,
        dice: Roller | None = None,
    ) -> None:
        self._resolution, self.aim, self._attack = resolution, aim, attack
        self._origin = origin or Origin(level=aim.condition.level if aim.condition else None)
        self._saves_first = saves_first
        self._dice = dice or resolution.remembered_dice()

    @staticmethod
    def of(
        resolution: Resolution, action: Attack | Cast, occasion: Occasion | None = None
    ) -> "AbilityUse":
        """`occasion` is the moment that it answers, if a trigger uses it."""
        game, fight = resolution.game, resolution.fight
        if isinstance(action, Cast):
            aim = effects.aim(game, fight, action, occasion)
            return AbilityUse(resolution, aim, saves_first=action.saves_first)
        return AbilityUse.of_attack(resolution, attacks.rule_in(resolution, action))

    @staticmethod
    def of_attack(resolution: Resolution, rule: AttackRule) -> "AbilityUse":
        context, objections = rule.context, tuple(attacks.objections(resolution.game, rule))
        caught = ((context.target, context.cover_result),)
        aim = Aim(context.attacker, context.ability, caught, objections, level=context.level)
        return AbilityUse(resolution, aim, attack=rule)

    def play(self, asked_level: int | None = None, summon: Summon | None = None) -> None:
        resolution, aim = self._resolution, self.aim
        user, ability, values = aim.caster, aim.effect, aim.effect.values
        goes_on = pools.goes_on(user, ability, asked_level)
        if announcement := self._announcement(goes_on):
            resolution.emit(announcement)
        pools.pay(resolution, user.id, ability, asked_level)
        if fields.LEVEL.of(values) is not None:
            self._origin = replace(self._origin, level=aim.level)
            # A slot that is spent to strengthen a hit is no spell for anyone to answer.
            is_cast = not goes_on and fields.ON.of(values) != moments.HITS.key
            if is_cast and self._is_countered():
                return
        if ability.kind == sheet.EFFECTS and ability.id not in resolution.game.common:
            occasion = Occasion(moments.CASTS, user.id, user.id, "", ability, spell_level=aim.level)
            respond(resolution, occasion)
        resolution.casting.add((user.id, ability.id))
        if sustained.is_sustained(ability):
            self._keep_up(goes_on)
        if self._attack:
            budget.count_ray(resolution, self._attack.context)
            self.strike(self._attack)
        elif chosen_creatures.summons(ability):
            self._affect_summoned(summon(resolution, aim) if summon else [])
        elif goes_on or not fields.WAITS.of(values):
            self.affect_all()
            if aim.cells and resolution.fight.obstacles:
                obstacle_harm.catch_in_area(resolution, aim, self._dice)
        self._change_board()
        resolution.casting.discard((user.id, ability.id))
        if self._origin.part_of:
            conditions.end_if_idle(resolution, user.id, self._origin.part_of)

    def strike(self, attack: AttackRule) -> None:
        """An attack's test, and all that follows from it."""
        if attack.context.target.id:
            self._apply(*test_attack(self._resolution, attack, self._dice))
        else:
            obstacle_harm.strike(self._resolution, attack, self._dice)

    def _announcement(self, goes_on: bool) -> Event | None:
        who, ability = self.aim.caster.who, self.aim.effect
        name = ability.title
        if not goes_on and self.aim.level > (fields.LEVEL.of(ability.values) or self.aim.level):
            name = msg("{spell} at level {n}", spell=name, n=self.aim.level)
        if self._attack:
            return attacks.announcement(self._attack.context, name)
        if ability.kind == sheet.TRIGGERS:
            is_silent = triggers.is_game_trigger(self._resolution.game, ability)
            return None if is_silent else triggers.announcement(self.aim.caster, ability)
        if common := self._resolution.game.common.get(ability.id):
            return Event("action", common.announcement(who))
        return Event("cast", msg("{who} uses {spell}.", who=who, spell=name))

    def _is_countered(self) -> bool:
        resolution, user, spell = self._resolution, self.aim.caster, self.aim.effect
        for enemy in resolution.fight.enemies(user):
            if triggers.is_waiting(resolution.game, enemy, moments.ENEMY_CASTS):
                occasion = attacks.casting_seen_by(resolution.fight, enemy, user, spell)
                if (
                    occasion
                    and _interrupt(resolution, replace(occasion, spell_level=self.aim.level))[1]
                ):
                    text = msg("{spell} of {who} fails.", spell=spell.title, who=user.who)
                    resolution.emit(Event("no_effect", text))
                    return True
        return False

    def _keep_up(self, goes_on: bool) -> None:
        resolution, aim = self._resolution, self.aim
        running = aim.caster.sustaining(aim.effect) if goes_on else None
        own = running.id if running else ""
        if not goes_on:
            own = sustained.start(resolution, aim.caster.id, aim.effect, aim.level)
            # The concentration that has just ended may have borne on the attack.
            if self._attack and self._attack.context.target.id:
                action = replace(self._attack.context.action, level=aim.level or None)
                self._attack = attacks.rule_in(resolution, action)
        if own and fields.STAYS.of(aim.effect.values):
            inside = (target.id for target, cover in aim.caught if cover.degree != Cover.TOTAL)
            cells = () if is_around_user(aim.effect) else aim.cells
            sustained.place(resolution, aim.caster.id, own, cells, inside)
        self._origin = replace(self._origin, part_of=own)

    def _affect_summoned(self, creatures: Sequence[Combatant]) -> None:
        caught = tuple((creature, CoverResult()) for creature in creatures)
        AbilityUse(self._resolution, replace(self.aim, caught=caught), self._origin).affect_all()

    def _change_board(self) -> None:
        resolution, aim, values = self._resolution, self.aim, self.aim.effect.values
        if obstacles.changes_grid(aim.effect):
            obstacles.place(resolution, aim.caster.id, aim.effect, aim.cells, self._origin.part_of)
        if fields.TELEPORTS.of(values) and aim.origin:
            results.teleport(resolution, aim.caster.id, aim.origin)

    def affect_all(self) -> None:
        """One roll of damage and one of healing serve all its targets."""
        resolution = self._resolution
        for target in self.aim.unaffected:
            resolution.emit(Event("no_effect", msg("{who} is not affected.", who=target.who)))
        reached: list[tuple[Combatant, CoverResult]] = []
        for target, cover in self.aim.caught:
            if cover.degree == Cover.TOTAL:
                text = msg("{who} is safe in total cover.", who=target.who)
                resolution.emit(Event("protected", text))
            elif not self._is_warded_off(target):
                reached.append((target, cover))
        if fields.UP_TO_HP.of(self.aim.effect.values):
            reached = results.weakest(resolution, self.aim, reached, self._dice)
        if self._saves_first:
            for target, cover in reached:
                self._rule(target.id, cover).test(self._dice)
        for position, (target, cover) in enumerate(reached):
            self.affect(target.id, cover, position == 0 and not self._saves_first)

    def affect(self, target: str, cover: CoverResult, rolls_first: bool) -> None:
        """With `rolls_first`, damage and healing are rolled before the target's test."""
        if not self._resolution.fight.combatants[target].gone:
            rule = self._rule(target, cover)
            if rolls_first and not rule.is_check:
                rule.roll_harm(self._dice)
                results.healing(rule.context, self._dice)
            self._apply(*self._test_effect(rule))

    def _is_warded_off(self, target: Combatant) -> bool:
        """The target can answer another's effect before it is reached."""
        resolution, user, effect = self._resolution, self.aim.caster, self.aim.effect
        if not target.triggers or effect.kind != sheet.EFFECTS or user.id == target.id:
            return False
        occasion = Occasion(
            moments.AFFECTED, target.id, user.id, target.id, effect, spell_level=self.aim.level
        )
        is_stopped = _interrupt(resolution, occasion)[1]
        if is_stopped:
            resolution.emit(Event("no_effect", msg("{who} is not affected.", who=target.who)))
        return is_stopped

    def _rule(self, target: str, cover: CoverResult) -> AbilityRule:
        resolution, fight = self._resolution, self._resolution.fight
        return resolution.effect_rule(
            effects.context_for(resolution.game, fight, self.aim, resolution[target], cover)
        )

    def _test_effect(self, rule: AbilityRule) -> tuple[AbilityRule, Outcome]:
        """The target can answer a save that it has failed."""
        outcome, target = rule.test(self._dice), rule.context.target
        if not (outcome.degree and outcome.text and target.triggers) or rule.is_check:
            return rule, outcome
        occasion = occasions.of_rule(moments.FAILS_SAVE, target, rule, outcome)
        has_fired, is_stopped = _interrupt(self._resolution, occasion)
        if is_stopped:
            text = msg("{who} saves.", who=target.who)
            return rule, replace(outcome, degree=0, text=text, margin=0)
        if has_fired:
            rerolls, self._resolution.rerolls = self._resolution.rerolls, False
            rule = self._rule(target.id, rule.context.cover_result)
            outcome = rule.test(_SecondRoll(self._dice) if rerolls else self._dice)
        return rule, outcome

    def _apply(self, rule: AbilityRule, outcome: Outcome) -> None:
        """All that follows from one target's outcome."""
        resolution = self._resolution
        if outcome.text:
            resolution.emit(self._verdict(rule, outcome))
        self._end_by_roll(rule, outcome)
        self._follow_harm(rule, outcome, rule.apply(resolution, outcome, self._dice))

    def _follow_harm(self, rule: AbilityRule, outcome: Outcome, dealt: Dealt) -> None:
        resolution, context = self._resolution, rule.context
        is_own_act = context.ability.kind in (sheet.EFFECTS, sheet.ON_HIT) and context.attacker.id
        is_on_other = context.attacker.id not in ("", context.target.id)
        if is_on_other and context.attacker.conditions:
            conditions.end_at(resolution, context.attacker.id, moments.AFFECTS_OTHER)
        if self._attack or (dealt.has_harm and (is_own_act or is_on_other)):
            self._respond(moments.ATTACKS, context.attacker, rule, outcome, dealt)
        respond_to_harm(resolution)
        if self._attack:
            self._after_attack(self._attack.context.action, rule, outcome, dealt)
        else:
            self._after_effect(rule, outcome)
            self._follow(rule, outcome, dealt)
        has_fallen = context.target.standing and resolution.fight.combatants[context.target.id].out
        if has_fallen and is_on_other:
            self._respond(moments.DOWNS, context.attacker, rule, outcome, dealt)

    def _end_by_roll(self, rule: AbilityRule, outcome: Outcome) -> None:
        """End the conditions that counted for this one roll."""
        holder, moment = (
            rule.context.target,
            moments.WAS_ATTACKED if self._attack else moments.SAVES,
        )
        if rule.is_check:
            holder, moment = rule.context.attacker, moments.CHECKS
        if holder.conditions and (self._attack or outcome.working):
            conditions.end_at(self._resolution, holder.id, moment)

    def _verdict(self, rule: AbilityRule, outcome: Outcome) -> Event:
        if not self._attack:
            kinds: tuple[Kind, Kind] = ("save_passed", "save_failed")
            if rule.is_check:
                kinds = ("check_failed", "check_passed")
            is_secret = rule.is_check and rule.context.target.secret
            kind = kinds[bool(outcome.degree)]
            return Event(kind, outcome.text, working=outcome.working, private=is_secret)
        return attacks.verdict(self._attack.context, outcome)

    def _after_effect(self, rule: AbilityRule, outcome: Outcome) -> None:
        resolution, context = self._resolution, rule.context
        if resolution.fight.combatants[context.target.id].gone:
            return
        is_resisted = outcome.text is not None and bool(outcome.degree) != rule.is_check
        if (outcome.degree or not rule.is_check) and (
            healing := results.healing(context, self._dice)
        ):
            results.heal(resolution, context, healing)
        seen = effects.situation(resolution.game, resolution.fight, self.aim, context.target)
        if not is_resisted:
            results.end_conditions(resolution, seen, context)
        if outcome.degree:
            results.apply_outcome(resolution, seen, context)
        if outcome.degree and chosen_creatures.gives_form(context.ability):
            self._give_form(seen, context.target.id)
        elif outcome.degree and conditions.leaves_condition(context.ability.values):
            giving.give(
                resolution, context.ability, seen, context.target.id, self._given(context.by)
            )
        results.make_immune(resolution, self.aim, context.target.id, has_saved=not outcome.degree)
        if fields.FREES.of(context.ability.values):
            for attempt in freeing.attempts(resolution.game, context.ability, context.target):
                self._play_after(attempt, occasions.result_of(rule, outcome))
        respond_to_harm(resolution)

    def _give_form(self, seen: Situation, target: str) -> None:
        resolution, aim = self._resolution, self.aim
        if aim.creature is None or not resolution[target].standing:
            return
        like = self._given(aim.caster.id)
        if giving.give_form(resolution, aim.effect, seen, target, like, aim.creature):
            respond(resolution, Occasion(moments.JOINS, target))

    def _given(self, by: str) -> Condition:
        """Only the user can keep a condition up, not whoever gave the user its own."""
        aim, origin = self.aim, self._origin
        part_of = origin.part_of or (aim.condition.part_of if aim.condition else "")
        against = aim.occasion.target if aim.occasion else ""
        return Condition(
            "",
            "",
            "",
            by=aim.caster.id if origin.part_of else by,
            level=origin.level,
            part_of=part_of,
            against=(against,) if fields.AGAINST_TARGET.of(aim.effect.values) else (),
        )

    def _after_attack(
        self, action: Attack, rule: AbilityRule, outcome: Outcome, dealt: Dealt
    ) -> None:
        resolution, context = self._resolution, rule.context
        if outcome.degree:
            budget.use_modifiers(resolution, rule)
            for effect in () if action.on_hit_waits else context.attacker.on_hit(context.ability):
                if on_hit.can_follow(
                    resolution.fight, context.attacker.id, context.target.id, effect
                ):
                    self._play_after(effect, occasions.result_of(rule, outcome, dealt))
        self._follow(rule, outcome, dealt)
        if outcome.degree:
            self._respond(moments.HITS, context.attacker, rule, outcome, dealt)
        self._respond(moments.WAS_ATTACKED, context.target, rule, outcome, dealt)

    def _follow(self, rule: AbilityRule, outcome: Outcome, dealt: Dealt) -> None:
        """The ability's further effects for this outcome, in their order."""
        for effect in dealt.further:
            self._play_after(effect, occasions.result_of(rule, outcome, dealt))

    def _play_after(self, effect: Profile, result: Occasion) -> None:
        resolution = self._resolution
        found = effects.following(resolution.game, resolution.fight, self.aim, effect, result)
        if found is None:
            return
        with resolution.within(
            found.caster.id, effect, resolution.game.described(found.caster, effect)
        ):
            if fields.WITH.of(effect.values):
                action = triggers.named_use(resolution, found.caster, effect, result.target)
                if action and triggers.is_within_limits(resolution):
                    AbilityUse.of(resolution, action).play()
                return
            follower = AbilityUse(resolution, found, self._origin)
            if effect.kind == sheet.ON_HIT:
                resolution.emit(
                    Event(
                        "cast", msg("{who} uses {spell}.", who=found.caster.who, spell=effect.name)
                    )
                )
                pools.pay(resolution, found.caster.id, effect)
            follower.affect_all()

    def _respond(
        self,
        moment: moments.Moment,
        holder: Combatant,
        rule: AbilityRule,
        outcome: Outcome,
        dealt: Dealt,
    ) -> None:
        game, now = self._resolution.game, self._resolution.fight.combatants[holder.id]
        if (now.conditions or now.triggers) and triggers.is_waiting(game, now, moment):
            respond(self._resolution, occasions.of_rule(moment, now, rule, outcome, dealt))
