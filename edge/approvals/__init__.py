"""An action of any kind that waits for the stylist, and the decision on it."""
