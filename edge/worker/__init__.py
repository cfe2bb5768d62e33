"""The frame worker: its process, its supervisor and their messages."""
