"""Each folder and each module has one job, and says what it is."""

import ast

from tools.write_manual import ROOT, source_folders

MOST_MODULES = 15
FILES = sorted(path for folder in source_folders() for path in folder.rglob("*.py"))
FOLDERS = sorted({path.parent for path in FILES})


def names(paths):
    return [path.relative_to(ROOT).as_posix() for path in paths]


def test_no_folder_outside_the_games_is_a_heap():
    modules = [path for path in FILES if path.name != "__init__.py" and "games" not in path.parts[-3:-1]]
    heaps = [folder for folder in FOLDERS if sum(path.parent == folder for path in modules) > MOST_MODULES]
    assert names(heaps) == []


def test_every_folder_is_a_package():
    assert names(folder for folder in FOLDERS if not (folder / "__init__.py").is_file()) == []


def test_every_folder_and_module_says_its_job():
    def says_its_job(path):
        return ast.get_docstring(ast.parse(path.read_text(encoding="utf-8")))

    assert names(path for path in FILES if not says_its_job(path)) == []
