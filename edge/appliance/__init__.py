"""The mirror as an installed appliance: running under systemd, and being set up."""
