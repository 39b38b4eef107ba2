"""The `bee` command: finds subcommands, and turns a mistake or a full disk into one line and status 2."""

import errno
import importlib
import io
import os
import pkgutil
import sys
import threading
import warnings
from collections.abc import Sequence

import typer

from bee_app import commands
from bee_benchmarks.workers import WorkerLostError
from bee_envs.engine import BadInputError, MissingExtraError

USAGE_ERROR = 2
INTERRUPTED = 130
#: The system's errors that the machine causes, and no fault of ours. A failed write names no file.
MACHINE_ERRORS = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.ENOMEM, errno.EROFS, errno.EIO}


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Bee board games for reinforcement learning: play, train and benchmark.",
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for module in pkgutil.iter_modules(commands.__path__):
        command = importlib.import_module(f"{commands.__name__}.{module.name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=module.name)
        else:
            app.command(module.name)(command)
    return app


def _drop_unwritable_output() -> None:
    """Python would try again as it exits, and then print an error of its own."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _is_machine_error(error: BaseException | None) -> bool:
    return isinstance(error, OSError) and error.errno in MACHINE_ERRORS


def _report_from_thread(failure: threading.ExceptHookArgs) -> None:
    """TensorBoard writes on a thread. A full disk also stops the main thread, which reports it."""
    if not _is_machine_error(failure.exc_value):
        threading.__excepthook__(failure)


def _refuse(message: str) -> int:
    _drop_unwritable_output()
    print("bee: " + " ".join(message.split()), file=sys.stderr)
    return USAGE_ERROR


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # users' names may not fit the terminal's encoding
            stream.reconfigure(errors="backslashreplace")
    warnings.formatwarning = lambda message, *_, **__: f"bee: warning: {message}\n"
    if threading.excepthook is threading.__excepthook__:
        threading.excepthook = _report_from_thread
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    try:
        status = build_app()(arguments, prog_name="bee", standalone_mode=False)
        sys.stdout.flush()
        return status or 0
    except (BadInputError, MissingExtraError, WorkerLostError) as error:
        return _refuse(str(error))
    except MemoryError as error:
        return _refuse(f"there is not enough memory for this. {error}")
    except OSError as error:
        if error.filename is not None:
            return _refuse(f"{error.filename}: {error.strerror}")
        if _is_machine_error(error):
            return _refuse(str(error.strerror))
        raise
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except Exception as error:
        if hasattr(error, "format_message"):  # the parser's own errors, whose class Typer does not export
            return _refuse(error.format_message())
        raise
