"""The compile cache's files: damaged, unwritable, and shared by installations."""

import errno
import importlib
import sys
from typing import NamedTuple

import numba
import numpy as np
import pytest

from bee_envs.engine import jit, kernel
from bee_envs.engine.compiler.linker import Linker


@kernel
def triple(number):
    return 3 * number


@pytest.fixture(autouse=True)
def cache(tmp_path):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
        patch.delenv("NUMBA_CACHE_LOCATOR_CLASSES", raising=False)
        numba.core.config.reload_config()
        yield tmp_path / "cache"
    numba.core.config.reload_config()


def start(function=triple, argument=5, expected=15):
    """Run a kernel as a new process would, and say where its code came from."""
    compiled = Linker("files", {}).compile(function)
    assert compiled(argument) == expected
    return "cache" if compiled.stats.cache_hits else "compiler"


def zero_a_block(data):
    middle = data.find(b"\x7fELF") + 200 if b"\x7fELF" in data else len(data) // 2
    return data[:middle] + bytes(min(64, len(data) - middle)) + data[middle + 64 :]


DAMAGE = {
    "cut": lambda data: data[: len(data) // 2],
    "empty": lambda data: b"",
    "zeroed block": zero_a_block,
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("suffix", ["nbc", "nbi"])
def test_a_damaged_file_is_noticed_and_compiled_again(cache, suffix, damage):
    start()
    (path,) = cache.rglob(f"*.{suffix}")
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    assert [start(), start()] == ["compiler", "cache"]


@pytest.mark.parametrize("suffix", ["nbc", "nbi"])
def test_a_file_that_can_be_neither_read_nor_replaced_only_costs_a_compile(cache, suffix):
    start()
    (path,) = cache.rglob(f"*.{suffix}")
    path.unlink()
    path.mkdir()
    assert start() == "compiler"


def test_a_full_disk_costs_one_warning_and_leaves_no_scraps(cache, monkeypatch, capsys):
    def refuse(*paths):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.replace", refuse)
        assert [start(), start()] == ["compiler", "compiler"]
    assert capsys.readouterr().err.count("could not be cached: No space left on device") == 1
    assert {path.suffix for path in cache.rglob("*") if path.is_file()} <= {".lock"}
    assert [start(), start()] == ["compiler", "cache"]


@pytest.mark.parametrize(
    ("owner", "name"), [(sys.implementation, "cache_tag"), (np, "__version__"), (numba, "__version__")]
)
def test_two_installations_keep_each_their_own_files(cache, monkeypatch, owner, name):
    start()
    ours = {path: path.read_bytes() for path in cache.rglob("*.nb[ci]")}
    with monkeypatch.context() as patch:
        patch.setattr(owner, name, getattr(owner, name) + "1")
        patch.setattr("bee_envs.engine.compiler.shortcuts.cache._names_in_use", set())
        other_bytecode = triple.__code__.replace(co_consts=(*triple.__code__.co_consts, "unused"))
        patch.setattr(triple, "__code__", other_bytecode)
        assert start() == "compiler"
    assert len(ours) == 2 and all(path.read_bytes() == data for path, data in ours.items())
    assert start() == "cache"


def test_kernels_from_one_factory_do_not_delete_each_other():
    def times(factor):
        return kernel(lambda number: factor * number)

    assert [start(times(factor), 1, factor) for factor in (2, 3, 2)] == ["compiler", "compiler", "cache"]


def test_a_named_tuple_whose_fields_change_places_is_compiled_again():
    @kernel
    def width(box):
        return box.width

    for fields, expected in [(("width", "height"), 1), (("height", "width"), 2)]:
        box = NamedTuple("Box", [(field, int) for field in fields])(1, 2)
        assert start(width, box, expected) == "compiler"


def test_an_overload_without_a_source_file_is_never_taken_from_another_process():
    from bee_envs.engine.compiler import linker

    scope = {"__name__": "notebook"}
    exec("def helper(number): return number", scope)
    first = linker._describe(scope["helper"])
    linker._hash_source.cache_clear()
    assert linker._describe(scope["helper"]) != first


def test_an_edit_compiles_only_what_lies_above_it(tmp_path, monkeypatch):
    steps = "    number = scramble(number) // (number | 1)\n" * 40
    source = (
        f"from bee_envs.engine import jit, scramble\n@jit\ndef large(number):\n{steps}    return number\n"
    )
    (tmp_path / "large_rules.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    large = importlib.import_module("large_rules").large

    def compiled_for(extra):
        small = jit(lambda number: large(number) + extra)
        with numba.core.event.install_recorder("numba:compile") as recorder:
            start(kernel(lambda number: small(number)), 5, large(5) + extra)
        return {event.data["dispatcher"].py_func.__name__ for _, event in recorder.buffer}

    assert "large" in compiled_for(1)
    assert compiled_for(2) == {"<lambda>"}
