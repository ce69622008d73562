"""Writes commands.md and settings.md from the code. Run by `make docs`; a test fails if they are out of date."""

import inspect
from collections.abc import Iterator
from pathlib import Path

import orjson
from pydantic import BaseModel
from typer.core import TyperGroup

from veracity.commands.root import build
from veracity.settings import Settings

_COMMANDS = """# Commands

Results go to standard output, and progress and messages to standard error. Every command takes `--home FOLDER` and
`--config FILE`, before or after its name; see [settings](settings.md).

| Exit status | Meaning |
|---|---|
| 0 | Done |
| 1 | It failed, and one line says why |
| 2 | The command line is wrong |
| 130 | Interrupted. A crawl, search or ingest resumes with the same command |
"""

_SETTINGS = """# Settings

A setting comes from a flag, else from a variable, else from a TOML file. `delay` in `[crawl]` is the variable
`VERACITY_CRAWL_DELAY`. A list in a variable is written `a,b`. An empty variable counts as unset, but an empty
`VERACITY_WEB_TOKEN` keeps the server from starting. [config/](../config) has files for common jobs.

| What | Where |
|---|---|
| The home, which holds the corpus | `--home`, `VERACITY_HOME`, `home` in the file, or the platform's user data folder |
| The file | `--config`, `VERACITY_CONFIG`, or `veracity.toml` in the home |

`[crawl]`, `[search]` and `[inlinks]` go with each command. The services keep the other sections as they were when they
started, and a command that sets another proxy, model or store than theirs is refused.
"""


def commands_page() -> str:
    return "\n".join([_COMMANDS, *_commands(build(), "veracity")])


def settings_page() -> str:
    lines = [_SETTINGS]
    for section, field in Settings.model_fields.items():
        if isinstance(field.default, BaseModel):
            lines += [f"## [{section}]\n", "| Setting | Default | Meaning |", "|---|---|---|"]
            for name, setting in type(field.default).model_fields.items():
                default = "" if setting.default is None else f"`{orjson.dumps(setting.default).decode()}`"
                lines.append(f"| `{name}` | {default} | {_cell(setting.description)} |")
            lines.append("")
    return "\n".join(lines)


def _commands(group: TyperGroup, path: str) -> Iterator[str]:
    for name, command in group.commands.items():
        if isinstance(command, TyperGroup):
            yield from _commands(command, f"{path} {name}")
            continue
        context = command.context_class(command)
        yield f"## {path} {name}\n\n{inspect.cleandoc(command.help or '')}\n"
        records = [p.get_help_record(context) for p in command.params if p.name not in ("home", "config")]
        if rows := [f"| `{_cell(words)}` | {_cell(meaning)} |" for words, meaning in filter(None, records)]:
            yield "\n".join(["| Argument | Meaning |", "|---|---|", *rows, ""])


def _cell(text: str | None) -> str:
    return " ".join((text or "").split()).replace("|", "\\|")


PAGES = {"commands.md": commands_page, "settings.md": settings_page}

if __name__ == "__main__":
    for file_name, page in PAGES.items():
        Path(__file__).with_name(file_name).write_text(page())
