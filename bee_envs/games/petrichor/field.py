"""Drops, clouds and ants. Only these functions move them, so that the sets and supplies stay in step."""

from bee_envs.engine import bit, count_bits, each_bit, has_bit, inline, jit, lowest_bit
from bee_envs.games.petrichor.state import (
    ANTHILL,
    FIRST_HONEY_CROP,
    Colour,
    Crop,
    PetrichorRules,
    PetrichorState,
)


@inline
def crop_at(state: PetrichorState, rules: PetrichorRules, cell: int) -> Crop:
    return rules.crops[state.tiles[cell].crop]


@inline
def is_honey_crop(crop: int) -> bool:
    return FIRST_HONEY_CROP <= crop < ANTHILL


@inline
def crop_cells(state: PetrichorState, rules: PetrichorRules) -> int:
    return rules.cells & ~state.anthill & ~state.lake


@inline
def is_growing(state: PetrichorState, rules: PetrichorRules, cell: int) -> bool:
    tile, crop = state.tiles[cell], crop_at(state, rules, cell)
    return tile.landed >= crop.drops and tile.germinated >= crop.pollen


@inline
def free_for_clouds(state: PetrichorState, rules: PetrichorRules) -> int:
    """Where a new cloud may go: nowhere, if the box has none."""
    return rules.cells & ~state.clouds if count_bits(state.clouds) < rules.clouds else 0


@inline
def has_drop(own: Colour) -> bool:
    """In the supply, or to be lifted."""
    return own.supply | own.loose | own.riding != 0


@jit
def land(state: PetrichorState, cell: int, colour: int, drops: int) -> None:
    """Put down drops that have left their last place. The Lake sends them home."""
    if has_bit(state.lake, cell):
        state.colours[colour].supply += drops
    elif drops:
        state.tiles[cell].drops[colour] += drops
        state.tiles[cell].landed += drops
        state.colours[colour].loose |= bit(cell)


@jit
def put_on_ant(state: PetrichorState, cell: int, colour: int) -> None:
    if has_bit(state.lake, cell):
        state.colours[colour].supply += 1
    else:
        state.empty_ants -= 1
        state.tiles[cell].carried[colour] += 1
        state.tiles[cell].landed += 1
        state.colours[colour].riding |= bit(cell)


@inline
def lose_drop(state: PetrichorState, rules: PetrichorRules, cell: int) -> None:
    state.tiles[cell].landed -= 1
    if not is_growing(state, rules, cell):
        state.developed &= ~bit(cell)


@jit
def pick_up(state: PetrichorState, rules: PetrichorRules, cell: int, colour: int) -> None:
    """Take one loose drop off a tile."""
    state.tiles[cell].drops[colour] -= 1
    if state.tiles[cell].drops[colour] == 0:
        state.colours[colour].loose &= ~bit(cell)
    lose_drop(state, rules, cell)


@jit
def take_off_ant(state: PetrichorState, rules: PetrichorRules, cell: int, colour: int) -> None:
    state.empty_ants += 1
    state.tiles[cell].carried[colour] -= 1
    if state.tiles[cell].carried[colour] == 0:
        state.colours[colour].riding &= ~bit(cell)
    lose_drop(state, rules, cell)


@inline
def shift_drop(state: PetrichorState, rules: PetrichorRules, source: int, target: int, colour: int) -> None:
    pick_up(state, rules, source, colour)
    land(state, target, colour, 1)


@inline
def clear_tile(state: PetrichorState, rules: PetrichorRules, cell: int) -> None:
    """Send home the drops, ants and germinated pollen of a harvested tile."""
    tile = state.tiles[cell]
    for colour in range(rules.colours):
        own = state.colours[colour]
        own.supply += tile.drops[colour] + tile.carried[colour]
        own.loose &= ~bit(cell)
        own.riding &= ~bit(cell)
        state.empty_ants += tile.carried[colour]
        tile.drops[colour] = tile.carried[colour] = 0
    state.box_pollen += tile.germinated
    tile.landed = tile.germinated = 0
    state.developed &= ~bit(cell)


@inline
def take_from_supply(own: Colour, wanted: int) -> int:
    """As many drops as are wanted, or all that are left."""
    drops = min(wanted, own.supply)
    own.supply -= drops
    return drops


@inline
def join_cloud(state: PetrichorState, cell: int, colour: int, drops: int) -> None:
    if drops:
        state.tiles[cell].cloud[colour] += drops
        state.tiles[cell].cloud_size += drops
        state.colours[colour].present |= bit(cell)
        state.clouds |= bit(cell)


@inline
def leave_cloud(state: PetrichorState, cell: int, colour: int, drops: int) -> None:
    """An empty cloud goes back to the box."""
    tile = state.tiles[cell]
    tile.cloud[colour] -= drops
    tile.cloud_size -= drops
    if tile.cloud[colour] == 0:
        state.colours[colour].present &= ~bit(cell)
    if tile.cloud_size == 0:
        state.clouds &= ~bit(cell)
        state.thunder &= ~bit(cell)


@jit
def rain_down(state: PetrichorState, cell: int, colour: int, drops: int) -> None:
    leave_cloud(state, cell, colour, drops)
    land(state, cell, colour, drops)


@jit
def empty_cloud(state: PetrichorState, rules: PetrichorRules, cell: int) -> None:
    for colour in range(rules.colours):
        rain_down(state, cell, colour, state.tiles[cell].cloud[colour])


@jit
def feed_cloud(state: PetrichorState, rules: PetrichorRules, cell: int, colour: int, wanted: int) -> None:
    """Add drops from the supply, if any are wanted; then the cloud may thunder or overflow."""
    join_cloud(state, cell, colour, take_from_supply(state.colours[colour], wanted))
    if state.tiles[cell].cloud_size >= rules.overflow_at:
        empty_cloud(state, rules, cell)
    elif state.tiles[cell].cloud_size >= rules.thunder_at:
        state.thunder |= bit(cell)


@jit
def move_cloud(state: PetrichorState, rules: PetrichorRules, source: int, target: int) -> None:
    """Clouds that meet merge into a thundercloud. `feed_cloud` must follow, to check its size."""
    if has_bit(state.thunder, source) or has_bit(state.clouds, target):
        state.thunder |= bit(target)
    for colour in range(rules.colours):
        drops = state.tiles[source].cloud[colour]
        leave_cloud(state, source, colour, drops)
        join_cloud(state, target, colour, drops)


@inline
def loose_cells(state: PetrichorState, rules: PetrichorRules) -> int:
    cells = 0
    for colour in range(rules.colours):
        cells |= state.colours[colour].loose
    return cells


@inline
def germinate(state: PetrichorState, rules: PetrichorRules, cell: int, most: int) -> None:
    """Move pollen from the box onto a tile, up to its limit."""
    room = crop_at(state, rules, cell).pollen_limit - state.tiles[cell].germinated
    pollen = min(most, state.box_pollen, room)
    state.tiles[cell].germinated += pollen
    state.box_pollen -= pollen


@jit
def load_ant(state: PetrichorState, rules: PetrichorRules, colour: int) -> None:
    pick_up(state, rules, lowest_bit(state.anthill), colour)
    put_on_ant(state, lowest_bit(state.anthill), colour)


@jit
def load_ants(state: PetrichorState, rules: PetrichorRules) -> bool:
    """Empty ants take the Anthill's loose drops. False, and none does, if the First Player must pick."""
    spare = state.tiles[lowest_bit(state.anthill)].drops
    total = colours = 0
    for colour in range(rules.colours):
        total += spare[colour]
        colours |= (spare[colour] > 0) * bit(colour)
    if total > state.empty_ants > 0 and count_bits(colours) > 1:
        return False
    for colour in each_bit(colours):
        while spare[colour] and state.empty_ants:
            load_ant(state, rules, colour)
    return True
