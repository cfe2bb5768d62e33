"""Everything that touches a pixel. Only the worker and the offline commands load it."""
