"""A folder of notes, such as a vault of Obsidian, read as one file."""

import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from broquel.core.errors import BadInput
from broquel.core.file_writing import cause_of
from broquel.core.messages import counted, msg
from broquel.exchange.decoding import decode
from broquel.exchange.dnd5e import formats, statblock_notes
from broquel.exchange.dnd5e.records import UnreadRecord, reading_of, with_findings
from broquel.exchange.import_options import ImportOptions
from broquel.exchange.report import Finding, Reading

MAX_FILES = 100_000
_NOTES = (".md", ".markdown", ".yaml", ".yml", ".txt")


def read_folder(folder: Path, name: str, options: ImportOptions, most_bytes: int) -> Reading:
    """The stat blocks of its notes, at any depth. Hidden and linked folders are skipped."""
    findings: list[Finding] = []
    creatures: list[statblock_notes.Written] = []
    blocks: list[UnreadRecord] = []
    paths = _files(folder, findings)
    notes = [path for path in paths if path.suffix.lower() in _NOTES and path.is_file()]
    if sum(map(_size, notes)) > most_bytes:
        raise BadInput(msg("its notes are larger than {n} MB in all", n=most_bytes // 10**6))
    passed = sorted(set(paths) - set(notes))
    for done, path in enumerate(notes):
        options.progress(done, len(notes))
        place = (_relative(path, folder),)
        try:
            text, guessed = decode(path.read_bytes())
            text = unicodedata.normalize("NFC", text)
            written = statblock_notes.find_creatures(text, place)
            found = [] if written else formats.blocks_in(text, place)
        except (OSError, BadInput) as error:
            findings.append(_unreadable(error, place[0]))
            continue
        creatures += written
        blocks += found
        if not written and not found:
            passed.append(path)
        elif guessed:
            notice = msg("it is not UTF-8, and was read as {encoding}", encoding=guessed)
            findings.append(Finding("rules", "", "", notice, place))
    blocks = [*statblock_notes.resolved(creatures, findings), *blocks]
    if not blocks and not any(finding.fate == "unread" for finding in findings):
        raise BadInput(msg("no note in this folder has a stat block"))
    reading = reading_of(name, msg("Folder of notes"), blocks, options)
    return with_findings(reading, (*findings, *_passed_over(passed, folder)))


def _files(folder: Path, findings: list[Finding]) -> list[Path]:
    def report(error: OSError) -> None:
        findings.append(_unreadable(error, _relative(Path(error.filename), folder)))

    found: list[Path] = []
    count = 0
    for parent, folders, names in os.walk(folder, onerror=report):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        found += (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        count += len(names) + len(folders)
        if count > MAX_FILES:
            raise BadInput(msg("it has more than {n} files", n=MAX_FILES))
    return found


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0  # Reading it will say why.


def _relative(path: Path, folder: Path) -> str:
    """Under a locale that is not UTF-8, a name comes with its bytes escaped."""
    name = path.relative_to(folder).as_posix()
    return name.encode(errors="surrogateescape").decode(errors="replace")


def _unreadable(error: OSError | BadInput, file: str) -> Finding:
    if isinstance(error, BadInput):
        return Finding("unread", "", "", error.cause, (file, *error.place))
    return Finding("unread", "", "", msg("it cannot be read: {why}", why=cause_of(error)), (file,))


def _passed_over(paths: list[Path], folder: Path) -> Iterator[Finding]:
    for path in paths:
        yield Finding("left", "", msg("File"), _relative(path, folder))
    if paths:
        detail = counted(
            "{n} file is not a note with a stat block, and is passed over",
            "{n} files are not notes with stat blocks, and are passed over",
            len(paths),
        )
        yield Finding("text", "", "", detail)
