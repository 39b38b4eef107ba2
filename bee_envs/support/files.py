"""Reads the text files that people type, however they were saved, and writes files whole or not at all."""

import contextlib
import json
import os
import re
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import chardet

from bee_envs.support.checks import MAX_DEPTH, TOO_DEEP, plain
from bee_envs.support.errors import BadInputError, brief, require

MAX_FILE_BYTES = 1_000_000

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_DOS_END_OF_FILE = b"\x1a"

_CODE_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)

#: TOML's strings and comments, and strings in a word processor's quotation marks. Each may lack its end,
#: so that no text is scanned twice.
TOML_QUOTED = re.compile(
    r"""("{3}(?:[^\\]|\\[\s\S]?)*?(?:"{3,5}|\Z) | '{3}[\s\S]*?(?:'{3,5}|\Z)
    | "(?:[^"\\\n]|\\.)*+"? | '[^'\n]*'? | \#.*
    | [“”„«‘‚][^“”»"\n]*?(?:[“”»"]|[‘’](?!\w)|$))""",
    re.VERBOSE | re.MULTILINE,
)
_LOOKALIKES = {0xA0: " ", 0x202F: " ", 0x3000: " ", 0x2212: "-", 0x2013: "-", 0x200B: "", 0xFEFF: ""}
_LOOKALIKES |= {0xFF01 + offset: chr(0x21 + offset) for offset in range(94)}  # full-width ASCII
#: Python's TOML parser takes quadratic time over a dotted key, so a long one is refused before it.
_DEEP_KEY = re.compile(rf"(?:\.[ \t]*+[\w-]++[ \t]*+){{{MAX_DEPTH}}}")


def read_text(path: str | os.PathLike[str]) -> str:
    """A file's text, from UTF-8, UTF-16, UTF-32 or Windows-1252, with plain line ends."""
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise BadInputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    require(len(data) <= MAX_FILE_BYTES, f"{path}: the file is over the limit of {MAX_FILE_BYTES:,} bytes")
    data = data.rstrip(_DOS_END_OF_FILE)
    encoding = chardet.detect(data, max_bytes=MAX_FILE_BYTES, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise BadInputError(f"{path}: this is not a text file; save it as UTF-8")
    text = data.decode(encoding, "replace")  # a comment may be in any other code page
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    require(text.strip(), f"{path}: the file is empty")
    return _CODE_FENCE.sub("", text)


def _quote_line(text: str, error: Exception) -> str:
    """The line that a parser's message points at."""
    place = re.search(r"line (\d+),? column", str(error))
    lines = text.split("\n")[int(place[1]) - 1 :] if place else []
    return f": {brief(lines[0].strip())}" if lines else ""


def _parse(parser: Callable[[str], Any], language: str, text: str, source: object) -> Any:
    try:
        return plain(parser(text))
    except RecursionError:
        raise BadInputError(f"{source}: {TOO_DEEP}") from None
    except BadInputError as error:
        raise BadInputError(f"{source}: {error}") from None
    except ValueError as error:
        raise BadInputError(f"{source}: not valid {language}: {error}{_quote_line(text, error)}") from None


def _plain_code(code: str) -> str:
    return re.sub(r"(?i)\b(true|false)\b", lambda match: match[0].lower(), code.translate(_LOOKALIKES))


def _plain_quotes(quoted: str) -> str:
    curly = quoted[0] not in "\"'#" and quoted[-1] in '“”»"‘’'
    return f'"{quoted[1:-1]}"' if curly else quoted


def mend_toml(text: str, source: object) -> str:
    """Undo what word processors and hurried typing do to TOML. Everything stays on its line."""
    pieces = TOML_QUOTED.split(text)
    pieces[::2] = map(_plain_code, pieces[::2])
    pieces[1::2] = map(_plain_quotes, pieces[1::2])
    require(not _DEEP_KEY.search("_".join(pieces[::2])), f"{source}: {TOO_DEEP}")
    return "".join(pieces)


def parse_toml(text: str, source: object) -> dict[str, Any]:
    return _parse(tomllib.loads, "TOML", mend_toml(text, source), source)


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
