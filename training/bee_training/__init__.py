"""Training for the bee games. Names are imported on first use, since some need the `train` extra."""

from typing import TYPE_CHECKING, Any

from bee_envs.support.errors import import_extra

if TYPE_CHECKING:
    from bee_training.ppo.environment import make_policy_env
    from bee_training.ppo.policy import ChangesPolicy
    from bee_training.trainer import train
    from bee_training.vec_env import make_vec_env

__all__ = ["ChangesPolicy", "make_policy_env", "make_vec_env", "train"]

_MODULES = {
    "ChangesPolicy": "ppo.policy",
    "make_policy_env": "ppo.environment",
    "make_vec_env": "vec_env",
    "train": "trainer",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_extra(f"{__name__}.{_MODULES[name]}", "train"), name)
