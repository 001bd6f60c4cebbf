"""The topics under which an editor folds away an ability's optional fields."""

from typing import Any

from broquel.core.fields import Field
from broquel.core.messages import Message, msg, msg_in

ROLL, COST, TARGETS = msg_in("topic", "Roll"), msg("Cost"), msg("Targets")
AREA, EFFECTS, DURATION = msg_in("topic", "Area"), msg("Effects"), msg("Duration")
USES, OTHER = msg("Modifiers and uses"), msg_in("topic", "Other")
TOPICS = (ROLL, COST, TARGETS, AREA, EFFECTS, DURATION, USES, OTHER)
"""In the order in which they are offered."""

_KEYS = {
    ROLL.key: "check opposed die edge no_save magical properties long_range ignores_cover",
    AREA.key: "burst cone line cube wall ring width spreads around spares_user stays waits "
    "creates difficult obscures obstacle_hp obstacle_section obstacle_defence transparent "
    "from_user bars",
    EFFECTS.key: "extra_damage half on_hit",
    DURATION.key: "concentration again lasts",
    USES.key: "modifiers triggers as_weapon as_shield as_effect",
}
_BY_KEY = {key: topic for topic in TOPICS for key in _KEYS.get(topic.key, "").split()}


def topic_of(field: Field[Any]) -> Message:
    """The topic listed for the field's key, or else the field's own, or else `OTHER`."""
    if field.key in _BY_KEY:
        return _BY_KEY[field.key]
    return field.topic if field.topic and field.topic in TOPICS else OTHER
