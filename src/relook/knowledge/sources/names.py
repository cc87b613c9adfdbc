"""Tell what a picture's file name, or its folder's name, says that it shows."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection

# Words that say how a picture was made, kept or framed, and not what it shows.
_EMPTY_WORDS = frozenset(
    "img image images imgs pic pics picture pictures photo photos photograph photographs foto fotos bild bilder "
    "dsc dscn dscf dcim pxl dji gopr mvimg wa whatsapp screenshot screenshots screen shot scan scans capture camera "
    "roll frame untitled unnamed download downloads file files copy edit edited final new folder at am pm of "
    "front back rear side left right top bottom detail closeup view main cover thumb thumbs thumbnail thumbnails "
    "small medium large original originals male female juvenile adult "
    "assets media static data misc desktop tmp temp train test val jpg jpeg png".split()
)
_SERIAL = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b(?=[a-f]*\d)[0-9a-f]{10,}\b|\b[a-z]{0,6}\d{6,}\w*")
_CAMERA_FOLDER = re.compile(r"\d{3}[A-Z_]{5}")
_LEADING_INDEX = re.compile(r"^(?:0\d*[ ._-]+|\d+\.\s*|n\d{8}[_-])(?=[^\W\d])")
_COPY = re.compile(r"\s*\(\d+\)$|[ _-]+copy(?: \d+)?$", re.IGNORECASE)
_NUMBERED = re.compile(r"(.*?[^\d _-])([ _-]*)([0-9]+)")


def name_in(text: str) -> str:
    """Return the name as words. It is empty if the text names nothing, like IMG_1234."""
    words = re.findall(r"[^\W\d]+", _SERIAL.sub(" ", text.lower().replace("_", " ")))
    is_code = bool(re.fullmatch(r"[A-Z]-?\d{1,3}", text))  # A380
    if _CAMERA_FOLDER.fullmatch(text) or not (is_code or any(_says_something(word) for word in words)):
        return ""
    text = _LEADING_INDEX.sub("", unicodedata.normalize("NFC", text))
    # With no other separator, hyphens stand for spaces, except in the likes of F-16.
    spaced = text.replace("_", " ") if re.search("[ _]", text) else re.sub(r"(?<=\w\w)-", " ", text)
    return " ".join(spaced.split())


def names_of_files(stems: Collection[str]) -> dict[str, str]:
    """The files of one folder are read together: robin_12 is a counter by robin_1, and apollo_11 alone is a name."""
    bare = {stem: _COPY.sub("", stem) for stem in stems}
    present = {name.casefold() for name in bare.values()}
    numbered = {stem: found for stem, name in bare.items() if (found := _NUMBERED.fullmatch(name))}
    series = defaultdict(list)
    for found in numbered.values():
        series[found[1].casefold()].append(found)
    counted = {
        base
        for base, members in series.items()
        if base in present or any(_counts(found[2], found[3], len(members)) for found in members)
    }
    bare |= {stem: found[1] for stem, found in numbered.items() if found[1].casefold() in counted}
    return {stem: name_in(name) if name_in(stem) else "" for stem, name in bare.items()}


def adds_nothing(name: str, to: str) -> bool:
    """Whether "robin front" says no more than "Robin"."""
    extra = set(re.findall(r"\w+", name.lower())) - set(re.findall(r"\w+", to.lower()))
    return not any(_says_something(word) for word in extra)


def _says_something(word: str) -> bool:
    return word not in _EMPTY_WORDS and (len(word) > 1 or not word.isascii())


def _counts(separator: str, digits: str, members: int) -> bool:
    is_padded, is_first = digits.startswith("0"), digits == "1" and members > 1
    return is_first or (bool(separator) and is_padded) or (bool(separator.strip()) and len(digits) == 1)
