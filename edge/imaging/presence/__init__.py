"""Whether this chair session's own client is in the chair."""
