"""Whether the client shows no hair, said steadily enough to tell them so."""

# The models pass about once a second at the least, so no one pass can change the answer.
SECONDS_TO_BE_SURE = 2.0
LONGEST_STEP = 0.25  # A longer gap between two frames is time in which nothing was seen.


class HairWatch:
    def __init__(self, *, no_hair: bool = False) -> None:
        self.no_hair = no_hair
        self._contradicted_for = 0.0
        self._noted_at: float | None = None

    def note(self, now: float, pass_spacing: float, *, found: bool) -> None:
        """For each frame in which the client is seated."""
        step = 0 if self._noted_at is None else min(now - self._noted_at, LONGEST_STEP)
        self._noted_at = now
        self._contradicted_for = self._contradicted_for + step if found == self.no_hair else 0
        if self._contradicted_for >= SECONDS_TO_BE_SURE * pass_spacing:
            self.no_hair, self._contradicted_for = not found, 0
