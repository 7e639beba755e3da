"""The one exception that users are meant to see."""


class QelensError(Exception):
    """A problem with input or settings. The message names the cause and, if known, the fix."""
