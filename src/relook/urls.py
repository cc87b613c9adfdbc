"""Name a web address without giving away the right to fetch it."""

import re

_PUBLIC_PARTS = re.compile(r"(https?://)(?:[^/?#]*@)?([^?#]*)", re.IGNORECASE)


def without_secrets(source: str) -> str:
    """A signed URL holds its secret in the query, and others hold a password. Anything but a URL is left as it is."""
    parts = _PUBLIC_PARTS.match(source)
    return parts[1] + parts[2] if parts else source
