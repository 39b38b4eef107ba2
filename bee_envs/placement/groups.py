"""Connected groups among up to 63 pieces that lie anywhere. A set of pieces is a word, a bit a piece."""

from bee_envs.engine import Array, each_bit, inline


@inline
def adjacent_pieces(touching: Array, pieces: int) -> int:
    """The pieces next to any of `pieces`, where `touching[p]` holds those next to piece p."""
    near = 0
    for piece in each_bit(pieces):
        near |= touching[piece]
    return near


@inline
def connected_pieces(touching: Array, among: int, start: int) -> int:
    """The pieces of `start`, and all of `among` that connect to them through `among`."""
    group = frontier = start
    while frontier:
        frontier = adjacent_pieces(touching, frontier) & among & ~group
        group |= frontier
    return group
