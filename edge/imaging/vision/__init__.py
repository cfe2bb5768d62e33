"""From a frame to a matte of the client's hair."""
