"""The two web apps: the mirror's on loopback, and the stylist's remote."""
