"""What the service is told of the person in the chair."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Sitter:
    id: str
    """Random. It stays the same until someone visibly different has sat down."""
    appearance: tuple[float, ...] = field(default=(), repr=False)
    """A few figures for the hair, and none for the face. They let a new worker carry on."""
    across: float = 0.5
    """Where the head is, as a share of the width of the picture that the viewers get."""
    hair_lightness: float | None = None
    no_hair: bool = False
    """The models have looked for a while and found none: the head is covered, or bald."""
