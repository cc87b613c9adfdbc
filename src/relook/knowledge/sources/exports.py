"""Tell when a catalogue is another export of one that was added before."""

import re
from pathlib import Path

from relook.knowledge.sources import listings

# What a browser, a file manager or an exporting program adds to a name: "(1)", "- Copy", "2024-05-01 0930".
_STAMP = re.compile(r"\(\d+\)|[ _-]copy(?: \d+)?$|(?:19|20)\d\d[-_.]?[01]\d[-_.]?[0-3]\d[\dtz _.:-]*")


def is_catalogue(path: Path) -> bool:
    return path.suffix.lower() in (*listings.SUFFIXES, ".pdf")


def plain_file_name(path: Path) -> str:
    return " ".join(re.findall(r"[^\W_]+", _STAMP.sub(" ", path.stem.casefold())))


def may_be_one_catalogue(new: Path, old: Path) -> bool:
    """By their names. Files that stand in different folders, such as those of two shops, are kept apart."""
    is_named_alike = new != old and plain_file_name(new) == plain_file_name(old)
    return is_named_alike and (new.parent == old.parent or not old.exists())
