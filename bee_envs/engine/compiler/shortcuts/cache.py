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
from numba.core import caching, compiler, config, serialize, sigutils
from numba.core.runtime import rtsys

from bee_envs.engine.compiler import progress
from bee_envs.engine.compiler.shortcuts.lowering import describe_types
from bee_envs.engine.compiler.shortcuts.units import Library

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


def _installation() -> str:
    """Each has files of its own, so that two Pythons can share a checkout."""
    versions = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__
    return hashlib.sha256(repr(versions).encode()).hexdigest()[:6]


def _writable_folder(function: Any) -> Path | None:
    with contextlib.suppress(RuntimeError):
        return Path(caching.CompileResultCacheImpl(function).locator.get_cache_path())
    return None


def _preferred_folder(function: Any) -> Path | None:
    """Numba's first choice. In an image, it may hold compiled code and yet be read-only."""
    if config.CACHE_LOCATOR_CLASSES:
        return None
    locator = caching.UserProvidedCacheLocator if config.CACHE_DIR else caching.InTreeCacheLocator
    return Path(locator(function, function.__code__.co_filename).get_cache_path())


class Cache(caching.NullCache):
    """One function's files. Each signature and processor has its code (.nbc) and a checksum (.nbi)."""

    def __init__(self, function: Any) -> None:
        self._name, self._installation = function.__qualname__, _installation()
        self._module = Path(function.__code__.co_filename).stem.strip("<>")
        self._folder = _writable_folder(function)
        self._sources = [folder for folder in (self._folder, _preferred_folder(function)) if folder]
        _names_in_use.add(self._name)

    @property
    def cache_path(self) -> str | None:
        return str(self._folder) if self._folder else None

    def _stem(self, signature: Any, context: Any) -> str:
        args, _ = sigutils.normalize_signature(signature)
        variant = hashlib.sha256(repr((describe_types(args), context.codegen().magic_tuple())).encode())
        return f"{self._module}.{self._name}-{self._installation}-{variant.hexdigest()[:12]}"

    def read(self, args: Any, context: Any) -> bytes | None:
        """What was saved for these argument types, if it is whole."""
        stem = self._stem(args, context)
        for folder in self._sources:
            with contextlib.suppress(OSError):
                data = (folder / f"{stem}.nbc").read_bytes()
                if hashlib.sha256(data).digest() == (folder / f"{stem}.nbi").read_bytes():
                    return data
        return None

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
        if not (self._folder and isinstance(library, Library) and library.is_unit):
            return
        if library.has_dynamic_globals:
            progress.say_once("code that reads a global array of over 1 MB, or a pointer, cannot be cached")
            return
        descriptor = copy.copy(result.fndesc)
        descriptor.typemap = descriptor.calltypes = descriptor.global_dict = None
        units, prepare = list(library.units.values()), list(library._reload_init)
        data = serialize.dumps(
            (descriptor, result.environment, result.signature, library.exports, units, prepare)
        )
        stem = self._stem(args, result.target_context)
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._remove_outdated(self._folder)
            _write(self._folder / f"{stem}.nbc", data)
            _write(self._folder / f"{stem}.nbi", hashlib.sha256(data).digest())
        except OSError as error:
            progress.say_once(f"warning: compiled code could not be cached: {error.strerror}")

    def _remove_outdated(self, folder: Path) -> None:
        """Delete what this installation compiled from earlier versions of the function."""
        any_version = _CODE_HASH.sub("?" * 16, self._name)
        for path in folder.glob(f"*.{any_version}-{self._installation}-*"):
            module, _, name = path.name.rsplit("-", 2)[0].rpartition(".")
            if module == self._module and name not in _names_in_use:
                with contextlib.suppress(OSError):
                    path.unlink()

    @contextlib.contextmanager
    def one_at_a_time(self, args: Any, context: Any) -> Iterator[None]:
        """Wait for any process that is compiling the same, so as to load its result."""
        import filelock  # a warm start needs no lock

        with contextlib.ExitStack() as held:
            with contextlib.suppress(OSError, NotImplementedError):  # then each process compiles for itself
                if self._folder:
                    held.enter_context(filelock.FileLock(self._folder / f"{self._stem(args, context)}.lock"))
            yield
