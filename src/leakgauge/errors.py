"""The errors that reach a user as one message."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and what to do; commands exit with status 2."""
