"""The compile cache, in real processes, on a copy of the library with a tiny plug-in game."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

import bee_envs
from bee_envs.engine import hooks, kernel
from bee_envs.engine.compiler.linker import Linker

#: A package of its own that defines a kernel, as the agents' package does.
PROBE = {
    "__init__.py": """
from bee_envs.engine import kernel, points_of, stepping
from probe import helpers

@kernel
def play(states, rules):
    stepping.deal(states[0], rules[0], 0)
    stepping.step(states[0], rules[0], 0)
    helpers.add_digit(states[0])
    return points_of(states[0], 0), states[0].total
""",
    "helpers.py": """
from bee_envs.engine import below, jit

@jit
def add_digit(state):
    state.points[0, 0] += 1000
    state.total += 7
""",
}
SCRIPT = """
import os, sys
import bee_envs, probe

assert bee_envs.__file__.startswith(os.environ["PYTHONPATH"])
for name in sys.argv[1:]:
    game = bee_envs.load(name)
    play = game.compile(probe.play)
    print(*play(game.new_records(), game.rules), sum(play.stats.cache_hits.values()))
"""


class Result(NamedTuple):
    score: int = 1111
    total: int = 118
    cached: bool = True


class Site:
    """A folder that stands for site-packages, and a home."""

    def __init__(self, root):
        self.root, self.packages, self.home = root, root / "packages", root / "home"

    def add_game(self, name, padding):
        folder = self.packages / name
        folder.mkdir()
        shutil.copy(Path(__file__).with_name("tiny_game.py"), folder / "rules.py")
        self.edit(f"{name}/rules.py", 'NAME = "tiny"\nPADDING = 1', f'NAME = "{name}"\nPADDING = {padding}')
        (folder / "__init__.py").write_text(f"from {name}.rules import SPEC\n")
        (folder / "components.toml").write_text("[bonus]\nvalue = 0\n")
        metadata = self.packages / f"{name}-1.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
        (metadata / "entry_points.txt").write_text(f"[bee_envs.games]\n{name} = {name}\n")

    def edit(self, file, old, new):
        path = self.packages / file
        assert path.read_text().count(old) == 1
        path.write_text(path.read_text().replace(old, new))

    def start(self, *games, prefix=()):
        inherited = {
            key: value for key, value in os.environ.items() if not key.startswith(("NUMBA_", "XDG_"))
        }
        own = {"PYTHONPATH": str(self.packages), "HOME": str(self.home), "PYTHONDONTWRITEBYTECODE": "1"}
        command = [*prefix, sys.executable, "-c", SCRIPT, *games]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, env=inherited | own, cwd=self.home, text=True, **pipes)

    def run(self, *games, prefix=()):
        return finish(self.start(*games, prefix=prefix))

    def cache_files(self):
        return sorted(self.root.rglob("*.nb[ci]"))

    def empty_cache(self):
        for path in self.cache_files():
            path.unlink()


def finish(process):
    """Each game's result, and what was said on standard error."""
    output, notices = process.communicate(timeout=600)
    assert process.returncode == 0, notices
    return [Result(*map(int, line.split())) for line in output.splitlines()], notices


@pytest.fixture(scope="module")
def warmed(tmp_path_factory):
    """A site in which one process has run the game `tiny`, and what that process gave."""
    site = Site(tmp_path_factory.mktemp("site"))
    ignored = shutil.ignore_patterns("__pycache__", "games")
    shutil.copytree(Path(bee_envs.__file__).parent, site.packages / "bee_envs", ignore=ignored)
    site.home.mkdir()
    (site.packages / "probe").mkdir()
    for name, source in PROBE.items():
        (site.packages / "probe" / name).write_text(source)
    # No other field has these lengths, so Numba gives both games' records the same number in their processes.
    site.add_game("tiny", padding=5)
    site.add_game("wide", padding=6)
    return site, site.run("tiny")


@pytest.fixture
def site(warmed, tmp_path):
    """A copy of that site. Times are copied too, so its cache is warm."""
    shutil.copytree(warmed[0].root, tmp_path / "site")
    return Site(tmp_path / "site")


def test_the_first_process_compiles_and_says_so_and_the_second_loads(warmed, site):
    results, notices = warmed[1]
    assert results == [Result(cached=False)]
    assert notices.startswith(
        "bee-envs: compiling tiny for this machine; later runs load it from the cache\n"
    )
    assert site.run("tiny") == ([Result()], "")


@pytest.mark.parametrize(
    ("file", "old", "new", "score"),
    [
        (
            "bee_envs/engine/toolkit/header.py",
            "[seat, source] += points",
            "[seat, source] += points + 1",
            1112,
        ),
        (
            "bee_envs/engine/compiler/intrinsics.py",
            "lambda b, index: b.shl(I64(1)",
            "lambda b, index: b.shl(I64(3)",
            1131,
        ),
        ("bee_envs/placement/rows.py", "rows[y] |= bit(x)\n", "rows[y] |= bit(x + 1)\n", 1121),
        ("tiny/rules.py", "DIGIT = 100", "DIGIT = 200", 1211),
        ("probe/helpers.py", "+= 1000", "+= 2000", 2111),
    ],
    ids=["engine", "primitive", "placement", "game", "kernel's package"],
)
def test_an_edit_below_a_kernel_is_never_missed(site, file, old, new, score):
    before = site.cache_files()
    site.edit(file, old, new)
    (result,), _ = site.run("tiny")
    assert (result.score, result.cached) == (score, False)
    assert len(site.cache_files()) == len(before)  # the outdated files are gone


def test_edited_components_and_comments_do_not_recompile(site):
    site.edit("tiny/components.toml", "value = 0", "value = 5")
    site.edit("tiny/rules.py", "DIGIT = 100", "# A remark.\nDIGIT = 100")
    site.edit("probe/__init__.py", "@kernel", "# Another, beside the kernel itself.\n@kernel")
    assert site.run("tiny") == ([Result(1116, 123)], "")


@kernel
def no_lead(state, rules, player):
    return 0.0


@kernel
def call_by_name(states, rules):
    return no_lead(states[0], rules[0], 0)


@kernel
def call_as_hook(states, rules):
    return hooks.estimate(states[0], rules[0], 0)


@pytest.mark.parametrize("caller", [call_by_name, call_as_hook])
def test_jitted_code_may_not_call_a_kernel(caller):
    """A kernel from the cache has only its machine code, which cannot be linked into a caller."""
    linker = Linker("tests", {"estimate": no_lead})
    linker.compile(no_lead)
    with pytest.raises(TypeError, match="no_lead is a kernel"):
        linker.compile(caller)


def test_games_cached_by_separate_processes_load_together(site):
    # Too long for LLVM to inline, so that the two games' copies would meet if they shared a symbol.
    filler = "    state.turn += below(state.streams, 1, state.turn + 2)\n" * 20
    site.edit("probe/helpers.py", "+= 7\n", "+= 7\n" + filler)
    for name in ("tiny", "wide"):
        assert site.run(name)[0] == [Result(cached=False)]
    assert site.run("tiny", "wide") == ([Result()] * 2, "")


def test_processes_that_start_together_share_one_compile(site):
    site.empty_cache()
    processes = [site.start("tiny") for _ in range(3)]
    results = [finish(process)[0][0] for process in processes]
    assert sorted(results) == [Result(cached=False), Result(), Result()]


def test_a_plug_in_may_be_renamed(site):
    (site.packages / "tiny" / "rules.py").rename(site.packages / "tiny" / "renamed.py")
    site.edit("tiny/__init__.py", "tiny.rules", "tiny.renamed")
    assert site.run("tiny") == ([Result()], "")


def test_on_an_untested_numba_the_shortcuts_are_not_even_imported(site):
    site.edit("bee_envs/engine/compiler/linker.py", "TESTED_RELEASES = {", "TESTED_RELEASES = set() and {")
    shutil.rmtree(site.packages / "bee_envs" / "engine" / "compiler" / "shortcuts")
    results, notices = site.run("tiny")
    assert results == [Result(cached=False)] and "compiling tiny" in notices
    assert site.run("tiny") == ([Result()], "")


@pytest.fixture
def unprivileged(site):
    """The start of a command that obeys file modes, as root does not."""
    if os.name != "posix" or (os.geteuid() == 0 and not shutil.which("setpriv")):
        pytest.skip("no way to make a folder unwritable")
    yield ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []
    subprocess.run(["chmod", "-R", "u+w", site.root], check=True)


def test_a_read_only_install_uses_what_was_compiled_into_it(site, unprivileged):
    subprocess.run(["chmod", "-R", "a-w", site.root], check=True)
    assert site.run("tiny", prefix=unprivileged) == ([Result()], "")


def test_a_read_only_install_caches_in_the_home_or_else_nowhere(site, unprivileged):
    site.empty_cache()
    subprocess.run(["chmod", "-R", "a-w", site.root], check=True)
    results, notices = site.run("tiny", prefix=unprivileged)
    assert results == [Result(cached=False)]
    assert "no cache is writable" in notices and not site.cache_files()

    site.home.chmod(0o700)
    assert site.run("tiny", prefix=unprivileged)[0] == [Result(cached=False)]
    assert site.cache_files() and all(site.home in path.parents for path in site.cache_files())
