"""The `veracity` command."""

import gc
import os
import pkgutil
import signal
import sys
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from veracity import commands
from veracity.commands.common import location
from veracity.corpus.errors import VeracityError
from veracity.terminal.messages import tell
from veracity.workers.processes import collect_seldom

_INTERRUPTED = 130
_BROKEN_PIPE = 141


def _remember(option: typer.CallbackParam, path: Path | None) -> None:
    if path and option.name:
        location[option.name] = path


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("veracity"))
        raise typer.Exit


def _root(
    home: Annotated[Path | None, typer.Option(callback=_remember, help="The folder that holds the corpus.")] = None,
    config: Annotated[Path | None, typer.Option(callback=_remember, help="A TOML file of settings.")] = None,
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    """Say how far web pages can be trusted and why, and settle what sites disagree about."""


def _share_options(group: TyperGroup, options: list[Any]) -> None:
    for command in group.commands.values():
        command.params.extend(options)
        if isinstance(command, TyperGroup):
            _share_options(command, options)


def build() -> TyperGroup:
    any_case = {"token_normalize_func": str.lower}
    app = typer.Typer(callback=_root, add_completion=False, rich_markup_mode=None, context_settings=any_case)
    for _, name, _ in pkgutil.iter_modules(commands.__path__):
        if name != "common":
            module = import_module(f"{commands.__name__}.{name}")
            if not (part := getattr(module, "app", None)):
                (part := typer.Typer()).command()(getattr(module, name))
            app.add_typer(part)
    group = typer.main.get_group(app)
    shared = [option for option in group.params if option.name in ("home", "config")]
    for option in shared:
        option.expose_value = False
    _share_options(group, shared)
    return group


def main() -> None:
    # Work is spread over processes, so BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_seldom()
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        status = build().main(sys.argv[1:] or ["--help"], prog_name="veracity", standalone_mode=False)
        sys.stdout.flush()
    except (KeyboardInterrupt, typer.Abort):
        status = _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = _BROKEN_PIPE
    except typer.TyperException as error:
        tell(f"error: {error.format_message()}")
        status = error.exit_code
    except VeracityError as error:
        tell(f"error: {error}")
        status = 1
    except OSError as error:
        tell(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
        status = 1
    # The interpreter would otherwise spend a third of a second on garbage that the system is about to reclaim.
    gc.freeze()
    sys.exit(status)
