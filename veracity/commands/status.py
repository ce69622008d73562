import typer

from veracity.commands.common import current_settings

app = typer.Typer()


@app.command()
def status() -> None:
    """Show what the corpus holds."""
    print(current_settings())
