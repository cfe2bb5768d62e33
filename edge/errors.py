"""The one kind of error that users read."""


class UserError(Exception):
    """Something that the user can mend. The message names the cause; no traceback is shown."""
