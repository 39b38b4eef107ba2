"""Lists of pieces to and from a spreadsheet's CSV."""

import csv
import io
import json

import pytest

import bee_envs
from bee_envs import BadInputError
from tests.app.test_cli import bee, refusal

TEXT = """\
shape,tile,count,cells
pré,log,3,"[0, 0]"
domino,wheat tree,2,
domino,log log,1,
"""
SHAPES = [
    {"name": "pré", "cells": [[0, 0]], "tiles": ["log"] * 3},
    {"name": "domino", "cells": [[0, 0], [1, 0]], "tiles": ["wheat tree", "wheat tree", "log log"]},
]


def separated(separator, order=slice(None), **more):
    text = io.StringIO()
    rows = (row[order] for row in csv.reader(TEXT.splitlines()))
    csv.writer(text, delimiter=separator, **more).writerows(rows)
    return text.getvalue()


SAVED_AS = {
    "plain": TEXT.encode(),
    "byte-order mark and crlf": separated(",").encode("utf-8-sig"),
    "semicolons in windows-1252": separated(";").encode("cp1252"),
    "tabs in utf-16": separated("\t").encode("utf-16"),
    "all quoted": separated(";", quoting=csv.QUOTE_ALL).encode(),
    "columns in another order": separated(",", slice(None, None, -1)).encode(),
    "a separator line and a title": ("sep=;\nMy tiles, counted;;\n\n" + separated(";")).encode(),
    "blank rows": TEXT.replace("\n", "\n\n,,,\n").encode(),
    "stray spaces and capitals": TEXT.upper().replace(",", " , ").replace("T T", "T\xa0 T").encode(),
    "an empty column at each side": "".join(f",{line},\n" for line in TEXT.splitlines()).encode(),
    "a column of notes": TEXT.replace("cells", "cells,remarks").replace("2,", "2,,worn").encode(),
    "short rows": TEXT.replace(",\n", "\n").encode(),
    "decimal counts": separated(";").replace(";3;", ";3,00;").replace(";2;", ";2.0;").encode(),
    "scientific counts": TEXT.replace(",3,", ",3.00E+00,").encode(),
    "a row for each copy": TEXT.replace("tree,2,", "tree,1,\ndomino,wheat tree,1,").encode(),
    "the header again": TEXT.replace("domino,log", "shape,tile,count,cells\ndomino,log").encode(),
}


@pytest.fixture
def box(tmp_path):
    """A component file that names a sheet beside it."""
    path = tmp_path / "mine.toml"
    path.write_text(
        'development_tiles = [["domino"]]\nslot_costs = [0]\n'
        '[shapes]\nvalue = "My Tiles.csv"\ncorrected = true'
    )
    return path


def save(box, content):
    box.with_name("My Tiles.csv").write_bytes(content if isinstance(content, bytes) else content.encode())


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_way_of_saving_gives_the_same_tiles(box, form):
    save(box, SAVED_AS[form])
    shapes = bee_envs.load("planet_bee", components=box).components["shapes"]
    assert (shapes.value, shapes.provenance) == (SHAPES, "printed")


@pytest.mark.parametrize(
    ("name", "key", "value"),
    [
        ("planet_bee", "shapes", None),
        ("queenz", "field_copies", [0, 1, 2, 3, 4, 0, 1, 2, 3, 4, 1, 2]),
        ("queenz", "orchids_per_colour", [18, 4, 2, 1]),
        ("pollen", "insect_cards", [0, 1, 2, 3, 4, 5]),
        ("petrichor", "cards.copies", [9, 10, 11, 12]),
        ("petrichor", "solo.deck", ["sun", "sun", "harvest", "sun"]),
    ],
)
@pytest.mark.parametrize("file_name", ["list.CSV", "list.txt"])
def test_a_list_comes_back_as_it_went(capsys, tmp_path, name, key, value, file_name):
    settings = ["--set", f"{key}={json.dumps(value)}"] if value else []
    path = tmp_path / file_name
    path.write_bytes(bee(capsys, "components", name, "--csv", key, *settings)[1].encode())
    expected = bee_envs.load(name, components={key: value} if value else None)
    assert bee_envs.load(name, components=path).components == expected.components


def test_a_sheet_can_be_written_into_a_component_file(capsys, tmp_path):
    sheet, file = tmp_path / "tiles.csv", tmp_path / "mine.toml"
    sheet.write_bytes(
        bee(capsys, "components", "planet_bee", "--csv", "shapes")[1].replace("tree,4", "tree,5").encode()
    )
    file.write_bytes(bee(capsys, "components", "planet_bee", "--components", sheet)[1].encode())
    assert (
        bee_envs.load("planet_bee", components=file).components["shapes"].value[0]["tiles"].count("tree") == 5
    )


@pytest.mark.parametrize("name", ["=1+1", "+a", "-a", "@sum(a1)", "'=a", "'a", 'a,"b";c'])
def test_a_name_that_looks_like_a_formula_stays_text(box, name):
    shapes = [{"name": name, "cells": [[-1, 0]], "tiles": []}, SHAPES[1]]
    values = {"shapes": shapes, "development_tiles": [["domino"]], "slot_costs": [0]}
    text = bee_envs.load("planet_bee", components=values).components.to_csv("shapes")
    assert not [
        cell for row in csv.reader(text.splitlines()) for cell in row if cell.startswith(tuple("=+-@"))
    ]
    save(box, text)
    assert bee_envs.load("planet_bee", components=box).components["shapes"].value == shapes


def test_every_mistake_in_a_sheet_has_its_row(capsys, box):
    rows = {
        "domino;wheat tre;3": "'domino' tile 'wheat tre'): unknown word 'tre'",
        "domino;log log;two": "not 'two'",
        "domino;log log;1,5": "not '1,5'",
        "domino;log log;": "not ''",
        "domino;log log;1.000": "not '1.000'",
        "dominoe;log log;1": "did you mean 'domino'",
        ";log log;1": "names no shape",
        "bar;log log;1;[0, 0] [2, 0]": "joined",
        "bar;log log;1;[0, 0] [1, 0]": "other cells",
        "domino;log log;1;[0, 0] [1]": "as pairs",
        "domino;log log;1;;7": "more cells than the header",
    }
    save(box, "Shape;Tile;Count;Cells\n\n" + "\n".join(rows))
    status, _, errors = bee(capsys, "components", "planet_bee", "--check", box)
    assert status == 2
    for line, (error, part) in enumerate(zip(errors.splitlines(), rows.values(), strict=True), 3):
        assert error.startswith(f"bee: {box.with_name('My Tiles.csv')}, line {line}: ") and part in error


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("shape,tile,qty\ndomino,log log,1", "no row names the columns, which are shape, tile, count"),
        ("shape,tile,count,cels\ndomino,log log,1,", "did you mean 'cells'"),
        ("shape,tile,count,count\ndomino,log log,1,2", "two columns called count"),
        ("shape,tile,count\n" + "domino,log log,999\n" * 6, "5,994 pieces"),
        ("shape,tile,count\n\ndomino,log log,-1", "Tiles.csv, line 3: the count must be"),
        ('shape,tile,count,note\ndomino,log log,1,"worn\ndomino,log tree,1,', "line 2: a quotation mark"),
    ],
    ids=range(6),
)
def test_a_sheet_that_is_unclear_is_refused(box, text, cause):
    save(box, text)
    with pytest.raises(BadInputError, match=cause):
        bee_envs.load("planet_bee", components=box)


def test_stored_values_cannot_name_a_file(box):
    save(box, TEXT)
    with pytest.raises(BadInputError, match="only a component file can name a sheet"):
        bee_envs.load("planet_bee", components={"shapes": str(box.with_name("My Tiles.csv"))})


def test_a_component_file_may_still_be_called_txt(tmp_path):
    path = tmp_path / "mine.txt"
    path.write_text("hives = 4")
    assert bee_envs.load("queenz", components=path).components["hives"].value == 4


def test_an_unknown_list_is_refused_with_the_choices(capsys):
    assert "choose from: shapes" in refusal(capsys, "components", "planet_bee", "--csv", "tiles")
