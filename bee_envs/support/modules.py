"""Imports the Python files that users name: their agents and their games."""

import hashlib
import importlib.util
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from bee_envs.support.errors import BadInputError, require


def import_file(file: str, what: str) -> ModuleType:
    """Run a file as a module, once for each content that it has had. It can import the files beside it.

    Args:
        file: the path, as the user gave it.
        what: `agent`, `game` or `metric`.

    Raises:
        BadInputError: if there is no such file, or running it fails.
    """
    path = Path(file).expanduser().resolve()
    require(path.is_file(), f"there is no {what} file {file}")
    source = path.read_bytes()
    identity = hashlib.sha256(bytes(path) + source).hexdigest()[:12]
    name = f"bee_user_{what}_{identity}"  # never the file's own name, which may be taken
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path, loader=SourceFileLoader(name, str(path)))
        assert spec is not None
        sys.modules[name] = importlib.util.module_from_spec(spec)
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))
        try:
            # Not through the loader, whose bytecode cache misses a quick edit that keeps the file's size.
            exec(compile(source, str(path), "exec", dont_inherit=True), vars(sys.modules[name]))
        except Exception as error:
            del sys.modules[name]
            raise BadInputError(f"{file} failed to load: {type(error).__name__}: {error}") from error
    return sys.modules[name]
