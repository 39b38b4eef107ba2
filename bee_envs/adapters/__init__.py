"""The games as PettingZoo, Gymnasium and OpenSpiel environments. Adapters know only the engine."""

import importlib
from types import ModuleType


def __getattr__(name: str) -> ModuleType:
    if name == "openspiel":
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
