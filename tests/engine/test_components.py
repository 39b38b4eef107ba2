import codecs
import pickle
import tomllib
import unicodedata

import numpy as np
import pytest

import bee_envs
from bee_envs import BadInputError
from bee_envs.engine.components import parse_value
from bee_envs.support.files import MAX_FILE_BYTES, parse_toml, read_json, write_json
from tests.engine.support import each_game

TEXT = """\
# Règles maison
colours = ["crème", "doré", "rosé", "bleu pâle", "l'écarlate"]
flip_fields = false

[supply_size]
value = 7
provenance = "printed"
"""
CHANGES = {
    "colours": ["crème", "doré", "rosé", "bleu pâle", "l'écarlate"],
    "flip_fields": False,
    "supply_size": 7,
}
SAVED_AS = {
    "utf-8": TEXT.encode(),
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "two marks": codecs.BOM_UTF8 + TEXT.encode("utf-8-sig"),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "utf-16": TEXT.encode("utf-16"),
    "utf-16 without a mark": TEXT.encode("utf-16-be"),
    "utf-16 without a mark, low byte first": TEXT.encode("utf-16-le"),
    "an end-of-file code": TEXT.encode("cp1252") + b"\x1a",
    "an accent after 200,000 bytes": ("# ...\n" * 50_000 + TEXT).encode(),
    "utf-32": TEXT.encode("utf-32"),
    "windows-1252": TEXT.encode("cp1252"),
    "a comment in another code page": "# ミツバチ、\n".encode("shift-jis") + TEXT.encode("cp1252"),
    "decomposed accents": unicodedata.normalize("NFD", TEXT).encode(),
    "upper case": TEXT.upper().encode(),
    "stray spaces": TEXT.replace('["', '[ "  ').replace("\n", " \t\n  ").encode(),
    "no-break spaces": TEXT.replace(" ", "\xa0").encode(),
    "zero-width space": TEXT.replace("doré", "do\u200bré").encode(),
    "hyphens in keys": TEXT.replace("_", "-").encode(),
    "curly quotes": TEXT.replace('"l\'écarlate"', "“l'écarlate”").replace('"doré"', "„doré“").encode(),
    "single curly quotes": TEXT.replace('"rosé"', "‘rosé’").encode(),
    "full-width": TEXT.replace("printed", "ｐｒｉｎｔｅｄ").replace("= 7", "＝ ７").encode(),
    "code fence": f"```toml\n{TEXT}```\n".encode(),
    "quoted format": f'format = "1"\ngame = " Queenz "\n{TEXT}'.encode(),
}


@pytest.fixture
def load(tmp_path):
    def load_file(content, name="queenz"):
        path = tmp_path / "mine.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return bee_envs.load(name, components=path)

    return load_file


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_way_of_saving_gives_the_same_game(load, form):
    game = load(SAVED_AS[form])
    assert {key: c.value for key, c in game.components.items() if c.changed} == CHANGES
    assert game.components["supply_size"].provenance == "printed"
    assert game.rules.tobytes() == bee_envs.load("queenz", components=CHANGES).rules.tobytes()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("hivse = 4", "unknown key 'hivse' .did you mean 'hives'"),
        ("[hivse]", "unknown key 'hivse'"),
        ("[hives]\nvaleu = 4", "hives: 'valeu' .did you mean 'value'"),
        ('[hives]\nprovenance = "printed"', "hives has no value"),
        ('[hives]\nvalue = 4\nprovenance = "guess"', "hives: unknown provenance 'guess'"),
        ('[hives]\nvalue = 4\ncorrected = "yes"', "hives: corrected must be true or false"),
        ("[hives]\nvalue = 4\nnote = 5", "hives: note must be text"),
        ("hives = 4\nHives = 5", "given twice"),
        ('hives = "4"', "hives: .*integer, but it is '4'"),
        ("hives = 4.5", "hives: .*integer"),
        ("hives = true", "hives: .*integer"),
        ("hives = 6", "hives: .* 5, but it is 6"),
        ("hives = 0x" + "f" * 5000, "hives: .* 5, but it is a huge int"),
        ("diversity_points = [1, 2, 3, -4]", r"diversity_points\[3\]: .* 0"),
        ("orchids_per_colour = [1, 0, 0, 0]", "orchids_per_colour gives 5 orchids"),
        ('colours = ["\\u001b[2J", "b", "c", "d", "e"]', "colours: .*control code"),
        ("\nsupply size = 7", "not valid TOML: .*line 2.*'supply size = 7'"),
        ("format = 2", "format is 2, but this release reads format 1"),
        ('game = "pollen"', "'pollen', so these components are not for queenz"),
        (" \n", "the file is empty"),
        (b"PK\3\4\0\0\xff\xfe", "not a text file"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_refused_in_one_line_that_names_the_file(load, content, message):
    with pytest.raises(BadInputError, match=rf"mine\.toml: .*{message}") as caught:
        load(content)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("hives = " + "[" * 100_000, "nested more than 12"),
        ("hives = " + "{a = " * 100_000, "nested more than 12"),
        ("hives = " + "[" * 20 + "]" * 20, "nested more than 12"),
        ("a." * 400_000 + "b = 1", "nested more than 12"),
        ("[" + '"\u2028" . ' * 100_000 + "b]", "nested more than 12"),
        ("hives = [" + "1," * 100_001 + "]", "more than 100,000 items"),
        ('hives = "' + '\\"' * 400_000, "not valid TOML"),
        ("hives = " + "‘a " * 150_000, "not valid TOML"),
    ],
    ids=range(8),
)
def test_deep_and_long_data_is_refused(load, content, message):
    with pytest.raises(BadInputError, match=message):
        load(content)


def test_a_huge_file_is_refused_unread(tmp_path):
    path = tmp_path / "huge.toml"
    with path.open("wb") as file:
        file.truncate(100_000_000)
    with pytest.raises(BadInputError, match=f"over the limit of {MAX_FILE_BYTES:,} bytes"):
        bee_envs.load("queenz", components=path)


@pytest.mark.parametrize("source", ["no such file.toml", ".", 7, ["hives"]])
def test_a_source_that_is_no_file_is_refused(source):
    with pytest.raises(BadInputError, match=r"cannot read|a path or a dict"):
        bee_envs.load("queenz", components=source)


@pytest.mark.parametrize(
    "text",
    [
        'a = "True # “x” −1" # it\'s False\nb = \'C:\\\'\nc = ""',
        'a = """True \\""" ＝\n"False""""\nb = \'\'\'it\'s True\'\'\'',
        'a = "' + "." * 600 + '" # ' + "a." * 600,
    ],
    ids=range(3),
)
def test_mending_leaves_valid_toml_as_it_is(text):
    assert parse_toml(text, "text") == tomllib.loads(text)


def test_nested_keys_may_be_tables_or_dotted(load):
    expected = load("[board.radius]\nvalue = 4", "radioactive_bees").components
    assert expected["board.radius"].value == 4
    for form in ({"board": {"radius": 4}}, {"Board.Radius": np.int64(4)}):
        assert bee_envs.load("radioactive_bees", components=form).components == expected
    for form, message in [
        ({"board": 4}, "board is a table of: board.radius, board.cells"),
        ({"board": {"radios": 4}}, "choose from: board.radius, board.cells$"),
        ({"board": {"radius": 4}, "board.radius": 5}, "given twice"),
    ]:
        with pytest.raises(BadInputError, match=message):
            bee_envs.load("radioactive_bees", components=form)


@pytest.mark.parametrize(
    ("key", "edit", "provenance"),
    [
        ("hives", 4, "assumed"),  # the game's own 3 is printed
        ("hives", {"value": 4, "provenance": "printed"}, "assumed"),
        ("hives", {"value": 4, "provenance": "printed", "note": "my house rule"}, "assumed"),
        ("hives", {"value": 4, "provenance": "printed", "corrected": True}, "printed"),
        ("hives", {"value": 4, "provenance": "reported"}, "reported"),
        ("hives", 3, "printed"),
        ("supply_size", {"value": 7, "provenance": "reported"}, "assumed"),  # its own 6 is reported
        ("supply_size", {"value": 7, "provenance": "reported", "corrected": True}, "printed"),
        ("supply_size", {"value": 7, "provenance": "printed"}, "printed"),
        ("supply_size", {"value": 6, "provenance": "printed"}, "printed"),
    ],
)
def test_a_changed_value_is_printed_only_if_its_owner_says_so(load, key, edit, provenance):
    game = bee_envs.load("queenz", components={key: edit})
    assert game.components[key].provenance == provenance
    for same in (load(game.components.to_toml()), game.replace(players=3), pickle.loads(pickle.dumps(game))):
        assert same.components == game.components


def test_a_claim_does_not_pass_to_a_later_value():
    mine = bee_envs.load("queenz", components={"hives": {"value": 4, "corrected": True}})
    assert mine.replace(components={"hives": 4}).components["hives"].provenance == "printed"
    assert mine.replace(components={"hives": 5}).components["hives"].provenance == "assumed"
    assert mine.replace(components={"hives": 3}).components == bee_envs.load("queenz").components


def test_another_games_components_are_refused():
    with pytest.raises(BadInputError, match="for queenz, and do not fit connect_four"):
        bee_envs.load("connect_four", components=bee_envs.load("queenz").components)


@each_game
def test_an_edited_file_written_in_full_loads_back(load, name):
    own = bee_envs.load(name).components
    notes = {key: {"value": component.value, "note": 'a "note"\n\x7f é'} for key, component in own.items()}
    edited = bee_envs.load(name, components=notes).components
    assert load(edited.to_toml(), name).components == edited
    assert edited.data == own.data


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("4", 4),
        ("True", True),
        ("−1.5", -1.5),
        ("[1, 2]", [1, 2]),
        ("1,2", [1, 2]),
        ("a, b", "a, b"),
        ("", ""),
    ],
)
def test_values_typed_on_the_command_line(text, value):
    assert repr(parse_value(text)) == repr(value)


def test_a_failed_write_keeps_the_old_file_and_names_it(tmp_path):
    path = tmp_path / "kept.json"
    write_json(path, {"name": "é\udce9"})
    with pytest.raises(TypeError):
        write_json(path, {"name": object()})
    assert read_json(path) == {"name": "é\udce9"}
    assert list(tmp_path.iterdir()) == [path]
    with pytest.raises(FileNotFoundError) as caught:
        write_json(tmp_path / "absent" / "new.json", {})
    assert caught.value.filename == str(tmp_path / "absent" / "new.json")
