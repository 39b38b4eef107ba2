import subprocess
import sys

SCRIPT = """
import sys, bee_envs, gymnasium, pettingzoo
heavy = ("bee_envs.games.", "bee_envs.testing", "bee_agents", "torch", "pyspiel", "pygame", "PIL")
assert not [module for module in sys.modules if module.startswith(heavy)]
for name in bee_envs.available_games():
    for registry in (gymnasium.registry, pettingzoo.aec_registry, pettingzoo.parallel_registry):
        assert f"bee_envs/{name}-v0" in registry
bee_envs.testing.check_game, bee_envs.adapters.openspiel.load, bee_envs.placement.find_placements
assert bee_envs.__version__[0].isdigit() and not hasattr(bee_envs, "nothing")
import bee_training
assert "torch" not in sys.modules and "pyspiel" not in sys.modules
"""


def test_a_bare_import_registers_every_game_and_loads_none():
    done = subprocess.run([sys.executable, "-W", "error", "-c", SCRIPT], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
