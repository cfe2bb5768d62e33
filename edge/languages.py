"""The languages that the mirror speaks."""

from collections.abc import Callable, Mapping
from typing import Literal, get_args

Language = Literal["en", "it", "de", "fr", "es"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
LANGUAGE_NAMES: dict[Language, str] = {
    "en": "English",
    "it": "Italiano",
    "de": "Deutsch",
    "fr": "Français",
    "es": "Español",
}

Texts = Callable[[Language], Mapping[str, str]]
"""All the words of one language, by their keys."""
