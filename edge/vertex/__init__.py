"""Gemini on Vertex AI: the only code that talks to Google or imports its libraries."""
