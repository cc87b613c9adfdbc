"""Text as it comes in: the encoding of a file, and characters that no encoding can hold."""

import os
import re
import unicodedata

UNICODE_ENCODINGS = ("ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be")

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def encoding_of(data: bytes) -> str:
    """UTF-8 if nothing fits, so that decoding shows which bytes are wrong.

    Only one Windows code page is tried, which the user can choose. A price list fits several equally well, so a
    guess among them often reads "£12" as "Ł12".
    """
    from charset_normalizer import from_bytes

    tried = [*UNICODE_ENCODINGS, os.environ.get("RELOOK_ENCODING") or "cp1252"]
    match = from_bytes(data, cp_isolation=tried, preemptive_behaviour=False).best()
    return match.encoding if match and match.encoding != "ascii" else "utf_8"


def storable(text: str) -> str:
    """Put ? for each lone surrogate, which JSON, a terminal and a file's name can all bring in."""
    return text.encode(errors="replace").decode()


def without_controls(text: str) -> str:
    """Put a space for each character that would steer a terminal, or that XML cannot hold. Tabs and breaks stay."""
    return _CONTROL.sub(" ", text)


def without_accents(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
