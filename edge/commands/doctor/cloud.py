"""Vertex AI: the key, the location, Google's cache and, on request, one real preview."""

import time

from edge.commands.doctor.findings import Finding
from edge.errors import UserError
from edge.vertex.client import Vertex
from edge.vertex.failures import Failure, PreviewError
from edge.vertex.settings import VertexSettings

_NEW_KEY = "Make a new key (docs/vertex.md), and give it to the installer with --vertex-key."
_CURES = {
    Failure.OFFLINE: "Check the network, DNS and the clock, and allow HTTPS to googleapis.com.",
    Failure.BAD_CREDENTIALS: "Check the clock, and the project's account, role, billing and API.",
    Failure.RETIRED_MODEL: "Check vertex.model and vertex.location.",
    Failure.NOT_ALLOWED: "Check vertex.model, and the project's policies, billing and API.",
    Failure.TIMED_OUT: "Check the upload speed, or raise vertex.timeout_seconds.",
    Failure.INTERRUPTED: "Check the network, and try again later.",
    Failure.QUOTA: "Wait, or raise the project's quota.",
}


async def examine(settings: VertexSettings, *, test_preview: bool) -> list[Finding]:
    try:
        vertex = Vertex(settings)
    except UserError as error:
        return [Finding("credentials", "failed", str(error), _NEW_KEY)]
    findings = [_location(settings), *await _account(vertex, settings)]
    if test_preview:
        findings.append(await _preview(vertex))
    return findings


def _location(settings: VertexSettings) -> Finding:
    if settings.endpoint:
        cure = "Remove vertex.endpoint and vertex.ca_file."
        return Finding("location", "warning", "A test server stands in for Google.", cure)
    return Finding("location", "ok", f"{settings.location}, in the EU, with {settings.model}.")


async def _account(vertex: Vertex, settings: VertexSettings) -> list[Finding]:
    accepted = Finding("credentials", "ok", "Google accepts the key.")
    # A promise of zero retention that cannot be confirmed may be telling clients something false.
    promised = settings.zero_retention
    try:
        cache_off = await vertex.cache_disabled()
    except PreviewError as error:
        if error.code.startswith("token_") or error.failure is Failure.OFFLINE:
            return [_failure("credentials", error)]
        detail = f"The setting cannot be read: {error.code}."
        cure = "Give the account aiplatform.cacheConfigs.get (docs/vertex.md)."
        return [accepted, Finding("cache", "failed" if promised else "warning", detail, cure)]
    if promised and not cache_off:
        detail = "Google's cache is on, but the notice tells clients that nothing is kept."
        cure = "Switch the cache off (docs/vertex.md), or set vertex.zero_retention = false."
        return [accepted, Finding("cache", "failed", detail, cure)]
    detail = (
        "Google's cache is off." if cache_off else "Google's cache is on, as the notice allows."
    )
    return [accepted, Finding("cache", "ok", detail)]


async def _preview(vertex: Vertex) -> Finding:
    started = time.monotonic()
    try:
        await vertex.restyle_drawing()
    except PreviewError as error:
        if error.failure in (Failure.REFUSED, Failure.NO_PICTURE):
            detail = f"The model answered, but made nothing of the drawing: {error.code}."
            return Finding("test preview", "warning", detail, "Try a preview of yourself.")
        return _failure("test preview", error)
    return Finding("test preview", "ok", f"A picture came in {time.monotonic() - started:.0f} s.")


def _failure(check: str, error: PreviewError) -> Finding:
    cure = _CURES.get(error.failure, "Look the code up in docs/vertex.md.")
    return Finding(check, "failed", f"Failed with {error.code}.", cure)
