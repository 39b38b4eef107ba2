"""The picture of all that is in Planet Bee's box."""

from collections import Counter

from bee_envs.drawing import INK, MUTED, Gallery, fit_hexes
from bee_envs.engine import Game, counted
from bee_envs.games.planet_bee.artwork import RADIUS, draw_emblem, draw_hex, draw_on_top, draw_tile
from bee_envs.games.planet_bee.captions import harvest_name
from bee_envs.games.planet_bee.components import PlanetBeeConfig, outlines, species_of
from bee_envs.games.planet_bee.render import draw_objective, draw_space
from bee_envs.games.planet_bee.state import CARDS, FLOWER, HABITAT, WORDS
from bee_envs.placement import read_drawing

DOME_WIDTH, DOME_HEIGHT = 400, 350
TILE_SCALE = 0.8


def _draw_domes(gallery: Gallery, config: PlanetBeeConfig) -> None:
    gallery.heading("The dome", "dome")
    sides = config.components.dome
    for players, rows in (("2 or 3", sides.two_or_three_players), ("4", sides.four_players)):
        marks = read_drawing(rows)
        dark = sum(mark[0] == "d" for mark in marks.values())
        caption = f"{players} players: {counted(len(marks), 'space')}, {dark} dark"
        x, y, scale = fit_hexes(marks, RADIUS, DOME_WIDTH, DOME_HEIGHT - 16, 1)
        with gallery.piece(DOME_WIDTH, DOME_HEIGHT, caption), gallery.at(x, y + 8, scale):
            for cell, mark in marks.items():
                draw_space(gallery, cell, mark)


def _draw_tiles(gallery: Gallery, config: PlanetBeeConfig) -> None:
    for shape in config.components.shapes:
        gallery.heading(f"Ecosystem tiles, {shape.name}: {len(shape.tiles)}", "shapes")
        rows = len({r for _, r in shape.cells})
        width, height = (94, 36 + 29 * rows) if len(shape.cells) < 3 else (134, 30 + 29 * rows)
        for tile, copies in Counter(shape.tiles).items():
            with gallery.piece(width, height, tile, copies=copies):
                draw_tile(gallery, shape.cells, tile.split(), (4, 14, width - 8, height - 16), TILE_SCALE)


def _draw_development_board(gallery: Gallery, config: PlanetBeeConfig) -> None:
    box, cells = config.components, outlines(config)
    gallery.heading(
        "Development tiles, over the costs of their first slots", "development_tiles", "slot_costs"
    )
    for names, cost in zip(box.development_tiles, box.slot_costs, strict=True):
        with gallery.piece(134, 146, ", ".join(names), f"{cost} water"):
            height = 138 / len(names)
            for index, name in enumerate(names):
                frame = (4, 5 + index * height, 126, height - 2)
                draw_tile(gallery, cells[name], [None] * len(cells[name]), frame, TILE_SCALE)

    gallery.heading("Water track and harvests", "water_track", "harvest_tiles", "final_harvest")
    track = box.water_track
    covers = f"{track.covered_for_three} are covered with 3 players, and {track.covered_for_two} with 2"
    with gallery.piece(418, 44, f"{counted(track.spaces, 'space')}; {covers}"):
        pitch = min(28, 400 / track.spaces)
        for space in range(track.spaces):
            gallery.circle(9 + pitch * (space + 0.5), 22, 0.42 * pitch, "white", stroke=INK)
    harvests = [*((kind, "Harvest tile") for kind in box.harvest_tiles), (box.final_harvest, "On the board")]
    for kind, where in harvests:
        with gallery.piece(150, 44, where):
            gallery.text(75, 22, harvest_name(kind), 13, "middle", font_weight="bold")


def _draw_supplies(gallery: Gallery, config: PlanetBeeConfig) -> None:
    box = config.components
    gallery.heading("Animals, bees and springs", "animals", "bees_per_colour", "springs")
    for habitat, (name, species) in zip(WORDS[HABITAT:], species_of(config).items(), strict=False):
        terms = f"{species.cost} oxygen, {counted(species.points, 'point')}"
        x, y, scale = fit_hexes(species.cells, RADIUS, 126, 84, 1)
        with gallery.piece(134, 100, name, terms, copies=species.supply), gallery.at(x + 4, y + 12, scale):
            for cell in species.cells:
                draw_hex(gallery, cell, habitat)
            draw_on_top(gallery, species.cells, name)
    for colour in WORDS[FLOWER:HABITAT]:
        with gallery.piece(134, 100, f"{colour} bees", "", copies=box.bees_per_colour), gallery.at(46, 54):
            for cell in (pair := [(0, 0), (1, 0)]):
                draw_hex(gallery, cell, colour)
            draw_on_top(gallery, pair, "bee")
    with gallery.piece(134, 100, "spring", f"{box.income.spring} water", copies=box.springs):
        draw_emblem(gallery, "spring", 67, 54, 1.6)


def draw_svg(game: Game) -> str:
    gallery = Gallery(game)
    for draw in (_draw_domes, _draw_tiles, _draw_development_board, _draw_supplies):
        draw(gallery, game.config)
    gallery.heading("Objective cards", "objectives")
    for number in range(1, len(CARDS) + 1):
        with gallery.piece(276, 72):
            draw_objective(gallery, number, 276)
            gallery.text(10, 34, f"card {number}", 9, fill=MUTED)
    return gallery.close()
