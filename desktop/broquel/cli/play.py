"""`broquel play`."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from broquel.cli.output import print_json, print_table, printable
from broquel.cli.paper import write_log
from broquel.cli.source import Commands, add_command, add_tactics, open_source
from broquel.core.fight.history import History
from broquel.core.fight.narration import Narrator
from broquel.core.fight.pools import pools
from broquel.core.fight.roster import team_label
from broquel.core.fight.state import Combatant
from broquel.core.fight.sustained import concentration_of
from broquel.core.game import Game
from broquel.core.messages import msg, render, tr

if TYPE_CHECKING:
    from broquel.exchange import script


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "play", tr("run an encounter's script"), _play)
    add = parser.add_argument
    add("--json", action="store_true", help=tr("print JSON"))
    add(
        "--auto",
        action="store_true",
        help=tr("then fight on to the end"),
    )
    add_tactics(parser)
    add("--seed", type=int, metavar="N", help=tr("roll the same dice each time"))
    add("--pdf", type=Path, metavar="OUT.pdf", help=tr("write the combat log there"))


def _play(options: Namespace) -> None:
    from broquel.cli.scripted import played

    source = open_source(options, options.pdf)
    history, outcomes = played(source, options.seed, options.auto, options.tactics)
    if options.pdf:
        write_log(source.game, history, options.pdf, source.campaign.name)
    if options.json:
        print_json(_json(source.game, history, outcomes))
    else:
        _tell(source.game, history, outcomes)


def _json(game: Game, history: History, outcomes: "list[script.Outcome]") -> dict[str, object]:
    fight = history.fight
    staying = [combatant for combatant in fight.combatants.values() if not combatant.gone]
    return {
        "round": fight.round,
        "turn": fight.actor.name if fight.actor else None,
        "order": [combatant.name for combatant in fight.present],
        "decided": fight.decided,
        "steps": [
            {"ok": not o.refusal, "reason": o.refusal and render(o.refusal)} for o in outcomes
        ],
        "combatants": [_combatant(game, combatant) for combatant in staying],
    }


def _combatant(game: Game, combatant: Combatant) -> dict[str, object]:
    return {
        "name": combatant.name,
        "team": combatant.team,
        "dead": False,
        **game.health.report(combatant),
        "defence": game.defence(combatant).value,
        "out": combatant.out,
        "conditions": [c.given_as or c.name for c in combatant.conditions if not c.lasting],
        "lasting": [c.name for c in combatant.conditions if c.lasting and not c.sustains],
        "slots": {str(pool.level): pool.left for pool in pools(combatant) if pool.level},
        "pools": {str(pool.name): pool.left for pool in pools(combatant) if not pool.level},
        "concentrating": kept.name if (kept := concentration_of(combatant)) else None,
        "at": combatant.at,
    }


def _tell(game: Game, history: History, outcomes: "list[script.Outcome]") -> None:
    narrator = Narrator(history.fight)
    for line in (line for step in history.done for line in narrator.lines(step)):
        indent = {"round": "\n", "turn": "  "}.get(line.kind, "    ")
        print(indent + printable(line.text))
        for arithmetic in line.arithmetic:
            print(" " * 8 + printable(arithmetic))
    print()
    for number, outcome in enumerate(outcomes, 1):
        if outcome.refusal:
            print(printable(tr("Step {n} was refused: {reason}", n=number, reason=outcome.refusal)))
    rows = [
        (
            c.name,
            team_label(c.team),
            game.health.gauge(c).label,
            _conditions(c),
        )
        for c in history.fight.present
    ]
    print_table((msg("Combatant"), msg("Team"), msg("Health"), msg("Conditions")), rows)


def _conditions(combatant: Combatant) -> str:
    labels = [render(condition.label) for condition in combatant.conditions]
    return ", ".join([tr("out"), *labels] if combatant.out else labels)
