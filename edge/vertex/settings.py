"""The `[vertex]` table. No value that it accepts can send a picture out of the EU."""

import re
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

# By name, since europe-west2 (London) and europe-west6 (Zurich) are not in the EU.
EU_LOCATIONS = (
    "eu",
    "europe-central2",  # Warsaw
    "europe-north1",  # Finland
    "europe-north2",  # Stockholm
    "europe-southwest1",  # Madrid
    "europe-west1",  # Belgium
    "europe-west3",  # Frankfurt
    "europe-west4",  # Netherlands
    "europe-west8",  # Milan
    "europe-west9",  # Paris
    "europe-west10",  # Berlin
    "europe-west12",  # Turin
)

# Addresses only: a name, even localhost, can be made to resolve to another machine.
LOOPBACK_ORIGIN = r"https://(127\.0\.0\.1|\[::1\]):(?P<port>[1-9][0-9]{0,4})"


class VertexSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    project: str
    credentials: Path
    location: str = "eu"
    model: str = "gemini-3.1-flash-image"
    timeout_seconds: float = Field(default=90, gt=0, le=600)
    zero_retention: bool = False
    endpoint: str | None = None
    ca_file: Path | None = None

    @property
    def origin(self) -> str:
        """Where pictures go."""
        if self.endpoint:
            return self.endpoint
        if self.location == "eu":
            return "https://aiplatform.eu.rep.googleapis.com"
        return f"https://{self.location}-aiplatform.googleapis.com"

    @field_validator("project")
    @classmethod
    def _is_a_project(cls, project: str) -> str:
        if not re.fullmatch(r"[a-z][a-z0-9-]{4,28}[a-z0-9]|[0-9]{1,20}", project):
            raise ValueError("must be a Google Cloud project's ID or number, such as my-salon-123")
        return project

    @field_validator("location")
    @classmethod
    def _is_in_the_eu(cls, location: str) -> str:
        if location not in EU_LOCATIONS:
            raise ValueError(f"must be in the EU: one of {', '.join(EU_LOCATIONS)}")
        return location

    @field_validator("model")
    @classmethod
    def _is_a_model(cls, model: str) -> str:
        if not re.fullmatch(r"[a-z0-9]+([.-][a-z0-9]+)*", model):
            raise ValueError("must be a model's bare name, such as gemini-3.1-flash-image")
        return model

    @field_validator("endpoint")
    @classmethod
    def _is_on_this_machine(cls, endpoint: str | None) -> str | None:
        if endpoint is not None:
            match = re.fullmatch(LOOPBACK_ORIGIN, endpoint)
            if not match or int(match["port"]) > 65535:
                raise ValueError("is for tests: https://127.0.0.1:PORT or https://[::1]:PORT")
        return endpoint

    @model_validator(mode="after")
    def _trusts_a_test_authority_on_loopback_only(self) -> Self:
        if (self.endpoint is None) != (self.ca_file is None):
            raise ValueError("endpoint and ca_file are for tests: set both or neither")
        return self
