"""Whether this chair session's own client is in the chair."""


class Presence:
    """The first person to sit down is the client. Nobody else ever counts as them."""

    def __init__(self, now: float) -> None:
        self.client: str | None = None
        self.seated = False
        self.replaced = False
        """Someone else has sat down. That is final."""
        self._seen_at = self._empty_since = now

    def observe(self, now: float, sitter: str | None, *, camera_live: bool) -> None:
        self.client = self.client or sitter
        self.replaced |= sitter not in (None, self.client)
        self.seated = sitter is not None and not self.replaced
        if self.seated:
            self._seen_at = now
        if self.seated or not camera_live:
            self._empty_since = now

    def unseen_for(self, now: float) -> float:
        """Time without a camera counts: anyone may have sat down in it."""
        return now - self._seen_at

    def empty_for(self, now: float) -> float:
        """Time without a camera does not count."""
        return now - self._empty_since
