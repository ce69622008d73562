"""The errors that users are meant to read."""


class VeracityError(Exception):
    """A problem that the user can mend. Its message is one line that names the cause."""


class Unreadable(VeracityError):
    """One document cannot be read. It fails alone, and the rest of its batch goes on."""


def describe(error: BaseException) -> str:
    """One line for any error. The type is included because many network errors have no message."""
    message = " ".join(str(error).split())
    if isinstance(error, VeracityError):
        return message
    return f"{type(error).__name__}: {message}" if message else type(error).__name__
