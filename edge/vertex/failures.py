"""Why a preview failed, in terms that are safe to show and to log."""

from enum import StrEnum


class Failure(StrEnum):
    """Each of these has its own words for the client."""

    REFUSED = "refused"
    NO_PICTURE = "no_picture"
    QUOTA = "quota"
    OFFLINE = "offline"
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
