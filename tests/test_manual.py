"""The manual's links lead somewhere, its Python runs, and the real command line accepts its commands."""

import re
import shlex
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import pytest
import torch
import typer

from bee_app.cli import build_app

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").rglob("*.md"))]

#: A comment above a block says that it quotes a file, and cannot run alone.
FENCE = re.compile(
    r"(?:<!-- from (?P<source>\S+) -->\n)?^```(?P<language>\w*)\n(?P<code>.*?)^```$", re.M | re.S
)


class Block(NamedTuple):
    source: str | None
    language: str
    code: str
    lines_above: int


def read(path):
    return path.read_text(encoding="utf-8")


def blocks(page):
    text = read(page)
    return [
        Block(*found.groups(), text.count("\n", 0, found.start("code"))) for found in FENCE.finditer(text)
    ]


def prose(page):
    return FENCE.sub("", read(page))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


def examples(page):
    return [block for block in blocks(page) if block.language == "python" and not block.source]


def excerpts(page):
    return [block for block in blocks(page) if block.source]


def commands(page):
    shell = "".join(block.code for block in blocks(page) if block.language in ("", "sh"))
    return re.findall(r"^bee .*", shell.replace("\\\n", ""), re.M)


def parse(line):
    """Raise as `bee` would at an unknown command, an unknown flag or a missing argument, but run nothing."""
    name, *words = takewhile(lambda word: word not in (">", "|"), shlex.split(line, comments=True))
    command = typer.main.get_command(build_app())
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    command.make_context(name, words)


def each_page(having=read):
    return pytest.mark.parametrize("page", list(filter(having, PAGES)), ids=lambda page: page.name)


@pytest.fixture
def one_thread():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@each_page()
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page))
    assert [link for link in links if not leads_somewhere(page, link)] == []


@each_page()
def test_no_code_escapes_these_tests(page):
    assert re.findall(r"^ *(?:```|bee \w+ +(?:#|.*--)).*", prose(page), re.M) == []
    assert {block.language for block in blocks(page)} <= {"python", "sh", "toml", "text", "json", ""}


def test_the_readme_lists_every_page():
    assert [
        page.name for page in PAGES[1:] if f"]({page.relative_to(ROOT).as_posix()})" not in read(README)
    ] == []


@each_page(examples)
def test_examples_run(page, tmp_path, monkeypatch, one_thread):
    """In order, as one script. A traceback gives the page's own line numbers."""
    monkeypatch.chdir(tmp_path)
    variables = {"__name__": "__main__"}
    for block in examples(page):
        exec(compile("\n" * block.lines_above + block.code, page, "exec"), variables)


@each_page(excerpts)
def test_excerpts_are_verbatim(page):
    for block in excerpts(page):
        assert block.code in read(ROOT / block.source)


@each_page(commands)
def test_commands_parse(page):
    for line in commands(page):
        parse(line)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bee balance rport queenz", "rport"),
        ("bee arena queenz greedy --game 4", "No such option"),
        ("bee balance sweep queenz hives 0..5 --dep", "extra argument"),
        ("bee train queenz", "out"),
    ],
)
def test_a_wrong_command_would_be_noticed(line, message):
    with pytest.raises(Exception, match=message):
        parse(line)
