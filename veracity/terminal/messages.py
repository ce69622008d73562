"""Messages on standard error."""

import sys

from veracity.io.output import printable


def tell(message: str) -> None:
    """Say something to the person at the terminal, apart from the results."""
    print(printable(message), file=sys.stderr)
