"""`bee components`"""

import dataclasses
import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from bee_app.shared import (
    AsJson,
    ComponentsFile,
    GameName,
    Players,
    Settings,
    load_game,
    options_and_values,
    print_json,
    print_table,
)
from bee_envs.drawing.pixels import to_png
from bee_envs.engine import BadInputError, Game, counted, require
from bee_envs.engine.box.review import Review, review_box
from bee_envs.engine.registry import find_spec
from bee_envs.support.files import replacing

#: The status of any other refusal.
HAS_MISTAKES = 2
LONGEST_VALUE = 100


def command(
    game_name: GameName,
    check: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Check an edited file, or a list as CSV, instead.")
    ] = None,
    players: Players = None,
    settings: Settings = None,
    components: ComponentsFile = None,
    as_json: AsJson = False,
    csv: Annotated[
        str | None, typer.Option(metavar="KEY", help="Print this list as a spreadsheet's CSV instead.")
    ] = None,
    picture: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw all the pieces and boards, as .svg or .png.")
    ] = None,
) -> None:
    """Print a game's component file to edit, check an edited one, or draw what is in the box."""
    require(not (check and components), "give the file to --check or to --components, not to both")
    require(csv is None or not (check or as_json), "--csv prints only the list; leave out --check and --json")
    require(not picture or picture.suffix.lower() in (".svg", ".png"), "--picture must end in .svg or .png")
    review = _review(game_name, players, settings, check, as_json) if check else None
    game = (review and review.game) or load_game(game_name, players, settings, components)
    if picture:
        _draw(game, picture)
    if as_json:
        entries = {key: dataclasses.asdict(component) for key, component in game.components.items()}
        print_json({"game": game.name, "components": entries} | (_as_json(review) if review else {}))
    elif review:
        _print_review(game, review)
    elif csv is not None:
        sys.stdout.buffer.write(game.components.to_csv(csv).encode())
    elif not picture:
        sys.stdout.buffer.write(game.components.to_toml().encode())  # TOML is UTF-8 on every system


def _review(name: str, players: int | None, settings: list[str] | None, file: Path, as_json: bool) -> Review:
    """The review of a file. If it has mistakes, they are printed and the command ends."""
    spec = find_spec(name)
    options, values = options_and_values(spec, players, settings)
    review = review_box(spec, file, values, options)
    if review.game:
        return review
    for mistake in review.mistakes:
        print(f"bee: {mistake}", file=sys.stderr)
    if review.more_mistakes:
        print(f"bee: {file}: and {counted(review.more_mistakes, 'more mistake')}", file=sys.stderr)
    if as_json:
        print_json({"game": spec.name} | _as_json(review))
    raise typer.Exit(HAS_MISTAKES)


def _as_json(review: Review) -> dict[str, Any]:
    return {
        "mistakes": [mistake._asdict() for mistake in review.mistakes],
        "warnings": [warning._asdict() for warning in review.warnings],
        "counts": [count._asdict() for count in review.counts],
    }


def _draw(game: Game, file: Path) -> None:
    if game.spec.box.draw_svg is None:
        raise BadInputError(f"{game.name} has no picture of its box")
    svg = game.spec.box.draw_svg(game)
    content = to_png(svg, zoom=1.5) if file.suffix.lower() == ".png" else svg.encode()
    with replacing(file) as temporary:
        temporary.write_bytes(content)
    print(f"The picture is in {file}.", file=sys.stderr)


def _print_review(game: Game, review: Review) -> None:
    if review.counts:
        rows = (
            (
                count.pieces,
                count.found,
                count.total,
                count.provenance,
                "differs" * (count.found != count.total),
            )
            for count in review.counts
        )
        print_table(("Pieces", "Yours", "Total", "Source", ""), rows)
        print()
    for warning in review.warnings:
        print(f"Warning: {warning}")
    changed = {key: component for key, component in game.components.items() if component.changed}
    print(f"Valid for {game.name} with {counted(game.num_players, 'player')}. Values changed: {len(changed)}")
    for key, component in changed.items():
        value = json.dumps(component.value, ensure_ascii=False)
        shown = value if len(value) <= LONGEST_VALUE else f"{value[:LONGEST_VALUE]}..."
        print(f"  {key} = {shown} ({component.provenance})")
    if any(component.provenance == "assumed" for component in changed.values()):
        print("If a changed value is what your box has, put `corrected = true` in its table.")
