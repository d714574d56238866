"""The error that users can put right themselves."""

from pydantic import ValidationError


class InputError(ValueError):
    """A file, setting or message cannot be used. The text names the cause and the remedy."""


def one_line(error: BaseException) -> str:
    """Describe an error in a single line of printable text."""
    text = str(error)
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        text = first["msg"].removeprefix("Value error, ")
        if first["type"] == "extra_forbidden":
            text = "unknown key"
        elif isinstance(first["input"], str | int | float):
            text += f", got {first['input']!r:.60}"
        if first["loc"]:
            text = f"{'.'.join(map(str, first['loc']))}: {text}"
    return printable(text)


def printable(text: str) -> str:
    """Make one line of a text, with nothing in it that a terminal would act on."""
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
