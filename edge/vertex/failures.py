"""Why a preview failed, in terms that are safe to show and to log."""

from enum import StrEnum


class Failure(StrEnum):
    """Each of these has its own words for the client."""

    REFUSED = "refused"
    NO_PICTURE = "no_picture"
    QUOTA = "quota"
    OFFLINE = "offline"  # Nothing left.
    INTERRUPTED = "interrupted"  # The picture had begun to leave: a dropped line, or their fault.
    TIMED_OUT = "timed_out"  # The picture was sent, and no answer came in time.
    NOT_ALLOWED = "not_allowed"  # The project's set-up or policy, not the picture.
    NOT_COUNTED = "not_counted"  # The day's count cannot be saved, so nothing was sent.
    BAD_CREDENTIALS = "bad_credentials"
    RETIRED_MODEL = "retired_model"
    BAD_REPLY = "bad_reply"


class PreviewError(Exception):
    """`code` is for the technician: always our own words, never a library's or a server's.

    `retryable` means that the picture never left, or that Google turned it away for the moment.
    """

    def __init__(self, failure: Failure, code: str, *, retryable: bool = False) -> None:
        super().__init__(f"{failure}: {code}")
        self.failure = failure
        self.code = code
        self.retryable = retryable
