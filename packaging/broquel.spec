# PyInstaller's recipe. packaging/bundle.py draws the icon and gathers the licences first.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

root = Path(SPECPATH).parent
icon = str(root / "build" / "broquel.png")
# An app is signed as it is built, so nothing can be added to it afterwards.
licences = [(str(root / "build" / "licences"), "licences"), (str(root / "LICENSE"), ".")]

analysis = Analysis(
    [str(root / "desktop" / "broquel" / "__main__.py")],
    pathex=[str(root / "desktop"), str(root / "resources")],
    hiddenimports=collect_submodules("broquel"),
    datas=[
        (str(root / "docs" / "guide"), "broquel_resources/guide"),
        *collect_data_files("broquel_resources", excludes=["**/*.po"]),
        *copy_metadata("broquel"),
        *(licences if sys.platform == "darwin" else []),
    ],
    # What the development tools would otherwise drag in through optional imports.
    excludes=["babel", "hypothesis", "mypy", "pygments", "pytest", "readline", "setuptools", "tkinter"],
)
# GTK's theme plugin would bring all of GTK; Broquel has a theme of its own.
analysis.binaries = [entry for entry in analysis.binaries if "gtk" not in entry[0].lower()]
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="broquel",
    icon=None if sys.platform == "linux" else icon,
    console=sys.platform != "darwin",
    hide_console="hide-early" if sys.platform == "win32" else None,
)
folder = COLLECT(program, analysis.binaries, analysis.datas, name="broquel")
if sys.platform == "darwin":
    library = {
        "CFBundleTypeName": "Broquel library",
        "CFBundleTypeExtensions": ["broquel"],
        "CFBundleTypeRole": "Editor",
        "LSHandlerRank": "Owner",
    }
    BUNDLE(folder, name="Broquel.app", icon=icon, info_plist={"CFBundleDocumentTypes": [library]})
