"""What an HTTP error from Google means. Its text is only matched: it can quote the request."""

from pydantic import BaseModel, ValidationError

from edge.vertex.failures import Failure, PreviewError

EXPLAINED_STATUSES = (400, 403)
"""Those whose meaning depends on the body."""

# How Google's message begins.
_POLICY = "Organization Policy constraint"
_BAD_PICTURE = ("Provided image is not valid", "Unable to process input image")
# Under "Request contains an invalid argument", only the details name Google's picture decoder.
_PICTURE_DECODER = "photos.thumbnailer"
_SET_UP_REASONS = ("BILLING_DISABLED", "SECURITY_POLICY_VIOLATED", "SERVICE_DISABLED")


class _Detail(BaseModel):
    reason: str = ""
    detail: str = ""


class _Error(BaseModel, cache_strings="keys"):
    status: str = ""
    message: str = ""
    details: list[_Detail] = []


class _Body(BaseModel, cache_strings="keys"):
    error: _Error


def status_error(status: int, content_type: str, body: bytes, fault: Failure) -> PreviewError:
    """`fault` is what a fault at Google comes to, which depends on whether a picture has left."""
    code = f"http_{status}"
    if status in EXPLAINED_STATUSES and (cause := _known_cause(body)) is not None:
        failure = Failure.REFUSED if cause == "picture" else Failure.NOT_ALLOWED
        return PreviewError(failure, f"{code}_{cause}")
    match status:
        case 400:
            failure = Failure.NOT_ALLOWED  # The picture is blamed only when Google blames it.
        case 401 | 403:
            failure = Failure.BAD_CREDENTIALS
        case 404:
            failure = Failure.RETIRED_MODEL
            if content_type.startswith("text/html"):
                code += "_location"
        case 429:
            failure = Failure.QUOTA
        case _ if status in (408, 499) or status >= 500:
            failure = fault
        case _:
            failure = Failure.BAD_REPLY
    # After any other server error the model may have run, and been paid for.
    return PreviewError(failure, code, retryable=status in (429, 503))


def _known_cause(body: bytes) -> str | None:
    try:
        error = _Body.model_validate_json(body).error
    except ValidationError:
        return None
    if error.message.startswith(_POLICY):
        return "policy"
    for reason in _SET_UP_REASONS:
        if any(detail.reason == reason for detail in error.details):
            return reason.lower()
    if error.status == "FAILED_PRECONDITION":
        return "precondition"
    undecodable = any(_PICTURE_DECODER in detail.detail for detail in error.details)
    return "picture" if undecodable or error.message.startswith(_BAD_PICTURE) else None
