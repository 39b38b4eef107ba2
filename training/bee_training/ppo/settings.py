"""The settings of `--algo ppo`."""

from typing import Any, Self

from pydantic import Field, model_validator

from bee_training.learner import Settings


class PpoSettings(Settings):
    #: A fixed agent for the other seats, in place of self-play.
    opponent: str | None = None
    #: The share of the slots that have the game's own player count, when counts are mixed.
    main_share: float = Field(0.75, ge=0, le=1)
    #: Many games at once spread Python's cost, which is paid for each step of each opponent's turn.
    n_envs: int = Field(1024, ge=2, le=4096)
    n_steps: int = Field(16, ge=1, le=1024)
    batch_size: int = Field(512, ge=2)
    #: New steps cost little more than a second pass over old ones, and teach more.
    n_epochs: int = Field(1, ge=1, le=100)
    #: It falls to 0 over the run.
    learning_rate: float = Field(0.003, gt=0, le=1)
    gamma: float = Field(1.0, ge=0, le=1)
    gae_lambda: float = Field(0.9, ge=0, le=1)
    ent_coef: float = Field(0.03, ge=0)

    @model_validator(mode="after")
    def _check_batches(self) -> Self:
        steps = self.n_envs * self.n_steps
        if steps % self.batch_size:
            raise ValueError(f"batch_size must divide n_envs × n_steps, which is {steps}")
        return self

    def for_sb3(self) -> dict[str, Any]:
        """Those that MaskablePPO takes as they are."""
        return self.model_dump(
            include={"n_steps", "batch_size", "n_epochs", "gamma", "gae_lambda", "ent_coef"}
        )
