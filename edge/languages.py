"""The languages that the mirror speaks."""

from typing import Literal, get_args

Language = Literal["en", "it", "de", "fr", "es"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
