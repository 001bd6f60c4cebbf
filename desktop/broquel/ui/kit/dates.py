"""Dates as a GM reads them."""

from datetime import datetime

from PySide6.QtCore import QDateTime, QLocale

from broquel.core.languages import current_language


def local_time(moment: datetime) -> str:
    """The date and time in the GM's own time zone."""
    system = QLocale.system()
    locale = system if system.name().startswith(current_language()) else QLocale(current_language())
    return locale.toString(
        QDateTime.fromSecsSinceEpoch(int(moment.timestamp())), "d MMM yyyy, HH:mm"
    )
