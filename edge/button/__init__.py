"""The button at the chair and its LED."""
