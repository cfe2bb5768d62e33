"""What a client can be asked to agree to. Each purpose is agreed to separately."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Purpose:
    name: str
    notice_version: str
    """A receipt names the notice by this, so it is new whenever the notice's words are."""


PREVIEWS = Purpose("previews", notice_version="2")
