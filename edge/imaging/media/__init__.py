"""Photos and videos: read as they are meant to be seen, and written whole or not at all."""
