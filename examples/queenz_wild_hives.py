"""A house rule for Queenz: an area of orchids runs on through a hive."""

from bee_envs.engine import bit, inline, lowest_bit, variant
from bee_envs.games.queenz import scoring
from bee_envs.games.queenz.state import Seat
from bee_envs.placement import connected_pieces


@inline
def area_at(seat: Seat, colour: int, squares: int) -> int:
    """The area of `colour` that holds the first of `squares`. It runs through hives, which do not count."""
    orchids = seat.coloured[colour]
    return orchids & connected_pieces(seat.touching, orchids | seat.hive_squares, bit(lowest_bit(squares)))


SPEC = variant(
    "queenz",
    name="queenz_wild_hives",
    rule="Orchids of one colour that are joined through hives are one area. The hives do not count in it.",
    replace={scoring.area_at: area_at},
)
