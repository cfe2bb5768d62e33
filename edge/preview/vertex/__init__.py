"""Gemini on Vertex AI: the only code that talks to Google or imports its libraries."""

from edge.preview.vertex.client import Vertex

__all__ = ["Vertex"]
