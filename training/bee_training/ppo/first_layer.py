"""The first layer's sums. On the processor they are jitted, since torch's backward pass sorts the rows."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from bee_agents.networks.sparse import WIDE
from bee_envs.engine import Float32s, Game, Int64s, add_to_row, inline, kernel, load_row, store_row
from bee_training.ppo.changes import Bags, Listing


@inline
def _add_bag(table: Float32s, bags: Bags, bag: int, sums: Any) -> Any:
    for at in range(bags.starts[bag], bags.starts[bag + 1]):
        sums = sums + load_row(table, WIDE * bags.rows[at], WIDE) * bags.amounts[at]
    return sums


@kernel
def _forward(table: Float32s, listing: Listing, owners: Int64s, before: Float32s, after: Float32s) -> None:
    for position in range(len(listing.features.starts) - 1):
        zeros = load_row(before, WIDE * position, WIDE)
        store_row(before, WIDE * position, _add_bag(table, listing.features, position, zeros))
    for move in range(len(owners)):
        sums = load_row(before, WIDE * owners[move], WIDE)
        store_row(after, WIDE * move, _add_bag(table, listing.changes, move, sums))


@inline
def _spread_bag(table: Float32s, bags: Bags, bag: int, gradient: Any) -> None:
    for at in range(bags.starts[bag], bags.starts[bag + 1]):
        add_to_row(table, WIDE * bags.rows[at], gradient * bags.amounts[at])


@kernel
def _backward(table: Float32s, listing: Listing, owners: Int64s, before: Float32s, after: Float32s) -> None:
    """The same arguments, as gradients. `before` is overwritten."""
    for move in range(len(owners)):
        gradient = load_row(after, WIDE * move, WIDE)
        add_to_row(before, WIDE * owners[move], gradient)
        _spread_bag(table, listing.changes, move, gradient)
    for position in range(len(listing.features.starts) - 1):
        _spread_bag(table, listing.features, position, load_row(before, WIDE * position, WIDE))


def _flat(tensor: Tensor) -> Float32s:
    return tensor.detach().contiguous().numpy().reshape(-1)


class _JittedSums(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, table: Tensor, game: Game, listing: Listing) -> tuple[Tensor, Tensor]:
        owners = listing.positions[listing.choices]
        context.kept = table.shape, game, listing, owners
        before = table.new_zeros(len(listing.features.starts) - 1, WIDE)
        after = table.new_empty(len(owners), WIDE)
        game.compile(_forward)(_flat(table), listing, owners, _flat(before), _flat(after))
        return before, after

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        (shape, game, listing, owners), (before, after) = context.kept, gradients
        table = before.new_zeros(shape)
        game.compile(_backward)(_flat(table), listing, owners, np.array(_flat(before)), _flat(after))
        return table, None, None


def sums_by_torch(table: Tensor, listing: Listing) -> tuple[Tensor, Tensor]:
    def add_up(bags: Bags) -> Tensor:
        rows, amounts, starts = (torch.as_tensor(part, device=table.device) for part in bags)
        return embedding_bag(
            rows, table, starts, mode="sum", per_sample_weights=amounts, include_last_offset=True
        )

    before = add_up(listing.features)
    owners = torch.as_tensor(listing.positions[listing.choices], device=table.device)
    return before, before[owners] + add_up(listing.changes)


def first_sums(table: Tensor, game: Game, listing: Listing) -> tuple[Tensor, Tensor]:
    """A row for each position, and one for the end of each move."""
    return _JittedSums.apply(table, game, listing) if table.is_cpu else sums_by_torch(table, listing)
