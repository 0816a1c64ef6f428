"""The failure that a user can mend, and text that is safe to print."""

import re


class UserError(Exception):
    """An expected failure. Its message is one line that names the cause."""


def printable(text: str) -> str:
    """Return the text on one line, without the control characters that could steer a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]", " ", text)
