"""Build dist/broquel, a folder that needs no Python: `python3 packaging/run.py bundle`."""

import ast
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import lock
from broquel_resources import FONTS

ROOT = Path(__file__).resolve().parents[1]
BUILD, BUNDLE = ROOT / "build", ROOT / "dist" / "broquel"
_LICENCE = re.compile(r"licen[cs]e|copying|notice|\.spdx$", re.IGNORECASE)
_COMMON_LICENCES = Path("/usr/share/common-licenses")


def draw_icon(path: Path) -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6.QtGui import QGuiApplication

    from broquel.ui.kit.icons import application_icon

    application = QGuiApplication([])
    path.parent.mkdir(exist_ok=True)
    application_icon().pixmap(256, 256).save(str(path))
    application.shutdown()


def add_dependencies(name: str, found: dict[str, metadata.Distribution]) -> None:
    """What `name` needs to run, and so on down. What is not installed is for another system."""
    for requirement in metadata.requires(name) or ():
        needed = re.split(r"[^\w.-]", requirement)[0]
        if "extra ==" in requirement:
            continue
        try:
            distribution = metadata.distribution(needed)
        except metadata.PackageNotFoundError:
            continue
        if found.setdefault(distribution.name, distribution) is distribution:
            add_dependencies(needed, found)


def copy_licences(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    # PyInstaller's bootloader is in the bundle.
    found = {"pyinstaller": metadata.distribution("pyinstaller")}
    add_dependencies("broquel", found)
    index = ["Broquel's own licence is in LICENSE. It is bundled with:", ""]
    for name, distribution in sorted(found.items(), key=lambda entry: entry[0].lower()):
        (folder / name).mkdir(parents=True)
        about = distribution.metadata.json
        terms = str(about.get("license_expression") or about.get("license") or "see its folder")
        index.append(f"{name} {distribution.version}: {terms.splitlines()[0]}")
        (folder / name / "METADATA.txt").write_text(
            distribution.read_text("METADATA") or "", "utf-8"
        )
        for file in distribution.files or ():
            if _LICENCE.search(str(file)) and file.suffix not in (".py", ".pyc"):
                shutil.copy(str(file.locate()), folder / name / "-".join(file.parts[1:]))
    (folder / "python").mkdir()
    for place in (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)):
        if (place / "LICENSE.txt").exists():
            shutil.copy(place / "LICENSE.txt", folder / "python")
    # Qt's wheels carry no licence text. The LGPL adds to the GPL, and asks for a copy of both.
    shutil.copytree(ROOT / "packaging" / "licences", folder / "Qt")
    shutil.copytree(FONTS, folder / "fonts", ignore=shutil.ignore_patterns("*.ttf"))
    index += [
        "Python: PSF-2.0",
        "Source Sans 3 and Source Serif 4, by Adobe: OFL-1.1, in fonts/",
        "",
        "Qt and PySide6 are used under the LGPL, version 3, whose text is in Qt/. They are",
        "separate files in the bundle, and can be replaced. Their source is at",
        "https://download.qt.io/official_releases/.",
        "On Linux, the licences of the system's libraries are in system/.",
    ]
    (folder / "README.txt").write_text("\n".join(index) + "\n", "utf-8")


def copy_system_licences(folder: Path) -> None:
    if shutil.which("dpkg"):
        shutil.copytree(_COMMON_LICENCES, folder / "system")
        for package in set(_system_packages()):
            shutil.copy(f"/usr/share/doc/{package}/copyright", folder / "system" / f"{package}.txt")


def _system_packages() -> Iterator[str]:
    """The Debian packages whose libraries PyInstaller took."""
    (entries,) = ast.literal_eval((BUILD / "broquel" / "COLLECT-00.toc").read_text())
    names = [
        f"*/{Path(source).name}"
        for _, source, _ in entries
        if source.startswith(("/lib", "/usr/lib"))
    ]
    owners = subprocess.run(["dpkg", "-S", *names], capture_output=True, text=True, check=False)
    for line in owners.stdout.splitlines():
        if Path(f"/usr/share/doc/{(package := line.partition(':')[0])}/copyright").exists():
            yield package


def main() -> None:
    if unlocked := lock.differences():
        print(f"Warning: these are not the locked versions: {', '.join(unlocked)}", file=sys.stderr)
    draw_icon(BUILD / "broquel.png")
    copy_licences(BUILD / "licences")
    places = ["--workpath", str(BUILD), "--distpath", str(BUNDLE.parent)]
    recipe = str(ROOT / "packaging" / "broquel.spec")
    subprocess.run(
        [sys.executable, "-m", "PyInstaller", "-y", "--log-level=WARN", *places, recipe], check=True
    )
    shutil.copytree(BUILD / "licences", BUNDLE / "licences")
    copy_system_licences(BUNDLE / "licences")
    shutil.copy(ROOT / "LICENSE", BUNDLE)
    if sys.platform == "linux":
        shutil.copytree(ROOT / "packaging" / "linux", BUNDLE, dirs_exist_ok=True)
        shutil.copy(BUILD / "broquel.png", BUNDLE)
    print(f"The bundle is in {BUNDLE}")


if __name__ == "__main__":
    main()
