"""Errors that users read, and how all others are named."""

import re
import traceback
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class UserError(Exception):
    """Something that the user can mend. The message names the cause; no traceback is shown."""


class RefusalError(UserError):
    """A request that cannot be met just now. The page has its own words for each code."""

    def __init__(self, code: str, message: str, **figures: int) -> None:
        """`figures` go into the reply, for the page's words to use."""
        super().__init__(message)
        self.code, self.figures = code, figures


class InvalidInputError(UserError):
    """Names the first field that is wrong. Pydantic's own text would quote its value."""

    def __init__(self, error: "ValidationError") -> None:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))[:80] or "body"
        super().__init__(f"{place}: {problem['msg'].removeprefix('Value error, ')}")


def first_cause(error: BaseException) -> BaseException:
    """Task groups wrap an error, once for each group that it passes through."""
    return first_cause(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def explain(error: BaseException) -> str:
    """A UserError or an OSError, in words for whoever can mend it."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)


def is_out_of_memory(error: BaseException) -> bool:
    """Libraries in C each say so in their own words, under errors of any type."""
    words = (
        "out of memory|not allocate|to allocate|allocation|bad_alloc|start new thread|map segment"
    )
    text = error.strerror if isinstance(error, OSError) and error.filename else error
    said = not isinstance(error, UserError) and re.search(words, str(text), re.IGNORECASE)
    return isinstance(error, MemoryError) or bool(said)


def crash_code(error: BaseException) -> str:
    """The error's type and place. Its text stays out of logs: it may quote a picture or prompt."""
    places = traceback.extract_tb(error.__traceback__)[-1:]
    return type(error).__name__ + "".join(f"@{Path(p.filename).name}:{p.lineno}" for p in places)
