"""Haircut previews: the cuts, the gate, the queue and the daily cap."""
