"""The live pipeline, on photos and videos from disk."""
