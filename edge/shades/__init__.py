"""Shades, and how they look on hair."""

Lab = tuple[float, float, float]
"""CIELAB under D65."""
