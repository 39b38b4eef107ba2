"""Reads the text files that people type, however they were saved, and writes files whole or not at all."""

import codecs
import contextlib
import json
import os
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from bee_envs.engine.errors import BadInputError, require
from bee_envs.engine.validation import MAX_DEPTH, plain

MAX_FILE_BYTES = 1_000_000
#: Python's TOML parser takes quadratic time over one dotted key, so a line's length is limited too.
MAX_DOTS_IN_LINE = 500

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    if b"\0" in data[:2]:  # UTF-16 without a mark
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252")


def read_text(path: str | os.PathLike[str]) -> str:
    """A file's text, from UTF-8, UTF-16, UTF-32 or Windows-1252, with plain line ends."""
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise BadInputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    require(len(data) <= MAX_FILE_BYTES, f"{path}: the file is over the limit of {MAX_FILE_BYTES:,} bytes")
    try:
        text = _decode(data)
    except UnicodeDecodeError:
        raise BadInputError(f"{path}: this is not a text file; save it as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def _parse(parser: Callable[[str], Any], language: str, text: str, source: object) -> Any:
    try:
        return plain(parser(text))
    except RecursionError:
        raise BadInputError(f"{source}: the data is nested more than {MAX_DEPTH} deep") from None
    except BadInputError as error:
        raise BadInputError(f"{source}: {error}") from None
    except ValueError as error:
        raise BadInputError(f"{source}: not valid {language}: {error}") from None


def parse_toml(text: str, source: object) -> dict[str, Any]:
    too_deep = any(line.count(".") > MAX_DOTS_IN_LINE for line in text.splitlines())
    require(not too_deep, f"{source}: the data is nested more than {MAX_DEPTH} deep")
    return _parse(tomllib.loads, "TOML", text, source)


def read_json(path: str | os.PathLike[str]) -> Any:
    return _parse(json.loads, "JSON", read_text(path), path)


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` on success, so that a kill never leaves half a file."""
    target = Path(path).expanduser()
    temporary = target.with_name(f".{os.getpid()}.{target.name}")
    try:
        yield temporary
        temporary.replace(target)
    except OSError as error:
        if error.filename == str(temporary):  # the user knows the file by its own name
            raise type(error)(error.errno, error.strerror, str(target)) from None
        raise
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def write_text(path: str | os.PathLike[str], text: str) -> None:
    """Write UTF-8. A name that is not valid Unicode, as a file's may be, is escaped as JSON would do it."""
    with replacing(path) as temporary:
        temporary.write_bytes(text.encode("utf-8", "backslashreplace"))


def write_json(path: str | os.PathLike[str], data: Any) -> None:
    write_text(path, json.dumps(data, indent=1, ensure_ascii=False) + "\n")
