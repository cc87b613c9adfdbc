"""Make a follow-up stand alone, since the built-in engine answers one question at a time."""

import re
from dataclasses import dataclass

from relook.document.layout import Data
from relook.text.numbers import parse_quantity

EXTREMES = (
    "most fewest least highest lowest largest smallest biggest tallest shortest longest best worst maximum minimum"
)
SUMMARIES = "total sum average mean median"

_ELLIPSIS = re.compile(r"(?:(?:and )?(?:what|how) about|and)(?: for| in| with)? (?P<new>(?!wh|how)[^?]+?)[?. ]*", re.I)
_PRONOUN = re.compile(r"\b(?:(?P<owning>its|their|his)|it|they|them|he|she|that (?:one|row|bar))\b", re.I)
_AND = re.compile(r"^and,? ", re.I)


@dataclass(frozen=True, slots=True)
class Exchange:
    question: str
    answer: str | None


def standalone(question: str, last: Exchange, data: Data | None) -> str:
    """ "And the fewest?" after "Who has the most wins?" is "Who has the fewest wins?". What needs nothing is kept."""
    if (short := _ELLIPSIS.fullmatch(question)) and (swapped := _swapped(last.question, short["new"], data)):
        return swapped
    question = _AND.sub("", question)
    pronoun = _PRONOUN.search(question)
    if not pronoun or not last.question:
        return question
    if data is None:  # a photo: "it" is still the object that was picked out
        from relook.photoqa.question import parse_question

        earlier = parse_question(last.question)
        subject = earlier.subject if earlier.where and not parse_question(question).where else None
    else:
        names = sorted({cell for row in data.rows for cell in row if _is_name(cell)}, key=len, reverse=True)
        spoken_of = [last.answer] if last.answer in names else [name for name in names if _find(name, last.question)]
        subject = spoken_of[0] if spoken_of and not any(_find(name, question) for name in names) else None
    if not subject:
        return question
    return question[: pronoun.start()] + subject + "'s" * bool(pronoun["owning"]) + question[pronoun.end() :]


def _swapped(earlier: str, new: str, data: Data | None) -> str | None:
    """The earlier question, with each thing that `new` names in the place of one of its kind."""
    kinds = [EXTREMES.split(), SUMMARIES.split(), ["left", "right", "middle"], ["first", "last"]]
    if data:
        kinds += [list(data.columns), *(list(column) for column in zip(*data.rows, strict=True))]
    changed = earlier
    for kind in kinds:
        longest_first = sorted(filter(str.strip, set(kind)), key=len, reverse=True)
        wanted = next(filter(None, (_find(name, new) for name in longest_first)), None)
        old = next(filter(None, (_find(name, changed, stem=True) for name in longest_first)), None) if wanted else None
        if wanted and old:
            changed = changed[: old.start()] + wanted[0] + changed[old.end() :]
    return changed if changed != earlier else None


def _find(name: str, text: str, *, stem: bool = False) -> re.Match[str] | None:
    """With `stem`, Belgium also finds Belgian."""
    if name[:3].casefold() not in text.casefold():  # a large table has too many cells to make a pattern of each
        return None
    pattern = re.escape(name[:-2]) + r"\w{1,4}" if stem and len(name) > 5 and name.isalpha() else re.escape(name)
    return re.search(rf"(?<!\w){pattern}(?!\w)", text, re.I)


def _is_name(cell: str) -> bool:
    return len(cell) > 2 and (parse_quantity(cell) is None or bool(re.fullmatch(r"(?:19|20)\d\d", cell)))
