"""The picture of all that is in Petrichor's box."""

from collections import Counter

from bee_envs.drawing import INK, MUTED, PAPER, Gallery
from bee_envs.engine import Game, counted
from bee_envs.games.petrichor.actions import WEATHER_NAMES
from bee_envs.games.petrichor.artwork import draw_drop, draw_icon
from bee_envs.games.petrichor.captions import slashed
from bee_envs.games.petrichor.components import FIELD_NAMES, CropBox, PetrichorComponents
from bee_envs.games.petrichor.render import GROUNDS, POLLEN, TILE, WEATHER_FILLS, draw_label
from bee_envs.games.petrichor.state import CROP_NAMES, HONEY_CROPS

SQUARE = 34


def _notes(name: str, crop: CropBox) -> list[str]:
    """What a tile's label leaves out."""
    notes = [f"Solo priority {crop.priority:g}"]
    if crop.weather:
        notes.append(f"{counted(crop.sprouting_points, 'point')} while only sprouting")
    for prize, by_rank in (("Wheat tokens", crop.tokens), ("Honey", crop.honey)):
        if any(by_rank):
            notes.append(f"{prize} by rank: {slashed(by_rank)}")
    if name in HONEY_CROPS:
        notes.append(f"Holds {crop.pollen_limit} pollen, yields {crop.honey_yield} honey")
    return notes


def _draw_crops(gallery: Gallery, box: PetrichorComponents) -> None:
    gallery.heading("Tiles, with what they need and what they pay", "crops")
    for name in CROP_NAMES:
        crop = box.crops.get(name)
        notes, copies = (_notes(name, crop), crop.copies) if crop else (["Optional"], 1)
        with gallery.piece(TILE + 34, 70, *notes, copies=copies), gallery.at(4, 4):
            gallery.rect(0, 0, TILE, 60, "white", rx=8)
            draw_label(gallery, {"crop": name, "cell": ""})


def _draw_fields(gallery: Gallery, box: PetrichorComponents) -> None:
    gallery.heading("The field, and where the Bee starts", "fields")
    for players, name in enumerate(FIELD_NAMES, 1):
        layout = box.fields[name]
        caption = f"{counted(players, 'player')}: {counted(layout.honey_tiles, 'honey tile')}"
        width, height = SQUARE * max(map(len, layout.shape)), SQUARE * len(layout.shape)
        with gallery.piece(218, 152, caption), gallery.at(109 - width / 2, 76 - height / 2):
            for row, marks in enumerate(layout.shape):
                for column in (column for column, mark in enumerate(marks) if mark == "#"):
                    gallery.rect(
                        SQUARE * column, SQUARE * row, SQUARE - 3, SQUARE - 3, GROUNDS[""], rx=4, stroke=MUTED
                    )
            gallery.bee(SQUARE * (layout.bee[1] + 0.45), SQUARE * (layout.bee[0] + 0.5), 22)


def _draw_card(gallery: Gallery, word: str, copies: int, *captions: str) -> None:
    with gallery.piece(94, 70, *captions, copies=copies):
        gallery.rect(27, 14, 40, 50, WEATHER_FILLS.get(word, PAPER), rx=8, stroke=MUTED)
        if word == "bee":
            gallery.bee(47, 41, 26)
        else:
            draw_icon(gallery, 47, 39, "wheat" if word == "harvest" else word)


def _draw_cards(gallery: Gallery, box: PetrichorComponents) -> None:
    gallery.heading("Action cards", "cards.copies", "cards.five_player_copies")
    for weather, copies, more in zip(
        WEATHER_NAMES, box.cards.copies, box.cards.five_player_copies, strict=True
    ):
        _draw_card(gallery, weather, copies, weather, f"+{more} with five")
    gallery.heading("Solo cards", "solo.deck", "solo.bee_cards")
    for card, copies in Counter([*box.solo.deck, *box.solo.bee_cards]).items():
        _draw_card(gallery, card.split()[0], copies, card)


def _draw_tokens(gallery: Gallery, box: PetrichorComponents) -> None:
    keys = "drops", "voting.markers", "clouds.count", "pollen.tokens", "ants", "dice.count", "dice.faces"
    gallery.heading("Tokens and dice", *keys)
    with gallery.piece(110, 60, "drops a colour", copies=box.drops):
        draw_drop(gallery, 55, 34, 0)
    with gallery.piece(110, 60, "votes a colour", copies=box.voting.markers):
        gallery.rect(46, 25, 18, 18, PAPER, rx=3, stroke=INK)
    with gallery.piece(110, 60, "clouds", copies=box.clouds.count):
        draw_icon(gallery, 55, 36, "cloud", 0.6)
    with gallery.piece(110, 60, "pollen", copies=box.pollen.tokens):
        gallery.circle(55, 34, 10, POLLEN, stroke=INK)
    with gallery.piece(110, 60, "ants", copies=box.ants):
        draw_icon(gallery, 55, 34, "ant", 1.5)
    width = max(38 * len(box.dice.faces) + 40, 200)
    with gallery.piece(width, 60, "a die's faces: steps to the harvest", copies=box.dice.count):
        for face, steps in enumerate(box.dice.faces):
            gallery.rect(
                10 + 38 * face, 18, 33, 33, "white" if steps else GROUNDS["ripe"], rx=8, stroke=MUTED
            )
            gallery.text(26.5 + 38 * face, 34.5, steps or "H", 16, "middle", font_weight="bold")


def _draw_tables(gallery: Gallery, box: PetrichorComponents) -> None:
    gallery.heading("The Voting Wins track", "voting.points")
    for wins, points in enumerate(box.voting.points):
        with gallery.piece(64, 36, counted(wins, "win")):
            gallery.text(32, 20, points, 15, "middle", font_weight="bold")
    gallery.heading("Final points for honey, by rank", "honey.bonus")
    for label, points_by_rank in enumerate(box.honey.bonus, 2):
        with gallery.piece(218, 36, f"the row labelled {label}"):
            gallery.text(109, 20, slashed(points_by_rank), 15, "middle", font_weight="bold")


def draw_svg(game: Game) -> str:
    gallery = Gallery(game)
    for draw in (_draw_crops, _draw_fields, _draw_cards, _draw_tokens, _draw_tables):
        draw(gallery, game.config.components)
    return gallery.close()
