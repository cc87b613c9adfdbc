"""Print text that came from a picture or a model, without letting it control the terminal."""

import re
import sys

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    return _CONTROL.sub("\ufffd", str(text))


def complain(error: object) -> None:
    print("error:", printable(" ".join(str(error).split())), file=sys.stderr)
