"""Joins the commands into one, with the options that they share."""

import pkgutil
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from veracity import commands
from veracity.commands.common import location
from veracity.corpus.errors import VeracityError
from veracity.terminal.messages import tell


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
        if name not in ("common", "root"):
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


def run(words: list[str]) -> int | None:
    """Returns the exit status. An error that the user can mend is one line."""
    try:
        status: int | None = build().main(words or ["--help"], prog_name="veracity", standalone_mode=False)
        sys.stdout.flush()
        return status
    except typer.Abort:
        raise KeyboardInterrupt from None
    except BrokenPipeError:
        raise
    except typer.TyperException as error:
        tell(f"error: {error.format_message()}")
        return error.exit_code
    except VeracityError as error:
        tell(f"error: {error}")
    except OSError as error:
        tell(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
    except UnicodeEncodeError as error:
        from veracity.io.streams import UNDECODED

        if (word := next((word for word in words if UNDECODED.search(word)), None)) is None:
            raise
        tell(f"error: {word!r} is not {error.encoding.upper()}")
    return 1
