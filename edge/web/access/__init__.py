"""Who counts as staff: paired remotes, and whoever knows the PIN."""
