"""Keys and names as they are compared, whatever their letter case, spacing and accents."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from bee_envs.support.errors import BadInputError, brief, require


def fold(text: str) -> str:
    """Text as it is compared: composed accents, ordinary letter forms, single spaces, lower case."""
    lower = unicodedata.normalize("NFKC", re.sub("[\u200b\ufeff\xad]", "", text)).lower()
    return " ".join(unicodedata.normalize("NFC", lower).split())


def fold_key(key: object) -> str:
    return re.sub("[ -]", "_", fold(str(key)))


def fold_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    folded: dict[str, Any] = {}
    for key, value in table.items():
        require(fold_key(key) not in folded, f"the key {brief(key)} is given twice, in different spellings")
        folded[fold_key(key)] = value
    return folded


def fold_value(value: Any) -> Any:
    if isinstance(value, str):
        text = fold(value)
        if re.search("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffd]", text):
            raise BadInputError(f"{brief(text)} holds a control code or an unreadable letter; use UTF-8")
        return text
    if isinstance(value, list):
        return [fold_value(item) for item in value]
    if isinstance(value, dict):
        return {key: fold_value(item) for key, item in fold_keys(value).items()}
    return value
