"""The errors that reach a user as one message."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and what to do; commands exit with status 2.

    Examples
    --------
    >>> from leakgauge import read_table
    >>> read_table("absent.csv")
    Traceback (most recent call last):
    leakgauge.errors.InputError: absent.csv: no such file
    """
