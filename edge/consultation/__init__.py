"""One chair: its typed state, and the commands that page, remote and button all call."""
