"""`broquel stats` and `broquel odds`."""

from argparse import Namespace
from fractions import Fraction

from broquel.cli.output import print_json, print_json_rows, print_table, printable
from broquel.cli.source import Commands, add_command, open_source
from broquel.core import not_played, sheet
from broquel.core.arithmetic import number, working
from broquel.core.explained import rows
from broquel.core.fight.attack_odds import (
    AbilityOdds,
    AttackOdds,
    SaveOdds,
    all_attack_odds,
    all_effect_odds,
)
from broquel.core.fight.effects import Aim
from broquel.core.fight.state import Combatant, alone
from broquel.core.game import Game, Stat
from broquel.core.messages import Words, msg, render, tr
from broquel.core.odds import percent
from broquel.core.phrases import decimal
from broquel.core.rolling import RandomDice


def add_commands(commands: Commands) -> None:
    for parser in (
        add_command(commands, "stats", tr("every character's computed numbers"), _stats),
        add_command(
            commands, "odds", tr("exact odds of every attack on every other combatant"), _odds
        ),
    ):
        parser.add_argument("--json", action="store_true", help=tr("print JSON"))


def _stats(options: Namespace) -> None:
    source = open_source(options)
    game, fighters = source.game, [alone(character) for character in source.campaign.characters]
    if options.json:
        print_json({"characters": [_stats_json(game, fighter) for fighter in fighters]})
        return
    for fighter in fighters:
        stats = game.stats(fighter, source.campaign.rulings)
        header = (printable(fighter.name), "", msg("Working"), msg("Source"))
        print_table(header, [_stat_row(stat) for stat in stats])
        print()


def _stats_json(game: Game, fighter: Combatant) -> dict[str, object]:
    attacks = [
        {"name": weapon.name, "bonus": game.attack_bonus(fighter, weapon).value}
        for weapon in fighter.held(sheet.WEAPONS)
    ]
    defence = game.defence(fighter).value
    return {
        "name": fighter.name,
        **game.report(fighter),
        "defence": defence,
        "attacks": attacks,
        "not_played": not_played.names(fighter.sheet),
    }


def _stat_row(stat: Stat) -> tuple[Words, ...]:
    sources = dict.fromkeys(render(row.source.label) for row in rows(stat.term) if row.counts)
    how = "; ".join(
        filter(None, (working(stat.term) if stat.term.parts else "", render(stat.detail)))
    )
    return stat.term.label, number(stat.term.value, stat.signed), how, ", ".join(sources)


def _odds(options: Namespace) -> None:
    source = open_source(options)
    game = source.game
    fight = source.fight(RandomDice(0)).fight
    attacks, effects = all_attack_odds(game, fight), all_effect_odds(game, fight)
    if options.json:
        print_json_rows(
            odds=(_odds_json(game, attack_odds) for attack_odds in attacks),
            effects=(_effect_json(game, *each) for each in effects),
        )
        return
    header = (msg("Attacker"), msg("Target"), msg("With"), msg("Hits"), msg("Result"))
    rows = [_odds_row(game, attack_odds) for attack_odds in attacks]
    print_table(header, [*rows, *(_effect_row(game, *each) for each in effects)])


def _harm_json(game: Game, odds: AbilityOdds) -> dict[str, object]:
    def written(outcomes: dict[int, Fraction]) -> dict[str, str]:
        return {game.health.outcome(o).key: str(chance) for o, chance in outcomes.items()}

    more = {"damage_in_all": written(odds.in_all)} if odds.in_all != odds.outcomes else {}
    return {game.health.odds_key: written(odds.outcomes), **more}


def _effect_json(game: Game, aim: Aim, odds: SaveOdds) -> dict[str, object]:
    row = {"user": aim.caster.name, "target": odds.target.name, "with": aim.effect.name}
    if aim.objections:
        return {**row, "allowed": False, "reason": render(aim.objections[0])}
    return {
        **row,
        "allowed": True,
        "reason": None,
        "cover": odds.cover_result.degree.key,
        "saves": str(odds.escapes),
        **_harm_json(game, odds),
    }


def _effect_row(game: Game, aim: Aim, odds: SaveOdds) -> tuple[Words, ...]:
    names = aim.caster.name, odds.target.name, aim.effect.name
    if aim.objections:
        return (*names, "", aim.objections[0])
    return (*names, f"{percent(1 - odds.escapes)} ({1 - odds.escapes})", _result(game, odds))


def _result(game: Game, odds: AbilityOdds) -> str:
    if not game.health.counts_points:
        harms = ((game.health.outcome(o).label, c) for o, c in odds.outcomes.items() if o)
        return ", ".join(f"{render(label)} {percent(chance)}" for label, chance in harms)
    if odds.mean_in_all == odds.mean:
        return tr("mean damage {n}", n=decimal(float(odds.mean)))
    means = decimal(float(odds.mean)), decimal(float(odds.mean_in_all))
    return tr("mean damage {n}, and {total} in all", n=means[0], total=means[1])


def _odds_json(game: Game, attack_odds: AttackOdds) -> dict[str, object]:
    context = attack_odds.context
    row: dict[str, object] = {
        "attacker": context.attacker.name,
        "target": context.target.name,
        "with": context.weapon.name,
    }
    if not attack_odds.allowed:
        return {**row, "allowed": False, "reason": render(attack_odds.objections[0])}
    if attack_odds.hit_despite_reactions != attack_odds.hit:
        row["hit_if_it_reacts"] = str(attack_odds.hit_despite_reactions)
    return {
        **row,
        **({"answer": context.action.answer} if context.action.answer else {}),
        "allowed": True,
        "reason": None,
        "cover": context.cover_result.degree.key,
        "hit": str(attack_odds.hit),
        **_harm_json(game, attack_odds),
    }


def _odds_row(game: Game, attack_odds: AttackOdds) -> tuple[Words, ...]:
    context = attack_odds.context
    pair = context.attacker.name, context.target.name
    if not attack_odds.allowed:
        return (*pair, context.weapon.name, "", attack_odds.objections[0])
    notes = [
        render(answer.label) for answer in game.all_answers if answer.key == context.action.answer
    ]
    notes += [render(context.cover_result.degree.label)] if context.cover_result.degree else []
    weapon = f"{context.weapon.name} ({', '.join(notes)})" if notes else context.weapon.name
    return (
        *pair,
        weapon,
        f"{percent(attack_odds.hit)} ({attack_odds.hit})",
        f"{attack_odds.needs}; {_result(game, attack_odds)}",
    )
