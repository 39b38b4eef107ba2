"""Connected groups among up to 63 pieces that lie anywhere. A set of pieces is a word, a bit a piece."""

from bee_envs.engine import Array, each_bit, inline


@inline
def adjacent_pieces(touching: Array, pieces: int) -> int:
    """Find the pieces that are next to any of `pieces`.

    Args:
        touching: An int64 for each piece, with one bit for each piece that is next to it.
        pieces: One bit for each piece to look around.

    Returns:
        One bit for each piece found. That includes those of `pieces` that are next to one another.
    """
    near = 0
    for piece in each_bit(pieces):
        near |= touching[piece]
    return near


@inline
def connected_pieces(touching: Array, among: int, start: int) -> int:
    """Find the pieces of `start`, and all of `among` that connect to them through `among`.

    Args:
        touching: An int64 for each piece, with one bit for each piece that is next to it.
        among: One bit for each piece that the group may spread over, such as those of one colour.
        start: One bit for each piece that it spreads from.

    Returns:
        One bit for each piece of the group.

    Example:
        >>> in_a_row = [0b010, 0b101, 0b010]
        >>> bin(connected_pieces(in_a_row, among=0b011, start=0b001))
        '0b11'
    """
    group = frontier = start
    while frontier:
        frontier = adjacent_pieces(touching, frontier) & among & ~group
        group |= frontier
    return group
