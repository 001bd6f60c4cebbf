"""What the modules that read and write rows have in common."""

from datetime import UTC, datetime

import msgspec


def encoded(value: object) -> str:
    return msgspec.json.encode(value).decode()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
