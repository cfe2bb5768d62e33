"""One chair with its mirror: what the page, the remote and the button all act on."""
