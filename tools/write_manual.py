"""Writes the manual's reference and its map of the modules from docstrings: `python -m tools.write_manual`.

The source is read by griffe, and nothing is imported or compiled.
"""

import functools
import re
import tomllib
from pathlib import Path

import griffe

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "docs" / "reference.md"
CONTRIBUTING = ROOT / "docs" / "contributing.md"

#: The modules whose `__all__` is public. A name that several export is described under the first.
PUBLIC_MODULES = (
    "bee_envs",
    "bee_envs.engine",
    "bee_envs.placement",
    "bee_envs.drawing",
    "bee_envs.testing",
    "bee_agents",
    "bee_training",
    "bee_benchmarks.arena",
    "bee_benchmarks.balance",
    "bee_benchmarks.speed",
    "bee_benchmarks.workers",
)
#: The decorators of functions that jitted code can call.
JITTED = {"jit", "inline", "hook", "primitive"}

#: The map replaces all of the contributors' page from this heading on.
MAP_HEADING = "## The modules\n"
MAP_OPENING = """
Each line is the first line of that module's docstring. `python -m tools.write_manual` writes this section.
"""
REFERENCE_OPENING = """# Reference

These are the public names, which later releases keep working. A function that is marked *jitted* can be
called from a game's rules or from an agent's kernel. `python -m tools.write_manual` writes this page from the
docstrings.
"""


def source_folders() -> list[Path]:
    """The folder of each package in the wheel, and of these tools."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    return [ROOT / folder for folder in (*packages, "tools")]


@functools.cache
def load_source() -> griffe.ModulesCollection:
    """All of our modules, by their dotted names."""
    loader = griffe.GriffeLoader(
        search_paths=[folder.parent for folder in source_folders()],
        extensions=griffe.load_extensions("griffe_sphinx"),  # reads `#:` comments
        docstring_parser="google",
        docstring_options={"warnings": False, "returns_multiple_items": False, "returns_named_value": False},
        allow_inspection=False,
    )
    for folder in source_folders():
        loader.load(folder.name)
    return loader.modules_collection


def own_members(parent: griffe.Object) -> list[griffe.Object]:
    """What a module or a class defines itself, under names without an underscore in front."""
    return [
        member for name, member in parent.members.items() if not name.startswith("_") and not member.is_alias
    ]


def exports(module_name: str) -> dict[str, griffe.Object]:
    """The definition of each name in a module's `__all__`, with related ones together."""
    module = load_source()[module_name]
    members = {name: module[name] for name in module.exports}
    found = {name: member.final_target if member.is_alias else member for name, member in members.items()}
    return dict(sorted(found.items(), key=lambda item: (item[1].module.path, getattr(item[1], "lineno", 0))))


def public_parts(definition: griffe.Object) -> list[griffe.Object]:
    """The members that are public because a class or a module is. A package has an `__all__` instead."""
    if definition.is_class or (definition.is_module and not definition.is_init_module):
        return own_members(definition)
    return []


def first_line(module: griffe.Module) -> str:
    """The first line of a module's docstring, less any sentence that only leads into a list."""
    line = module.docstring.lines[0] if module.docstring else ""
    return re.sub(r"(?<=\.) [^.]*:$", "", line)


def one_line(text: str) -> str:
    return " ".join(text.split())


def format_section(section: griffe.DocstringSection) -> str:
    """One section of a docstring as Markdown."""
    kind = section.kind.value
    if kind == "text":
        return section.value
    if kind in ("parameters", "other parameters", "attributes"):
        return "\n".join(f"- `{item.name}`: {one_line(item.description)}" for item in section.value)
    if kind == "raises":
        return "\n\n".join(
            f"**Raises** `{item.annotation}`: {one_line(item.description)}" for item in section.value
        )
    if kind in ("returns", "yields"):
        return "\n\n".join(f"**{kind.title()}:** {one_line(item.description)}" for item in section.value)
    if kind == "examples":
        return "\n\n".join(f"```text\n{text}\n```" for _, text in section.value)
    if section.value.kind == "example":
        return f"```text\n{section.value.contents}\n```"
    return f"**{section.title}:** {section.value.contents}"


def format_docstring(definition: griffe.Object) -> list[str]:
    return (
        [format_section(section) for section in definition.docstring.parsed] if definition.docstring else []
    )


def format_call(name: str, function: griffe.Function) -> str:
    """How a function or a method is called, with a note if jitted code can call it."""
    signature = function.signature(return_type=True, name=name)
    call = "`" + re.sub(r"\((self|cls)\b(, )?", "(", signature, count=1) + "`"
    decorators = {decorator.callable_path.rpartition(".")[2] for decorator in function.decorators}
    return f"{call} (*jitted*)" if decorators & JITTED else call


def format_definition(name: str, definition: griffe.Object, level: int) -> list[str]:
    """The paragraphs for one public name, and for its members."""
    paragraphs = [f"{'#' * level} `{name}`"]
    if definition.is_function:
        paragraphs.append(format_call(name, definition))
    elif definition.is_class and "__init__" in definition.members and definition["__init__"].lineno:
        paragraphs.append(format_call(name, definition["__init__"]).replace(" -> None`", "`"))
    paragraphs += format_docstring(definition)
    parts = public_parts(definition)
    fields = [part for part in parts if part.is_attribute and part.docstring]
    if fields:
        paragraphs.append("\n".join(f"- `{part.name}`: {one_line(part.docstring.value)}" for part in fields))
    for part in parts:
        if not part.is_attribute:
            paragraphs += format_definition(f"{name}.{part.name}", part, level + 1)
    return paragraphs


def reference_page() -> str:
    """The whole text of docs/reference.md."""
    contents = "\n".join(
        f"- [`{name}`](#{name.replace('.', '')}): {first_line(load_source()[name])}"
        for name in PUBLIC_MODULES
    )
    paragraphs = [REFERENCE_OPENING.strip(), contents]
    described = set()
    for module_name in PUBLIC_MODULES:
        names = exports(module_name)
        paragraphs.append(f"## `{module_name}`")
        repeated = [f"`{name}`" for name, definition in names.items() if definition.path in described]
        if repeated:
            paragraphs.append(
                f"It also exports these names, which are described above: {', '.join(repeated)}."
            )
        for name, definition in names.items():
            if definition.path not in described:
                paragraphs += format_definition(name, definition, 3)
        described |= {definition.path for definition in names.values()}
    return "\n\n".join(paragraphs) + "\n"


def format_folder(package: griffe.Module) -> list[str]:
    """A table of one folder's modules, and then those of the folders inside it."""
    folder = package.filepath.parent.relative_to(ROOT).as_posix()
    paragraphs = [f"### `{folder}/`", first_line(package)]
    modules = sorted(
        (member for member in package.members.values() if not member.is_alias and member.is_module),
        key=lambda module: module.name,
    )
    rows = [
        f"| [`{module.name}`](../{folder}/{module.filepath.name}) | {first_line(module)} |"
        for module in modules
        if not module.is_init_module
    ]
    if rows:
        paragraphs.append("\n".join(["| Module | Job |", "|---|---|", *rows]))
    for module in modules:
        if module.is_init_module:
            paragraphs += format_folder(module)
    return paragraphs


def contributing_page() -> str:
    """The whole text of docs/contributing.md: its own prose, and then the map."""
    prose = CONTRIBUTING.read_text(encoding="utf-8").partition(MAP_HEADING)[0]
    tables = [text for folder in source_folders() for text in format_folder(load_source()[folder.name])]
    return prose + MAP_HEADING + MAP_OPENING + "\n" + "\n\n".join(tables) + "\n"


if __name__ == "__main__":
    REFERENCE.write_text(reference_page(), encoding="utf-8")
    CONTRIBUTING.write_text(contributing_page(), encoding="utf-8")
