"""The arithmetic of `--algo zero`: its network and gradients against torch's, and its targets by hand."""

import numpy as np
import pytest
import torch

import bee_envs
from bee_agents.networks import sparse
from bee_envs.engine import kernel, new_records
from bee_training.zero import gradients
from bee_training.zero.gradients import Lesson, Optimiser, add_gradient, learn
from bee_training.zero.samples import NONE, WIN_BONUS, History, new_samples, write_targets

GAME = bee_envs.load("connect_four")
ROWS, ACTIVE = 24, 9


def random_problem():
    """Some errors are beyond Huber's limit, some ids repeat within a sample, and the last ids are unused."""
    rng, count = np.random.default_rng(0), sparse.weight_count(GAME)
    weights = rng.normal(0, 0.25, count).astype(np.float32)
    means, squares, gradient = np.zeros((3, count), np.float32)
    coverage, is_touched = np.zeros(count // sparse.WIDE, np.float32), np.zeros(GAME.feature_set.size, bool)
    samples = new_samples(GAME, ROWS)
    samples.ids[:] = rng.integers(GAME.feature_set.size - 2, size=len(samples.ids))
    samples.amounts[:] = rng.normal(size=len(samples.ids))
    rows = samples.rows
    rows["start"], rows["count"], rows["players"] = ACTIVE * np.arange(ROWS), ACTIVE, rng.integers(1, 8, ROWS)
    rows["lead_input"], rows["target"] = rng.uniform(-1, 1, ROWS), rng.normal(0, 2, ROWS)
    return Optimiser(weights, means, squares, coverage, gradient, is_touched), samples


def torch_outputs(parts, samples):
    ids, amounts = (torch.tensor(each[: ROWS * ACTIVE]).view(ROWS, ACTIVE) for each in samples[2:4])
    players, leads = (torch.tensor(samples.rows[name].copy()) for name in ("players", "lead_input"))
    table = torch.cat([part.view(-1, sparse.WIDE) for name, part in parts.items() if "features." in name])
    first = (table[ids.long()] * amounts[..., None]).sum(1) + parts["first.bias"]
    first = first + parts["first.players"][players.long() - 1] + leads[:, None] * parts["first.lead"]
    second = (first.relu() @ parts["second.weight"] + parts["second.bias"]).relu()
    return second @ parts["head.weight"] + parts["head.bias"]


def torch_loss(parts, samples):
    targets = torch.tensor(samples.rows["target"].copy())
    outputs = torch_outputs(parts, samples)
    return torch.nn.functional.huber_loss(outputs, targets, reduction="sum", delta=gradients.LARGEST_ERROR)


def as_torch(weights):
    return {
        name: torch.tensor(part, requires_grad=True) for name, part in sparse.split(GAME, weights).items()
    }


@kernel
def _add_each(optimiser, samples, errors):
    for row in range(len(errors)):
        errors[row] = add_gradient(optimiser, samples, samples.rows[row])


def test_values_and_gradients_agree_with_autograd():
    (optimiser, samples), errors = random_problem(), np.zeros(ROWS)
    GAME.compile(_add_each)(optimiser, samples, errors)
    parts = as_torch(optimiser.weights)
    outputs = torch_outputs(parts, samples).detach().numpy()
    assert errors + samples.rows["target"] == pytest.approx(outputs, abs=1e-4)
    assert np.abs(errors).min() < gradients.LARGEST_ERROR < np.abs(errors).max()
    torch_loss(parts, samples).backward()
    for name, ours in sparse.split(GAME, optimiser.gradient).items():
        assert ours.any() and ours == pytest.approx(parts[name].grad.numpy(), abs=2e-4), name


def test_adam_agrees_with_torch_where_a_feature_is_active_and_leaves_the_others():
    optimiser, samples = random_problem()
    before, parts = optimiser.weights.copy(), as_torch(optimiser.weights)
    lesson = Lesson(rate=0.01, weight_decay=0.0, batch_size=ROWS, epochs=3)
    GAME.compile(learn)(optimiser, samples, lesson, np.arange(ROWS, dtype=np.int32), np.zeros(1, np.int64))
    adam = torch.optim.Adam(parts.values(), eps=gradients.EPSILON)
    for step in range(1, 4):
        adam.param_groups[0]["lr"] = lesson.rate * (1 - gradients.MOMENTUM**step)  # ours warms up instead
        adam.zero_grad()
        torch_loss(parts, samples).backward()
        adam.step()
    for name, ours in sparse.split(GAME, optimiser.weights).items():
        assert ours == pytest.approx(parts[name].detach().numpy(), abs=2e-5), name
    assert np.abs(optimiser.weights - before).max() > 0.004 and not optimiser.gradient.any()
    assert np.array_equal(optimiser.weights[-2 * sparse.WIDE :], before[-2 * sparse.WIDE :])


def test_targets_follow_the_seats_own_moves_and_forgive_exploring():
    end, scale, decay = GAME.new_state(0), 4.0, 0.5
    for column in (0, 1, 0, 1, 0, 1, 0):
        end.apply(column)
    samples, history = new_samples(GAME, 4), new_records(History)
    rows = samples.rows
    rows["previous"], history["last"][0, :2] = [NONE, 0, NONE, 1], [3, 2]
    rows["meets_luck"], rows["banked"] = [True, False, True, True], [1, 0, 0, 0]
    rows["best"], rows["played"] = [9, 6, 9, 3], [9, 5, 9, 1]
    write_targets(end.records[0], GAME.rules[0], samples, history[0], scale, decay)
    won = WIN_BONUS * scale
    # The two later moves gave away 2 and 1, which the first gets back before its return is blended.
    first = 6 + decay * (won + 2 + 1 - 6) - 1
    assert (rows["target"] * scale).tolist() == [first, 3, -won, won]
