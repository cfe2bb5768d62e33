"""The mirror as an installed appliance: its life under systemd, its screen and its setting up."""
