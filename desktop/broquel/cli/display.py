"""Whether a window can open. Qt aborts the process where it cannot, so this is asked first.

Run as a module, it prints the Debian packages that are missing, for the set-up script.
"""

import ctypes
import os
import sys

_QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_X11_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def _load(library: str) -> ctypes.CDLL | None:
    try:
        return ctypes.CDLL(library)
    except OSError:
        return None


def _needs_x11() -> bool:
    platform = os.environ.get("QT_QPA_PLATFORM")
    return platform == "xcb" if platform else not os.environ.get("WAYLAND_DISPLAY")


def is_available() -> bool:
    if not sys.platform.startswith("linux") or not _needs_x11():
        return True
    if not os.environ.get("DISPLAY"):
        return False
    xcb = _load("libxcb.so.1")
    if xcb is None:
        return True  # `missing_packages` will name it.
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: a bare X server resets when its last client goes, just as Qt would connect.
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    return not xcb.xcb_connection_has_error(connection)


def missing_packages(with_x11: bool = False) -> list[str]:
    if not sys.platform.startswith("linux") or getattr(sys, "frozen", False):
        return []
    needed = _QT_LIBRARIES | _X11_LIBRARIES if with_x11 or _needs_x11() else _QT_LIBRARIES
    return [package for library, package in needed.items() if _load(library) is None]


if __name__ == "__main__":
    print(*missing_packages(with_x11=True))
