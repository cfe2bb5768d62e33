"""Finds the picture in a reply, or the reason why there is none.

The SDK's own parser decodes every draft in one go on the event loop, and prints a warning that
quotes any value it does not know.
"""

import asyncio
import base64

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from edge.vertex.failures import Failure, PreviewError

DECODE_STEP_CHARACTERS = 4 * 65_536

REFUSALS = frozenset(
    {
        "BLOCKLIST",
        "IMAGE_OTHER",
        "IMAGE_PROHIBITED_CONTENT",
        "IMAGE_RECITATION",
        "IMAGE_SAFETY",
        "MODEL_ARMOR",
        "PROHIBITED_CONTENT",
        "RECITATION",
        "SAFETY",
        "SPII",
    }
)
# A reason that is not listed is not repeated in a code: it is the server's text.
KNOWN_REASONS = REFUSALS | {"MAX_TOKENS", "NO_IMAGE", "OTHER", "STOP"}


class _Message(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, cache_strings="keys")


class _Blob(_Message):
    mime_type: str = ""
    data: str = ""


class _Part(_Message):
    inline_data: _Blob = _Blob()
    thought: bool = False


class _Content(_Message):
    parts: list[_Part] = []


class _Candidate(_Message):
    content: _Content = _Content()
    finish_reason: str | None = None


class _Feedback(_Message):
    block_reason: str | None = None


class _Generated(_Message):
    candidates: list[_Candidate] = []
    prompt_feedback: _Feedback = _Feedback()


class _CacheConfig(_Message):
    disable_cache: bool = False  # Google leaves out a field that is false.


async def picture_in(reply: bytes) -> bytes:
    await asyncio.sleep(0)  # Receiving and parsing each get a turn of the loop.
    try:
        generated = _Generated.model_validate_json(reply)
    except ValidationError:
        raise PreviewError(Failure.BAD_REPLY, "reply_malformed") from None
    if blocked := generated.prompt_feedback.block_reason:
        raise PreviewError(Failure.REFUSED, _code("blocked", blocked))
    candidate = generated.candidates[0] if generated.candidates else _Candidate()
    if candidate.finish_reason in REFUSALS:  # Even if a draft came with it.
        raise PreviewError(Failure.REFUSED, _code("finish", candidate.finish_reason))
    pictures = [
        part
        for part in candidate.content.parts
        if part.inline_data.data and part.inline_data.mime_type.startswith("image/")
    ]
    if not pictures:
        raise PreviewError(Failure.NO_PICTURE, _code("finish", candidate.finish_reason))
    # Drafts are marked as thoughts, but so, at times, is the only picture.
    finished = [part for part in pictures if not part.thought] or pictures
    return await _decode(finished[-1].inline_data.data)


def cache_disabled_in(reply: bytes) -> bool:
    try:
        return _CacheConfig.model_validate_json(reply).disable_cache
    except ValidationError:
        raise PreviewError(Failure.BAD_REPLY, "reply_malformed") from None


def _code(stage: str, reason: str | None) -> str:
    if reason is None:
        return "reply_empty"
    return f"{stage}_{reason.lower() if reason in KNOWN_REASONS else 'unknown'}"


async def _decode(text: str) -> bytes:
    """In steps, since base64 holds the GIL and a thread would stall the mirror just as much."""
    pieces = []
    for start in range(0, len(text), DECODE_STEP_CHARACTERS):
        await asyncio.sleep(0)
        # Protobuf's JSON allows either alphabet, with or without padding.
        step = text[start : start + DECODE_STEP_CHARACTERS].replace("-", "+").replace("_", "/")
        try:
            pieces.append(base64.b64decode(step + "=" * (-len(step) % 4), validate=True))
        except ValueError:
            raise PreviewError(Failure.BAD_REPLY, "reply_not_base64") from None
    return b"".join(pieces)
