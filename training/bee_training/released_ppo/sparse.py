"""The first and the last layer of a policy, without the arithmetic on zeros that is most of their cost.

About a tenth of an observation is not zero, and fewer of the actions are legal. These kernels run on the
processor; other devices are quick enough at the dense products.
"""

from typing import Any, NamedTuple

import numba
import numpy as np
import torch
from torch import Tensor, nn

from bee_envs.engine import Array, Float32s, Int64s, kernel
from bee_envs.engine.compiler.linker import Linker

_compile = Linker("policy", {}).compile


class Places(NamedTuple):
    """Where a matrix is not zero, in reading order."""

    rows: Tensor
    columns: Tensor


@kernel
def _count_nonzero(flat: Array) -> int:
    count = 0
    for index in range(len(flat)):
        count += flat[index] != 0
    return count


@kernel
def _list_nonzero(matrix: Array, rows: Int64s, columns: Int64s, values: Float32s) -> None:
    """The lists need one spare place, which saves a branch that is hard to predict."""
    count = 0
    for row in range(len(matrix)):
        first, entries = count, matrix[row]
        for column in range(len(entries)):
            columns[count] = column
            count += entries[column] != 0
        for n in range(first, count):
            rows[n], values[n] = row, entries[columns[n]]


@kernel
def _add_rows(targets: Int64s, sources: Int64s, factors: Float32s, matrix: Float32s, sums: Float32s) -> None:
    for n in range(len(targets)):
        total, factor, row = sums[targets[n]], factors[n], matrix[sources[n]]
        for unit in range(len(total)):
            total[unit] += factor * row[unit]


@numba.njit(fastmath=True)  # a sum is vectorised only if it may be reordered
def _dot(first: Float32s, second: Float32s) -> np.float32:
    total = np.float32(0)
    for unit in range(len(first)):
        total += first[unit] * second[unit]
    return total


@kernel
def _dot_rows(rows: Int64s, columns: Int64s, left: Float32s, right: Float32s, products: Float32s) -> None:
    for n in range(len(rows)):
        products[n] = _dot(left[rows[n]], right[columns[n]])


def _arrays(*tensors: Tensor) -> list[Array]:
    return [tensor.detach().contiguous().numpy() for tensor in tensors]


def _entries(matrix: Tensor) -> tuple[Places, Tensor]:
    (array,) = _arrays(matrix)
    room = _compile(_count_nonzero)(array.ravel()) + 1
    rows, columns, values = (
        torch.empty(room, dtype=kind) for kind in (torch.int64, torch.int64, torch.float32)
    )
    _compile(_list_nonzero)(array, *_arrays(rows, columns, values))
    return Places(rows[:-1], columns[:-1]), values[:-1]


def _sum_rows(count: int, targets: Tensor, sources: Tensor, factors: Tensor, matrix: Tensor) -> Tensor:
    """`count` rows, to each of `targets` of which a factor times a row of `matrix` has been added."""
    sums = torch.zeros(count, matrix.shape[1])
    _compile(_add_rows)(*_arrays(targets, sources, factors, matrix, sums))
    return sums


class _FromSparse(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor) -> Tensor:
        (rows, columns), values = _entries(inputs)
        context.transposed = inputs.shape[1], columns, rows, values
        return _sum_rows(len(inputs), rows, columns, values, weight.T)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[None, Tensor]:
        count, columns, rows, values = context.transposed
        return None, _sum_rows(count, columns, rows, values, gradients[0]).T


class _ToSparse(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
        context.save_for_backward(inputs, weight, rows, columns)
        products = torch.empty(len(rows))
        _compile(_dot_rows)(*_arrays(rows, columns, inputs, weight, products))
        return products

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None, None]:
        inputs, weight, rows, columns = context.saved_tensors
        of_inputs = _sum_rows(len(inputs), rows, columns, gradients[0], weight)
        return of_inputs, _sum_rows(len(weight), columns, rows, gradients[0], inputs), None, None


def _has_kernels(tensor: Tensor) -> bool:
    return tensor.is_cpu


def from_sparse(layer: nn.Linear, inputs: Tensor) -> Tensor:
    """`layer(inputs)`, for inputs that are mostly zero and need no gradient."""
    return _FromSparse.apply(inputs, layer.weight) + layer.bias if _has_kernels(inputs) else layer(inputs)


def to_sparse(layer: nn.Linear, inputs: Tensor, wanted: Tensor) -> tuple[Places, Tensor]:
    """The places where `wanted` is not zero, and the entries of `layer(inputs)` there."""
    if not _has_kernels(inputs):
        places = Places(*wanted.nonzero().T)
        return places, layer(inputs)[places.rows, places.columns]
    places, _ = _entries(wanted.float())
    return places, _ToSparse.apply(inputs, layer.weight, *places) + layer.bias.index_select(0, places.columns)
