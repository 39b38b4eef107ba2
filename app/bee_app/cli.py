"""The `bee` command: finds the subcommands, and turns a user's mistake into one line and exit status 2."""

import importlib
import io
import pkgutil
import sys
import warnings
from collections.abc import Sequence

import typer

from bee_app import commands
from bee_envs.engine import BadInputError, MissingExtraError

USAGE_ERROR = 2
INTERRUPTED = 130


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


def _refuse(message: str) -> int:
    print("bee: " + " ".join(message.split()), file=sys.stderr)
    return USAGE_ERROR


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # users' names may not fit the terminal's encoding
            stream.reconfigure(errors="backslashreplace")
    warnings.formatwarning = lambda message, *_, **__: f"bee: warning: {message}\n"
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    try:
        return build_app()(arguments, prog_name="bee", standalone_mode=False) or 0
    except (BadInputError, MissingExtraError) as error:
        return _refuse(str(error))
    except OSError as error:
        if error.filename is None:
            raise
        return _refuse(f"{error.filename}: {error.strerror}")
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except Exception as error:
        if hasattr(error, "format_message"):  # the parser's own errors, whose class Typer does not export
            return _refuse(error.format_message())
        raise
