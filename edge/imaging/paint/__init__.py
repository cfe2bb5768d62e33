"""Putting a dye on the hair that was found."""
