"""What any window may need, and is slow to import.

Import this module itself, and use its attributes: importing one of them by name would load it.
"""

from typing import TYPE_CHECKING

from broquel.ui.kit.lazy import lazy_modules

if TYPE_CHECKING:
    from broquel.ui.kit import files
    from broquel.ui.printing import commands as printing
    from broquel.ui.transfer import commands as transfer

    __all__ = ["files", "printing", "transfer"]
else:
    __getattr__ = lazy_modules(
        files="broquel.ui.kit.files",
        printing="broquel.ui.printing.commands",
        transfer="broquel.ui.transfer.commands",
    )
