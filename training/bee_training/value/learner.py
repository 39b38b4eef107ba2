"""`--algo value`: the network of `champion`, learnt by TD(λ) from games against itself."""

import copy
import itertools
import math
from collections.abc import Callable, Iterator

import numpy as np
import torch
from pydantic import Field
from torch import nn

from bee_agents.networks.correction import EXTRAS
from bee_agents.networks.tuning import correction_search
from bee_agents.networks.weights import Tensors
from bee_agents.search.beam import MAX_BEAM, MAX_CANDIDATES, Scope
from bee_benchmarks.workers import check_workers, spread
from bee_envs.engine import Game, Purpose, derive_seed, require
from bee_training.learner import Resources, Settings, Update, player_counts
from bee_training.tensors import live_state, load_state, save_state
from bee_training.value.self_play import Samples, SelfPlay, Style, Task

#: Pairs in a task. Its games take a few tenths of a second.
TASK_SAMPLES = 1024
#: The pairs that minibatches are drawn from, which are the latest. Each takes some 12 kB.
WINDOW = 24_576
#: Added to the variance of a field, so that one which hardly varies is not made too loud.
QUIETEST = 0.005


class ValueSettings(Settings):
    width: int = Field(96, ge=1, le=1024)
    #: The beam of self-play.
    beam: int = Field(6, ge=1, le=MAX_BEAM)
    #: The lines that the network compares at each turn.
    candidates: int = Field(8, ge=1, le=MAX_CANDIDATES)
    temperature: float = Field(0.02, ge=0, le=10)
    td_lambda: float = Field(0.6, ge=0, le=1)
    #: The weight of the network's correction in self-play, and so in the targets that build on it.
    trust: float = Field(0.95, gt=0, le=1)
    #: The weight of a played line's own error, where the error in its gap to its rival has 1.
    level_weight: float = Field(0.2, gt=0, le=100)
    #: How often a pair is learnt from, on average.
    reuse: float = Field(3.0, gt=0, le=100)
    batch_size: int = Field(256, ge=1, le=WINDOW)
    #: At the start. It falls to a twentieth over the run.
    learning_rate: float = Field(3e-3, gt=0, le=1)
    weight_decay: float = Field(0.05, ge=0, le=10)
    #: The network that plays is an average over about this share of the updates so far, since rival lines
    #: differ by less than the noise of a gradient step.
    averaging: float = Field(0.2, ge=0, le=1)


class ValueNetwork(nn.Module):
    """What `bee_agents.networks.correction` runs. Its inputs are centred and scaled, to learn faster."""

    centre: torch.Tensor
    gain: torch.Tensor
    scale: torch.Tensor

    def __init__(self, game: Game, width: int) -> None:
        super().__init__()
        inputs, second = game.observation_size + EXTRAS, max(width // 2, 1)
        self._fields = [math.prod(shape) for shape in game.observation_fields.values()] + [1] * EXTRAS
        self.first, self.second = nn.Linear(inputs, width), nn.Linear(width, second)
        self.value = nn.Linear(second, 2)
        for tensor in (self.value.weight, self.value.bias):
            nn.init.zeros_(tensor)
        nn.init.normal_(self.first.weight, std=0.01)
        self.register_buffer("centre", torch.zeros(inputs))
        self.register_buffer("gain", torch.ones(inputs))
        self.register_buffer("scale", torch.tensor([float(game.spec.search.lead_scale)]))

    def calibrate(self, inputs: torch.Tensor) -> None:
        """Make each field vary as much as any other. Otherwise a board's many cells drown a few counters."""
        self.centre.copy_(inputs.mean(0))
        fields = zip(
            self.gain.split(self._fields), inputs.var(0, correction=0).split(self._fields), strict=True
        )
        for gains, variances in fields:
            gains.fill_((variances.sum() + QUIETEST).rsqrt() if variances.any() else 1)

    def _first_layer(self) -> tuple[torch.Tensor, torch.Tensor]:
        """Its weight and bias, for inputs as they come."""
        weight = self.first.weight * self.gain
        return weight, self.first.bias - weight @ self.centre

    def forward(self, inputs: torch.Tensor, estimates: torch.Tensor) -> torch.Tensor:
        hidden = nn.functional.linear(inputs, *self._first_layer()).relu()
        slope, offset = self.value(self.second(hidden).relu()).unbind(-1)
        return estimates * (1 + slope) + self.scale * offset

    def export(self) -> Tensors:
        tensors = dict(zip(("hidden.0.weight", "hidden.0.bias"), self._first_layer(), strict=True))
        tensors |= {"hidden.1.weight": self.second.weight, "hidden.1.bias": self.second.bias}
        tensors |= {"value.weight": self.value.weight, "value.bias": self.value.bias, "scale": self.scale}
        return save_state(tensors.items())


class ValueLearner:
    agent = "champion"
    settings_type = ValueSettings
    #: The learning curve shows the network alone, since a search would take the training's time.
    quick_settings = "simulations=0,trust=1"

    def __init__(self, game: Game, settings: ValueSettings, seed: int, resources: Resources) -> None:
        self._settings, self._device, self._seed = settings, resources.device, seed
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            self._network = ValueNetwork(game, settings.width).to(self._device)
        self._average = copy.deepcopy(self._network).requires_grad_(False)
        self._optimizer = torch.optim.AdamW(
            self._network.parameters(), weight_decay=settings.weight_decay, fused=True
        )
        self._rng = np.random.default_rng(seed)
        shapes = (2, len(self._network.centre)), (2,), (2,)
        self._window = [torch.empty((WINDOW, *shape), device=self._device) for shape in shapes]
        self._seen, self._updates = 0, torch.zeros(())
        games = player_counts(game, settings)
        scope = Scope(settings.beam, settings.candidates, True)
        style = Style(scope, settings.temperature, settings.td_lambda, settings.trust)
        workers = None if resources.ray else check_workers(resources.workers, None)
        self.search = correction_search(game)
        self._warm_ups = workers or 1
        tasks = self._tasks([other.num_players == game.num_players for other in games])
        self._results = spread(SelfPlay(games, style), tasks, workers, resources.ray)

    def _tasks(self, is_own: list[bool]) -> Iterator[Task]:
        """After the warm-up, half are at the game's own player count, and the other counts share the rest."""
        yield from [Task(0, 0, self.weights(), pairs=1)] * self._warm_ups
        others = itertools.cycle([n for n, own in enumerate(is_own) if not own] or [0])
        for number in itertools.count():
            game = next(others) if number % 2 else is_own.index(True)
            yield Task(game, derive_seed(self._seed, Purpose.TRAINING, number), self.weights(), TASK_SAMPLES)

    def begin(self) -> None:
        pass

    def warm_up(self) -> None:
        for _ in range(self._warm_ups):
            next(self._results)
        self._warm_ups = 0

    def _remember(self, samples: Samples) -> None:
        rows = (self._seen + torch.arange(len(samples.targets), device=self._device)) % WINDOW
        for column, array in zip(self._window, samples, strict=True):
            # Ray hands over read-only arrays, which torch warns of.
            column[rows] = torch.from_numpy(np.require(array, requirements="W")).to(self._device)
        self._seen += len(rows)
        if not self._network.centre.any():
            for network in (self._network, self._average):
                network.calibrate(self._window[0][rows].flatten(0, 1))

    def _learn_minibatch(self) -> torch.Tensor:
        drawn = self._rng.integers(min(self._seen, WINDOW), size=self._settings.batch_size)
        rows = torch.from_numpy(drawn).to(self._device)
        inputs, estimates, targets = (column.index_select(0, rows) for column in self._window)
        played, rival = ((self._network(inputs, estimates) - targets) / self._network.scale).unbind(1)
        level, gap = (
            nn.functional.huber_loss(error, torch.zeros_like(error), delta=2.0)
            for error in (played, rival - played)
        )
        loss = self._settings.level_weight * level + gap
        self._optimizer.zero_grad()
        loss.backward()
        self._optimizer.step()
        return loss.detach()

    def update(self, stopped: Callable[[], bool], elapsed: float) -> Update | None:
        """One task's games, and the gradient steps that they pay for."""
        if stopped():
            return None
        self.warm_up()
        settings, (samples, games, chosen) = self._settings, next(self._results)
        count = len(samples.targets)
        require(count, "this game has no position to learn from: it ends with its first turn")
        self._remember(samples)
        self._optimizer.param_groups[0]["lr"] = settings.learning_rate * (1 - 0.95 * elapsed)
        steps = max(round(settings.reuse * count / settings.batch_size), 1)
        loss = torch.stack([self._learn_minibatch() for _ in range(steps)]).mean()
        self._updates += 1
        share = 1 / (1 + settings.averaging * float(self._updates))
        for average, latest in zip(self._average.parameters(), self._network.parameters(), strict=True):
            average.lerp_(latest.detach(), share)
        missed = np.abs(samples.targets - samples.estimates).mean()
        figures = {"train/loss": float(loss), "games/estimate_error": float(missed)}
        return Update(count, games, figures, chosen)

    def weights(self) -> Tensors:
        return self._average.export()

    def _live_state(self) -> Iterator[tuple[str, torch.Tensor]]:
        yield from live_state(self._network, self._optimizer)
        yield "updates", self._updates
        yield from self._average.state_dict(prefix="average.").items()

    def state(self) -> Tensors:
        return save_state(self._live_state())

    def restore(self, state: Tensors) -> None:
        load_state(self._live_state(), state)

    def close(self) -> None:
        self._results.close()
