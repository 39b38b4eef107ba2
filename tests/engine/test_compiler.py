"""The shortcuts through Numba give what Numba would, and tell how compiling goes."""

import ast
import gc
import itertools
from pathlib import Path
from typing import Annotated

import numba
import numpy as np
import pytest

from bee_envs.engine import Int16s, Record, compile_seconds, jit, kernel, new_records
from bee_envs.engine.compiler import progress
from bee_envs.engine.compiler.linker import TESTED_RELEASES, Linker
from bee_envs.engine.compiler.shortcuts import units

ROOT = Path(__file__).parents[2]
NAMES = (f"compiler_test_{number}" for number in itertools.count())


@pytest.fixture(autouse=True)
def no_cache(monkeypatch):
    monkeypatch.setattr("bee_envs.engine.compiler.shortcuts.cache._writable_folder", lambda function: None)


@pytest.fixture(params=["merged", "apart"])
def compiled(request, monkeypatch):
    """Every callee is either merged into its caller, or a unit of machine code of its own."""
    size = 10**9 if request.param == "merged" else 0
    monkeypatch.setattr(units, "MERGED_SIZE", {False: size, True: size})
    return Linker(next(NAMES), {}).compile


class Grid(Record):
    cells: Annotated[Int16s, 3, 4]


@jit
def move(source, target, row, column):
    target[row, column] = source[column % 3, row] + source[row][-1]


@kernel
def shuffle_about(grids, plain, indices):
    for index in indices:
        move(grids[-1].cells, plain, index, index - 1)
        move(plain, grids[0].cells, index, np.uint8(3))


def test_elements_are_found_as_numpy_finds_them(compiled):
    def run(function):
        grids, plain = new_records(Grid, 2), np.arange(20).reshape(4, 5)
        grids["cells"] = np.arange(24).reshape(2, 3, 4)
        function(grids, plain, np.array([0, -1, 2, -3], np.int8))
        return grids["cells"].tolist(), plain.tolist()

    assert run(compiled(shuffle_about)) == run(shuffle_about)


@jit
def complain(number):
    print("given", number)
    if number:
        raise ValueError("not zero")


@jit
def with_a_closure(number):
    def doubled(value):
        return 2 * value

    return doubled(number)


@numba.njit
def allocating(number):
    return np.full(3, with_a_closure(number)).sum()


@kernel
def unusual(number):
    complain(number - 1)
    return allocating(number)


def test_printing_raising_closures_and_plain_numba_functions_work(compiled, capsys):
    run = compiled(unusual)
    assert run(1) == 6
    assert capsys.readouterr().out == "given 0\n"
    with pytest.raises(ValueError, match="not zero"):
        run(2)


@jit
def mistyped(grid):
    return grid.cells[0, 0] + "one"


def test_a_mistake_is_still_numbas_error_and_leaves_numba_as_it_was():
    def settings():
        return gc.get_threshold(), numba.types.BaseFunction.get_call_type

    before = settings()
    with pytest.raises(numba.TypingError, match=r"(?s)test_compiler\.py.*mistyped.*add"):
        Linker(next(NAMES), {}).compile(kernel(lambda grids: mistyped(grids[0])))(new_records(Grid))
    assert settings() == before
    assert compile_seconds() == compile_seconds()  # the clock has stopped


def test_compiling_is_reported_and_timed_and_running_is_not(monkeypatch, capsys):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    name, before = next(NAMES), compile_seconds()
    callee = jit(lambda number: number + 1)

    @kernel
    def _count(number):
        return callee(number)

    run = Linker(name, {}).compile(_count)
    assert run(1) == 2
    after, lines = compile_seconds(), capsys.readouterr().err.splitlines()
    assert after > before
    assert [line.partition(" (")[0] for line in lines] == [
        f"bee-envs: compiling {name} for this machine; no cache is writable",
        f"bee-envs: compiling {name}: count, 1 of 2 functions",
        f"bee-envs: compiling {name}: count, 2 of 2 functions",
    ]
    assert (run(2), compile_seconds(), capsys.readouterr().err) == (3, after, "")


def test_only_tested_releases_of_numba_are_allowed():
    (major, lowest), (_, highest) = min(TESTED_RELEASES), max(TESTED_RELEASES)
    assert f'"numba>={major}.{lowest},<{major}.{highest + 1}"' in (ROOT / "pyproject.toml").read_text()


def imported_names(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_only_the_compiler_reaches_inside_numba():
    inside = ("numba.core", "numba.np", "numba.cpython", "llvmlite")
    packages = [ROOT / "bee_envs", *ROOT.glob("*/bee_*")]
    sources = [path for package in packages for path in package.rglob("*.py")]
    importers = {path for path in sources if any(name.startswith(inside) for name in imported_names(path))}
    compiler = ROOT / "bee_envs" / "engine" / "compiler"
    assert importers and all(compiler in path.parents for path in importers), importers
