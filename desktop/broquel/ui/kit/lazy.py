"""Modules that are imported when they are first used, so that the window starts sooner."""

from collections.abc import Callable
from importlib import import_module
from types import ModuleType


def lazy_modules(**paths: str) -> Callable[[str], ModuleType]:
    """A module's `__getattr__`, which gives each of these modules under its short name."""

    def load(name: str) -> ModuleType:
        if name not in paths:
            raise AttributeError(name)
        return import_module(paths[name])

    return load
