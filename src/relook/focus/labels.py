"""Match the label that a model wrote to one that OCR read, leniently but never to a different thing."""

import re
from collections.abc import Callable, Sequence
from itertools import chain

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from relook.errors import InputError
from relook.text.charsets import without_accents
from relook.text.numbers import format_number, parse_number

MAX_LABEL_LENGTH = 2000
SUGGESTIONS = 5

_DASHES = str.maketrans("−–—‐", "----")
_LOOK_ALIKES = str.maketrans("o|i1", "0lll")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


class UnknownLabelError(InputError, LookupError):
    """No region has this label. The message lists the nearest ones."""


def match_label(wanted: object, labels: Sequence[str]) -> str:
    """The one of `labels` that `wanted` means. Each way of comparing is looser than the one before."""
    text = (format_number(wanted) if isinstance(wanted, float) else str(wanted))[:MAX_LABEL_LENGTH]
    if text in labels:
        return text
    forms: list[Callable[[str], object]] = [_folded, _bare, _number, _as_it_looks, _unbracketed]
    alike = ([label for label in labels if form(label) == form(text) is not None] for form in forms)
    for found in chain(alike, (search(text, labels) for search in (_by_marker, _misspelt))):
        if len(found) == 1:
            return found[0]
        if found:
            raise UnknownLabelError(f"{text!r} could mean any of {found[:SUGGESTIONS]}. Use one of these exactly.")
    nearest = process.extract(text, labels, scorer=fuzz.WRatio, processor=_folded, limit=SUGGESTIONS)
    raise UnknownLabelError(f"There is no label {text!r}. The nearest are {[label for label, _, _ in nearest]}.")


def _plain(text: str) -> str:
    return without_accents(text).casefold().translate(_DASHES)


def _folded(text: str) -> str:
    return "".join(_plain(text).split())


def _bare(text: str) -> str | None:
    """Drop punctuation, except what changes a number or a name: `-1.5`, `1-2`, `<5`, `C#`, `A+`."""
    return re.sub(r"[^\w#+<>%.,:/-]|(?<!\d)[.,:/]|[.,:/](?!\d)|-(?=[a-z])", "", _folded(text)) or None


def _number(text: str) -> float | None:
    return None if re.match(r"\s*0\d", text) else parse_number(text)


def _as_it_looks(text: str) -> str | None:
    return (_bare(text) or "").translate(_LOOK_ALIKES).replace("rn", "m") or None


def _unbracketed(text: str) -> str | None:
    """`Sales[4]` and `(a) Loss` answer to `Sales` and `Loss`."""
    return _bare(re.sub(r"^\(\w\)|\[[^\[\]]*\]", "", text.strip()))


def _by_marker(text: str, labels: Sequence[str]) -> list[str]:
    """An empty label is named for its place; a panel answers to its letter, and `Area (km²)` to `Area`."""
    if not text.strip():
        return [label for label in labels if re.fullmatch(r"#\d+'*", label)]
    lettered = [label for label in labels if _folded(label).startswith(f"({_folded(text).strip('()')})")]
    return lettered or [label for label in labels if _bare(_BRACKETED.sub("", label)) == _bare(text) is not None]


def _misspelt(text: str, labels: Sequence[str]) -> list[str]:
    """A slip in a long word. Numbers and very short words tell things apart (`Group B`, `Q3`), so they must agree."""

    def marks(label: str) -> list[str]:
        return re.findall(r"-?\d+|\b[^\W\d]{1,2}\b|\b[ivx]+\b", _plain(label))

    wanted = _folded(text)
    allowed = 0 if len(wanted) < 5 else 1 if len(wanted) < 12 else 2
    distances = {x: OSA.distance(wanted, _folded(x), score_cutoff=allowed) for x in labels if marks(x) == marks(text)}
    return [label for label, distance in distances.items() if distance <= min(allowed, *distances.values())]
