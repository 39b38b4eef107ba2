"""Puts every installed game into Gymnasium's and PettingZoo's registries, without importing any of them."""

import gymnasium
import pettingzoo

from bee_envs.engine.registry import installed_games


def register_games() -> None:
    for name, versions in installed_games().items():
        for version in sorted(versions):
            _register(f"{name}-v{version}")


def _register(game: str) -> None:
    env_id = f"bee_envs/{game}"
    if env_id in gymnasium.registry:
        return
    gymnasium.register(
        env_id,
        entry_point="bee_envs.adapters.gym_env:OneSeatEnv",
        vector_entry_point="bee_envs.adapters.gym_vector:OneSeatVectorEnv",
        kwargs={"game": game},
    )
    pettingzoo.register("aec", env_id, "bee_envs.adapters.aec:env", kwargs={"game": game})
    pettingzoo.register("parallel", env_id, "bee_envs.adapters.aec:parallel_env", kwargs={"game": game})
