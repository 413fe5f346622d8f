"""The one error that users are meant to read."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(Exception):
    """Bad input: which file, what was found, and what to do."""

    def __init__(self, source: object, found: str, remedy: str) -> None:
        super().__init__(f"{source}: {found.rstrip('. ')}. {remedy}")


class Problems:
    """Collects input errors, so that the user hears of all of them at once."""

    def __init__(self) -> None:
        self._found: list[InputError] = []

    def add(self, error: InputError) -> None:
        self._found.append(error)

    @contextmanager
    def collected(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.add(error)

    def raise_any(self) -> None:
        if self._found:
            first = self._found[0]
            first.args = ("\n".join(dict.fromkeys(map(str, self._found))),)
            raise first


@contextmanager
def stopping_plainly() -> Iterator[None]:
    """End the program on bad input with its message and no traceback."""
    try:
        yield
    except InputError as error:
        raise SystemExit(f"Error: {error}") from None


@contextmanager
def reading(source: object, remedy: str, *errors: type[Exception]) -> Iterator[None]:
    """Turn a library's failure to read `source` into an InputError."""
    expected: tuple[type[Exception], ...] = (OSError, *errors)
    try:
        yield
    except expected as error:
        reason = " ".join(str(error.__cause__ or error).split())
        raise InputError(source, f"cannot be read ({reason})", remedy) from error


def some(values: Iterable[object], most: int = 8) -> str:
    """A short listing of an iterable, for a message."""
    names = [str(value) for value in values]
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return (", ".join(names[:most]) or "none") + rest
