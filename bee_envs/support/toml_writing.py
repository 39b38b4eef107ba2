"""Values written as TOML that people will edit."""

import json
import re
from typing import Any


def toml_value(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ((key, item) for key, item in value.items() if item is not None)
        return "{ " + ", ".join(f"{_toml_key(key)} = {toml_value(item)}" for key, item in pairs) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _toml_key(key: str) -> str:
    return key if re.fullmatch(r"\w+", key, re.ASCII) else toml_value(key)


def toml_block(value: Any, indent: str = "") -> str:
    """A long list has a line for each item, in a table too."""
    text = toml_value(value)
    if len(text) <= 100 or not isinstance(value, list | dict):
        return text
    if isinstance(value, dict):
        pairs = ((key, item) for key, item in value.items() if item is not None)
        return (
            "{ " + ", ".join(f"{_toml_key(key)} = {toml_block(item, indent)}" for key, item in pairs) + " }"
        )
    inner = indent + "    "
    return "[\n" + "".join(f"{inner}{toml_block(item, inner)},\n" for item in value) + f"{indent}]"
