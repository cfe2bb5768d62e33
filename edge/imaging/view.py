"""What the live picture is to show."""

from dataclasses import dataclass

from edge.shades.dye import Dye


@dataclass(frozen=True)
class View:
    dyes: tuple[Dye, ...] = (Dye(),)
    """More than one gives a strip of square panels."""
    split: float = 0.0
    """The share of the picture, from the left, that keeps the client's own colour."""
    client: str | None = None
    """The `Sitter.id` that the dyes are for. None means whoever sits down first."""
