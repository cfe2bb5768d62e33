"""What makes previews: Vertex AI, or a rehearsal."""

from typing import Protocol

from edge.consent.permit import BeforeUpload, Permit


class Restyler(Protocol):
    async def restyle(self, permit: Permit, prompt: str, before_upload: BeforeUpload) -> bytes: ...


class Rehearsal:
    """Sends nothing. The result is the portrait itself."""

    async def restyle(self, permit: Permit, prompt: str, before_upload: BeforeUpload) -> bytes:
        await before_upload()
        return permit.portrait()
