"""Where shapes fit, and which cells connect, on square and hex lattices. It knows no game.

- `shapes`: lattices, orientations and coordinates, in plain Python.
- `rows`: the jitted search on a table without edges; `groups`: connected pieces there.
- `hexboard`: the jitted search and connected groups on a hex board of up to 91 cells.
- `wide`: the 128-bit and SIMD values that those stand on.
"""

from bee_envs.placement.search import find_placements
from bee_envs.placement.shapes import HEX, PENTOMINOES, SQUARE, Cell, Lattice, hexagon

__all__ = ["HEX", "PENTOMINOES", "SQUARE", "Cell", "Lattice", "find_placements", "hexagon"]
