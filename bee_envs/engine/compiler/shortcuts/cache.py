"""Keeps units of machine code on disk, in the folder that Numba chooses, and trusts no file that it finds.

A file that is cut, damaged or unreadable counts as missing, and one that cannot be written costs a warning.
"""

import contextlib
import copy
import hashlib
import importlib
import os
import pickle
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import caching, compiler, serialize
from numba.core.runtime import rtsys

from bee_envs.engine.compiler import progress
from bee_envs.engine.compiler.shortcuts.lowering import describe_types
from bee_envs.engine.compiler.shortcuts.units import Library

#: Each installation has files of its own, so that two can share a checkout.
_INSTALLATION = hashlib.sha256(
    repr((sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__)).encode()
).hexdigest()[:6]
#: A function's name ends in the hash of its code.
_CODE_HASH = re.compile("[0-9a-f]{16}$")
_names_in_use: set[str] = set()


def _write(path: Path, data: bytes) -> None:
    draft = path.with_name(f"{os.urandom(8).hex()}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class Cache(caching.NullCache):
    """One function's files. Each signature and processor has its code (.nbc) and a checksum (.nbi)."""

    def __init__(self, function: Any) -> None:
        """Raises RuntimeError if no folder is writable."""
        self._name = function.__qualname__
        self._folder = Path(caching.CompileResultCacheImpl(function).locator.get_cache_path())
        self._module = Path(function.__code__.co_filename).stem.strip("<>")
        _names_in_use.add(self._name)

    @property
    def cache_path(self) -> str:
        return str(self._folder)

    def _file(self, args: Any, context: Any, suffix: str) -> Path:
        variant = repr((describe_types(args), context.codegen().magic_tuple())).encode()
        name = f"{self._module}.{self._name}-{_INSTALLATION}-{hashlib.sha256(variant).hexdigest()[:12]}"
        return self._folder / f"{name}.{suffix}"

    def read(self, args: Any, context: Any) -> bytes | None:
        """What was saved for these argument types, if it is whole."""
        try:
            checksum = self._file(args, context, "nbi").read_bytes()
            data = self._file(args, context, "nbc").read_bytes()
        except OSError:
            return None
        return data if hashlib.sha256(data).digest() == checksum else None

    def load_overload(self, args: Any, context: Any) -> Any:
        data = self.read(args, context)
        if data is None:
            return None
        # Numba would first import its whole compiler, but cached code needs only these symbols.
        rtsys.initialize(context)
        importlib.import_module("numba.cpython.hashing")
        try:
            descriptor, environment, signature, exports, units, prepare = pickle.loads(data)
        except (ImportError, AttributeError):  # it names a class that has since moved
            return None
        for function in prepare:
            function()
        library = Library.from_units(context.codegen(), descriptor.mangled_name, exports, units)
        library._reload_init.update(prepare)
        return compiler.compile_result(
            typing_context=context.typing_context,
            target_context=context,
            entry_point=context.get_executable(library, descriptor, environment),
            library=library,
            signature=signature,
            objectmode=False,
            lifted=(),
            fndesc=descriptor,
            environment=environment,
            reload_init=prepare,
        )

    def save_overload(self, args: Any, result: Any) -> None:
        library = result.library
        if not isinstance(library, Library) or not library.is_unit or library.has_dynamic_globals:
            return
        descriptor = copy.copy(result.fndesc)
        descriptor.typemap = descriptor.calltypes = descriptor.global_dict = None
        units, prepare = list(library.units.values()), list(library._reload_init)
        data = serialize.dumps(
            (descriptor, result.environment, result.signature, library.exports, units, prepare)
        )
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._remove_outdated()
            _write(self._file(args, result.target_context, "nbc"), data)
            _write(self._file(args, result.target_context, "nbi"), hashlib.sha256(data).digest())
        except OSError as error:
            progress.say_once(
                f"compiled code could not be cached, and will be compiled again: {error.strerror}"
            )

    def _remove_outdated(self) -> None:
        """Delete what this installation compiled from earlier versions of the function."""
        any_version = _CODE_HASH.sub("?" * 16, self._name)
        for path in self._folder.glob(f"*.{any_version}-{_INSTALLATION}-*"):
            module, _, name = path.name.rsplit("-", 2)[0].rpartition(".")
            if module == self._module and name not in _names_in_use:
                with contextlib.suppress(OSError):
                    path.unlink()

    @contextlib.contextmanager
    def one_at_a_time(self, args: Any, context: Any) -> Iterator[None]:
        """Wait for any process that is compiling the same, so as to load its result."""
        import filelock  # it is slow to import, and a warm start needs no lock

        lock = filelock.FileLock(self._file(args, context, "lock"))
        with contextlib.ExitStack() as held:
            with contextlib.suppress(
                OSError, NotImplementedError
            ):  # without a lock, each compiles for itself
                held.enter_context(lock)
            yield
