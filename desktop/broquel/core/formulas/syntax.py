"""The tree that a formula is parsed into."""

from msgspec import Struct


class Number(Struct, frozen=True):
    value: int


class Name(Struct, frozen=True):
    """`DEX`, `target.hp` or `has("Prone")`."""

    key: str
    role: str = ""
    """Whose it is. With none, it belongs to whoever has the rule."""
    argument: str | None = None

    def __str__(self) -> str:
        text = f"{self.role}.{self.key}" if self.role else self.key
        return text if self.argument is None else f'{text}("{self.argument}")'


class Call(Struct, frozen=True):
    """A function or an operator, with its operands."""

    function: str
    operands: "tuple[Node, ...]"


Node = Number | Name | Call
