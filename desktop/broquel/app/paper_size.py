"""The paper that this user prints on: `a4` or `letter`."""

import os
import re
import sys
from pathlib import Path

_LETTER_COUNTRIES = {"US", "CA", "MX", "CL", "CO", "CR", "GT", "NI", "PA", "PH", "PR", "SV", "VE"}
_LETTER_NAMES = ("letter", "legal")
_LIBPAPER_FILE = Path("/etc/papersize")
_WINDOWS_PAPER_SIZE = 0x100A  # LOCALE_IPAPERSIZE
_WINDOWS_LETTER_SIZES = ("1", "5")  # Letter and Legal


def local_paper() -> str:
    """By the locale in the environment. Windows and the Finder set none, so then by the system."""
    name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_PAPER", "LANG"))), "")
    if name:
        is_letter = _is_letter_locale(name)
    else:
        is_letter = {"win32": _on_windows, "darwin": _on_macos}.get(sys.platform, _on_linux)()
    return "letter" if is_letter else "a4"


def _is_letter_locale(name: str) -> bool:
    """macOS writes a region that is not the language's as `en_GB@rg=uszzzz`."""
    country = re.search(r"rg=([a-z]{2})", name) or re.search(r"[_-]([A-Z]{2})\b", name)
    return country is not None and country[1].upper() in _LETTER_COUNTRIES


def _on_windows() -> bool:
    import ctypes

    size = ctypes.create_unicode_buffer(8)
    if sys.platform == "win32":
        ctypes.windll.kernel32.GetLocaleInfoEx(None, _WINDOWS_PAPER_SIZE, size, len(size))
    return size.value in _WINDOWS_LETTER_SIZES


def _on_macos() -> bool:
    """The default paper of Printers & Scanners if one was chosen, or else the region's."""
    if paper := _macos_setting("org.cups.PrintingPrefs", "DefaultPaperID"):
        return paper.endswith(_LETTER_NAMES)
    return _is_letter_locale(_macos_setting(".GlobalPreferences", "AppleLocale"))


def _macos_setting(domain: str, key: str) -> str:
    import plistlib
    from xml.parsers.expat import ExpatError

    try:
        settings = plistlib.loads(
            (Path.home() / f"Library/Preferences/{domain}.plist").read_bytes()
        )
    except (OSError, ValueError, ExpatError):
        return ""
    return str(settings.get(key, "")) if isinstance(settings, dict) else ""


def _on_linux() -> bool:
    try:
        lines = _LIBPAPER_FILE.read_text("utf-8", "replace").lower().splitlines()
    except OSError:
        return False
    return any(line.strip() in _LETTER_NAMES for line in lines)
