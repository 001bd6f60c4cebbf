"""Commands for harm and healing given by hand."""

from collections.abc import Callable

from broquel.core.fields import MAX_NUMBER
from broquel.core.fight import actions as do
from broquel.core.fight.state import Combatant
from broquel.core.messages import msg, tr
from broquel.core.phrases import capital
from broquel.ui.combat.commands.combatant_picker import SEVERAL, everyone, for_whom
from broquel.ui.combat.controller import CombatController
from broquel.ui.combat.prompts.picker import Count, Picker, short_menu
from broquel.ui.kit.choices import Choice
from broquel.ui.kit.inputs import ComboBox


def damage(combat: CombatController) -> None:
    if not combat.game.health.counts_points:
        _by_wound(combat, tr("Wound"), combat.victim, lambda id, w: do.Damage(id, wound=w))
        return
    types = combat.game.health.types
    options = [(option.key, capital(option.label)) for option in types.options] if types else []
    kind = ComboBox(tr("Damage type"), [("", tr("No type: it meets no protection")), *options])
    _by_amount(
        combat,
        tr("Damage"),
        combat.victim,
        lambda id, amount: do.Damage(id, amount, str(kind.key())),
        kind,
    )


def heal(combat: CombatController) -> None:
    if not combat.game.health.counts_points:
        _by_wound(combat, tr("Heal"), combat.selected, lambda id, w: do.Heal(id, wound=w))
    else:
        _by_amount(combat, tr("Heal"), combat.selected, do.Heal)


def give_temporary(combat: CombatController) -> None:
    title = tr("Temporary hit points")
    _by_amount(combat, title, combat.selected, lambda id, n: do.Heal(id, n, temporary=True))


def _by_amount(
    combat: CombatController,
    title: str,
    likely: Combatant | None,
    make: Callable[[str, int], do.Action],
    *extras: ComboBox,
) -> None:
    combat.ask(
        Picker(
            title,
            everyone(combat),
            lambda picked: combat.perform([make(id, picked.number or 0) for id in picked.values]),
            verb=tr("Apply"),
            several=True,
            count=Count(0, MAX_NUMBER, tr("Type the amount first, such as 7.")),
            current=likely and likely.id,
            placeholder=tr("The amount, then a name"),
            hint=msg("A comma ticks one and goes on. Tab goes to the type.") if extras else SEVERAL,
            extras=extras,
        )
    )


def _by_wound(
    combat: CombatController,
    title: str,
    likely: Combatant | None,
    make: Callable[[str, str], do.Action],
) -> None:
    rows = [Choice(wound.key, capital(wound.label)) for wound in combat.game.health.wounds]

    def ask_wound(ids: list[str]) -> None:
        def give(wound: str) -> None:
            combat.perform([make(id, wound) for id in ids])

        combat.ask(short_menu(tr("Which wound?"), rows, give))

    for_whom(combat, title, likely, ask_wound)
