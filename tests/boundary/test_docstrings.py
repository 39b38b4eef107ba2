"""Every public name is documented, and the examples in the docstrings are true."""

import doctest
import importlib

import pytest

from tools.write_manual import PUBLIC_MODULES, exports, public_parts


def callables(module_name):
    """The public functions and classes, with their methods. Properties count as attributes."""
    for definition in exports(module_name).values():
        yield from (part for part in (definition, *public_parts(definition)) if not part.is_attribute)


@pytest.mark.parametrize("module_name", PUBLIC_MODULES)
def test_every_public_function_and_class_has_a_docstring(module_name):
    found = list(callables(module_name))
    assert found
    assert [definition.path for definition in found if not definition.docstring] == []


@pytest.mark.parametrize("module_name", ["bee_envs.engine", "bee_envs.placement", "bee_envs.drawing"])
def test_every_public_constant_is_explained(module_name):
    assert [name for name, definition in exports(module_name).items() if not definition.docstring] == []


def modules_with_examples():
    public = [definition for name in PUBLIC_MODULES for definition in callables(name)]
    return sorted({part.module.path for part in public if part.docstring and ">>>" in part.docstring.value})


@pytest.mark.parametrize("module_name", modules_with_examples())
def test_the_examples_are_true(module_name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testmod(importlib.import_module(module_name), verbose=False)
    assert result.attempted > 0
    assert result.failed == 0
