"""The still that a client may agree to send."""
