"""Haircut previews: the cuts, the gate, approvals and the Vertex client."""
