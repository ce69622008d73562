"""What the commands share: the options that locate a corpus."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from veracity.io.output import Format

if TYPE_CHECKING:
    from veracity.corpus.home import Corpus
    from veracity.settings import Settings

FormatOption = Annotated[Format, typer.Option("--format", "-f", help="How to print the results.")]
AllowPrivateOption = Annotated[
    bool | None, typer.Option("--allow-private", help="Fetch private, loopback and link-local addresses too.")
]
TargetsArgument = Annotated[list[str], typer.Argument(metavar="SITE|URL...", help="A domain, or one page's address.")]
FindingsOption = Annotated[
    Path | None, typer.Option(metavar="PATH", help="Your own findings: a table, ClaimReview JSON, or a folder of them.")
]
DelayOption = Annotated[
    float | None, typer.Option(metavar="S", help="Seconds between requests to one host. [default: 1]")
]

location: dict[str, Path] = {}
"""`--home` and `--config`, which may stand before or after the command's name."""


def current_settings(**sections: dict[str, Any]) -> "Settings":
    """The settings in force, with a command's flags on top: `current_settings(crawl={"delay": delay})`.

    A flag that is None was not given.
    """
    from veracity.settings import load_settings

    given = {name: {k: v for k, v in flags.items() if v is not None} for name, flags in sections.items()}
    return load_settings(location.get("home"), location.get("config"), **given)


def current_corpus(settings: "Settings | None" = None) -> "Corpus":
    from veracity.corpus.home import Corpus

    return Corpus.open(settings or current_settings())


def existing_corpus() -> "Corpus":
    from veracity.corpus.home import require_corpus

    require_corpus(settings := current_settings())
    return current_corpus(settings)
