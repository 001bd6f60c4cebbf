"""Do the main job with an installed Broquel, outside the checkout. It needs Xvfb and xdotool.

python3 packaging/run.py check wheel     build a wheel, and install it in a new environment
python3 packaging/run.py check bundle    use dist/broquel, with no Python on the PATH
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import venv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

from pypdf import PdfReader

from installing import install

ROOT = Path(__file__).resolve().parents[1]
_TIMEOUT_SECONDS = 120


def install_wheel(folder: Path) -> Path:
    build = [sys.executable, "-m", "build", "--outdir", str(folder), str(ROOT)]
    subprocess.run(build, check=True, capture_output=True)
    venv.create(folder / "environment", with_pip=True)
    scripts, (wheel,) = folder / "environment" / "bin", folder.glob("*.whl")
    install(str(scripts / "python"), [str(wheel)], print)
    licences = [name for name in ZipFile(wheel).namelist() if name.endswith("-LICENSE.md")]
    expect(any("/fonts/SourceSans3" in name for name in licences), "the fonts' licences")
    return scripts / "broquel"


def install_bundle(folder: Path) -> Path:
    bundle = Path(shutil.copytree(ROOT / "dist" / "broquel", folder / "bundle", symlinks=True))
    data = folder / "data"
    subprocess.run(
        [bundle / "install.sh"], check=True, env={**os.environ, "XDG_DATA_HOME": str(data)}
    )
    expect(
        str(bundle) in (data / "applications" / "broquel.desktop").read_text(), "a desktop entry"
    )
    expect("SQLAlchemy" in (bundle / "licences" / "README.txt").read_text(), "the licences")
    for file, words in (
        ("Qt/LGPL-3.0.txt", "GNU LESSER GENERAL PUBLIC LICENSE"),
        ("Qt/GPL-3.0.txt", "GNU GENERAL PUBLIC LICENSE"),
        ("fonts/SourceSans3-LICENSE.md", "SIL Open Font License"),
    ):
        expect(words in (bundle / "licences" / file).read_text("utf-8"), file)
    return bundle / "broquel"


def expect(holds: bool, what: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {what}")
    print(f"ok: {what}", flush=True)


@contextmanager
def running(command: list[str | Path], env: dict[str, str]) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def check_window(display: dict[str, str]) -> None:
    def xdotool(*arguments: str) -> str:
        command, env = ["xdotool", *arguments], {**os.environ, **display}
        return subprocess.check_output(command, env=env, text=True, timeout=_TIMEOUT_SECONDS)

    search = ("search", "--sync", "--onlyvisible", "--name")
    windows = xdotool(*search, "Ponte Velha").split()
    expect(bool(windows), "the window opens on the library")
    xdotool("windowfocus", "--sync", windows[0], "sleep", "1", "key", "ctrl+p")
    # A fault in drawing the preview would be in the log by the end of the pause.
    expect(bool(xdotool(*search, "Print or export")), "the print dialog opens")
    xdotool("sleep", "3")


def check(program: Path, folder: Path) -> None:
    env = {"HOME": str(folder), "PATH": "/nonexistent", "LANG": "C.UTF-8"}

    def broquel(*arguments: str) -> str:
        return subprocess.check_output(
            [program, *arguments], env=env, text=True, timeout=_TIMEOUT_SECONDS
        )

    def text_of(name: str) -> str:
        return " ".join(page.extract_text() for page in PdfReader(folder / name).pages)

    def fonts_of(name: str) -> str:
        return " ".join(re.findall(r"/BaseFont /(\S+)", (folder / name).read_text("latin-1")))

    shutil.copy(ROOT / "tests" / "cases" / "2d6-duel.json", folder / "duel.json")
    (folder / "more.csv").write_text("Nome;PV;AGI\nLobo;9;4\n")
    os.chdir(folder)
    expect("no display" in broquel(), "with no display, it says so")
    expect("Iria" in text_of("broquel-sample-log.pdf"), "and prints the sample fight")
    broquel("import", "duel.json", "--library", "my.broquel")
    expect(
        json.loads(broquel("stats", "my.broquel", "--json"))["characters"][0]["defence"] == 11,
        "stats",
    )
    expect("Lobo" in broquel("stats", "more.csv", "--system", "2d6"), "a spreadsheet is read")
    broquel("export", "my.broquel", "-o", "out.xlsx")
    expect(
        "Iria" in broquel("stats", "out.xlsx", "--system", "2d6"), "a workbook is written and read"
    )
    broquel("play", "my.broquel", "--auto", "--seed", "1", "--pdf", "log.pdf")
    expect("Salteador" in text_of("log.pdf"), "a fight and its log")
    expect("SourceSans3" in fonts_of("log.pdf"), "in our font")
    broquel("sheet", "my.broquel", "-o", "sheets.pdf", "--lang", "pt")
    expect("Defesa" in text_of("sheets.pdf"), "sheets, in Portuguese")
    expect(
        json.loads(broquel("forecast", "my.broquel", "--json", "--fights", "50"))["fights"] == 50,
        "a forecast",
    )
    with running(
        ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1366x768x24"], dict(os.environ)
    ) as server:
        display = {"DISPLAY": f":{server.stdout.readline().strip()}"} if server.stdout else {}
        with running([program, "my.broquel"], env | display):
            check_window(display)
    expect(
        not any(log.read_text() for log in folder.glob(".local/**/*.log")), "no fault was logged"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        installer = {"wheel": install_wheel, "bundle": install_bundle}[sys.argv[1]]
        check(installer(Path(name)), Path(name))
