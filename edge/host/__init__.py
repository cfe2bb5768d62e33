"""What the mirror asks of the operating system."""
