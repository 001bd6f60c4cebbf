"""The picker of creatures, which needs the bestiary and is imported when it is first opened.

Import this module itself, and use its attribute: importing that by name would load it.
"""

from typing import TYPE_CHECKING

from broquel.ui.kit.lazy import lazy_modules

if TYPE_CHECKING:
    from broquel.ui.combat.prompts import creature_picker as creatures

    __all__ = ["creatures"]
else:
    __getattr__ = lazy_modules(creatures="broquel.ui.combat.prompts.creature_picker")
