"""The dialogs that any window may open, each imported when it is first used.

Import this module itself, and use its attributes: importing one of them by name would load it.
"""

from typing import TYPE_CHECKING

from broquel.ui.kit.lazy import lazy_modules

if TYPE_CHECKING:
    from broquel.ui.kit import files
    from broquel.ui.prep import bestiary_dialog as bestiary
    from broquel.ui.prep import hero_dialog as hero
    from broquel.ui.prep import rest_dialog as rests
    from broquel.ui.printing import commands as printing
    from broquel.ui.transfer import commands as transfer

    __all__ = ["bestiary", "files", "hero", "printing", "rests", "transfer"]
else:
    __getattr__ = lazy_modules(
        bestiary="broquel.ui.prep.bestiary_dialog",
        hero="broquel.ui.prep.hero_dialog",
        rests="broquel.ui.prep.rest_dialog",
        files="broquel.ui.kit.files",
        printing="broquel.ui.printing.commands",
        transfer="broquel.ui.transfer.commands",
    )
