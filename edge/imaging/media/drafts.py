"""Results appear whole and together, or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from edge.errors import UserError


@contextmanager
def drafts_of(*targets: Path) -> Iterator[list[Path]]:
    """Paths to write to, which take the targets' places if all goes well."""
    # A device or a pipe is written to, never replaced.
    places = [t.resolve() if t.is_file() or not t.exists() else None for t in targets]
    moves = {p: p.with_name(f".{secrets.token_hex(8)}.part") for p in places if p is not None}
    try:
        yield [t if p is None else moves[p] for t, p in zip(targets, places, strict=True)]
        for place, draft in moves.items():
            draft.replace(place)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise UserError(f"Cannot write {targets[0]}: {cause}.") from None
    finally:
        for draft in moves.values():
            if draft.exists():
                draft.unlink()
