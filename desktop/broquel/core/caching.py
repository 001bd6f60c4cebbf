"""Properties that are worked out once. `functools.cached_property` takes a lock in Python 3.11."""

from collections.abc import Callable
from typing import Any, Generic, Protocol, TypeVar

T = TypeVar("T")


class cached(Generic[T]):
    """Kept in the instance's `__dict__`, where later reads find it first."""

    def __init__(self, work_out: Callable[[Any], T]) -> None:
        self._work_out, self._name, self.__doc__ = work_out, work_out.__name__, work_out.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self._name] = self._work_out(instance)
        return value


class _Sharing(Protocol):
    @property
    def derived(self) -> dict[object, Any]: ...


class shared(cached[T]):
    """Also kept in the instance's `derived` dictionary, which its copies share."""

    def __get__(self, instance: _Sharing | None, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        derived, name = instance.derived, self._name
        if name not in derived:
            derived[name] = self._work_out(instance)
        value: T = derived[name]
        instance.__dict__[name] = value
        return value
