"""Name a source without giving away the right to fetch it, or where it is kept."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import PureWindowsPath

_PUBLIC_PARTS = re.compile(r"(https?://)(?:[^/?#]*@)?([^?#]*)", re.IGNORECASE)


def without_secrets(source: str) -> str:
    """A signed URL holds its secret in the query, and others hold a password. Anything but a URL is left as it is."""
    parts = _PUBLIC_PARTS.match(source)
    return parts[1] + parts[2] if parts else source


def without_folders(source: str) -> str:
    """Cut a local path or a file URL down to the file's name and the place in it, as in "guide.pdf#page=3"."""
    if not re.match(r"file:|/|\\\\|[a-z]:[\\/]", source, re.IGNORECASE):
        return source
    path, place = re.split(r"(?=#(?![\\/]))|$", source, maxsplit=1)
    return PureWindowsPath(path).name + place  # which parts at either kind of slash


def as_address(host: str) -> IPv4Address | IPv6Address | None:
    """None if the host is a name."""
    try:
        return ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = as_address(host)
    return address.is_loopback if address else host == "localhost"
