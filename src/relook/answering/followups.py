"""Make a follow-up stand alone, since the built-in engine answers one question at a time."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from relook.document.layout import Data
from relook.retrieval.subjects import names_in
from relook.text.instructions import split_instructions
from relook.text.numbers import parse_quantity
from relook.text.periods import years_in
from relook.text.words import CARDINALS, ORDINALS, STOP_WORDS

EXTREMES = """most fewest least highest lowest largest smallest biggest tallest shortest longest best worst
maximum minimum""".split()
SUMMARIES = "total sum average mean median".split()

_ELLIPSIS = re.compile(
    r"(?:(?:and )?(?:what|how) about|and|(?= (?:for|in|with|from|among) \S+(?: \S+)?$))"
    r"(?P<link> for| in| with| from| among)? (?P<new>(?!wh|how|"
    r"(?:is|are|was|were|do|does|did|has|have)\b)[^?]+?)[?. ]*",
    re.I,
)
_PRONOUN = re.compile(r"\b(?:(?P<owning>its|their|his)|it|they|them|he|she|that (?:one|row|bar))\b", re.I)
_AND = re.compile(r"^and,? ", re.I)
# In these, "it" stands for nothing.
_EMPTY_IT = re.compile(
    r"\b(?:(?:is|was|isn't|wasn't) it|it(?: is| was|'s)) (?:\w+ly |also |not )?"
    r"(?:true|false|correct|right|wrong|the case|possible|fair|safe|accurate|likely|\w+ that)\b|\bit (?:take|took)\b",
    re.I,
)
# After these, a pronoun has something in its own question to stand for.
_OWN_CLAUSE = re.compile(r"\w.*\b(?:and|but|if|when|while|because|since|after|before|where|that)\b|,", re.I)
_OWN_SUBJECT = re.compile(
    r"\b(?:which|who|how many|what(?! (?:is|was|are|were|about|s)\b))\b.*(?<!\bis)(?<!\bare)(?<!\bwas)(?<!\bwere) $",
    re.I,
)
_NUMBER = rf"(?:[$€£]?-?\d[\d,]*(?:\.\d+)?%?|{'|'.join(CARDINALS)})(?: (?:thousand|million|billion))?"
_RANKED = rf"(?:(?:{'|'.join(ORDINALS)}|\d+(?:st|nd|rd|th)|next)[ -])?(?:{'|'.join(EXTREMES)})"
_BOUND = (
    r"(?:(?:more|less|fewer|greater|higher|lower) than|over|under|above|below|at least|at most|exactly|"
    r"before|after|since)"
)
_YEAR = r"(?:FY ?)?(?:19|20)\d\d"
# Each is swapped for another of its kind, the first kinds first.
_PHRASES = [
    re.compile(rf"(?<!\w)(?:{pattern})(?!\w)", re.I)
    for pattern in (
        rf"(?:from|between) {_YEAR} (?:to|and) {_YEAR}",
        rf"{_BOUND} {_NUMBER}",
        rf"(?<!at ){_RANKED}",
        _YEAR,
        rf"(?:top|bottom|first|last) {_NUMBER}",
        _NUMBER,
    )
]
_YEAR_STEP = re.compile(
    r"(?:the )?(?:(?:(?P<back>previous|prior|preceding)|next|following) year|year (?:(?P<before>before)|after))", re.I
)
# A label is named without its brackets and its "Total".
_UNSAID = re.compile(r"^total |(?<=\w) ?\([^()]*\)|:$", re.I)
_FRAME = STOP_WORDS | {"much", "many", "fy", *EXTREMES, *SUMMARIES} - {"total"}
_NTH = re.compile(rf"(?:the )?({'|'.join(ORDINALS[1:])}|\d+(?:nd|rd|th))(?: one)?", re.I)


@dataclass(frozen=True, slots=True)
class Exchange:
    question: str
    answer: str | None


def standalone(question: str, last: Exchange, data: Data | None) -> str:
    """Turn "And the fewest?" after "Who has the most wins?" into "Who has the fewest wins?". Keep a whole question."""
    bare, form = split_instructions(question)
    if short := _ELLIPSIS.fullmatch(bare) or _ELLIPSIS.fullmatch(f" {bare}"):
        earlier = split_instructions(last.question)[0]
        new = _with_year(short["new"], earlier)
        if whole := _swapped(earlier, new, data) or _narrowed(earlier, short, data) or _retopicked(earlier, new):
            return f"{whole} {form.instructions}".strip()
    question = _AND.sub("", question)
    pronoun = _PRONOUN.search(question)
    if not pronoun or not last.question or pronoun[0].lower() not in bare.lower() or _is_whole(question, pronoun):
        return question
    if data is None:  # a photo: "it" is still the object that was picked out
        from relook.engine.photos.question import parse_question

        parsed = parse_question(last.question)
        subject = parsed.subject if parsed.where and not parse_question(question).where else None
    else:
        names = sorted(_names(data), key=len, reverse=True)
        spoken_of = [last.answer] if last.answer in names else [name for name in names if _find(name, last.question)]
        subject = spoken_of[0] if spoken_of and not _find_any(names, question) else None
    if not subject:
        return question
    return _replaced(pronoun, f"{subject}'s" if pronoun["owning"] else subject)


def _is_whole(question: str, pronoun: re.Match[str]) -> bool:
    before = question[: pronoun.start()]
    has_subject = pronoun["owning"] and _OWN_SUBJECT.search(before)
    return bool(_EMPTY_IT.search(question) or _OWN_CLAUSE.search(re.sub(r"^[Ii]n [^,]+, ", "", before)) or has_subject)


def _with_year(new: str, earlier: str) -> str:
    """Write "the previous year" as a number."""
    if not ((step := _YEAR_STEP.search(new)) and (years := years_in(earlier))):
        return new
    return new.replace(step[0], str(years[-1] + (-1 if step["back"] or step["before"] else 1)))


def _retopicked(earlier: str, new: str) -> str | None:
    """A name takes the place of the earlier name, and anything else that of the longest run of telling words."""
    names = names_in(earlier)
    if new[:1].isupper() and not new.isupper():
        return earlier.replace(names[0][0], new) if names else earlier and f"{earlier.rstrip('?. ')} for {new}?"
    masked = earlier
    for name in names:
        masked = masked.replace(name[0], "_" * len(name[0]))
    marked = re.sub(r"[^\W\d_]+", lambda word: ("_" if word[0].lower() in _FRAME else "x") * len(word[0]), masked)
    topic = max(re.finditer(r"\bx{2,}(?:[ -]x+)*", marked), key=lambda run: len(run[0]), default=None)
    return topic and earlier[: topic.start()] + re.sub(r"^the ", "", new) + earlier[topic.end() :]


def _narrowed(earlier: str, short: re.Match[str], data: Data | None) -> str | None:
    """Return the earlier question with one more condition."""
    new, stem = short["new"], earlier.rstrip("?. ")
    if (nth := _NTH.fullmatch(new)) and (old := _PHRASES[2].search(earlier)):
        return _replaced(old, f"{nth[1]} {re.split('[ -]', old[0])[-1]}")
    if _PHRASES[1].fullmatch(new):
        return f"{stem} {new}?"
    is_known = re.fullmatch(_YEAR, new) or (data and _find_any(_names(data), new))
    return f"{stem}{short['link'] or ' for'} {new}?" if stem and (is_known or short["link"]) else None


def _swapped(earlier: str, new: str, data: Data | None) -> str | None:
    """Put each thing that `new` names in the place of one of its kind in the earlier question."""
    kinds = [SUMMARIES, ["left", "right", "middle"], ["first", "last"]]
    if data:
        columns = (data.columns, *zip(*data.rows, strict=True))
        kinds += [[_UNSAID.sub("", cell) for cell in column] for column in columns]
    changed = earlier
    for phrase in _PHRASES:
        if (wanted := phrase.search(new)) and (olds := list(phrase.finditer(changed))):
            changed, new = _replaced(olds[-1], wanted[0]), _replaced(wanted, "")
    for kind in kinds:
        if (wanted := _find_any(kind, new)) and (old := _find_any(kind, changed, stem=True)):
            changed = _replaced(old, wanted[0])
    return changed if changed != earlier else None


def _replaced(found: re.Match[str], by: str) -> str:
    return found.string[: found.start()] + by + found.string[found.end() :]


def _find_any(names: Iterable[str], text: str, *, stem: bool = False) -> re.Match[str] | None:
    """Find the longest of them that the text has."""
    longest_first = sorted(filter(str.strip, dict.fromkeys(names)), key=len, reverse=True)
    return next(filter(None, (_find(name, text, stem=stem) for name in longest_first)), None)


def _find(name: str, text: str, *, stem: bool = False) -> re.Match[str] | None:
    """With `stem`, Belgium also finds Belgian."""
    if name[:3].casefold() not in text.casefold():  # a large table has too many cells to make a pattern of each
        return None
    pattern = re.escape(name[:-2]) + r"\w{1,4}" if stem and len(name) > 5 and name.isalpha() else re.escape(name)
    return re.search(rf"(?<!\w){pattern}(?!\w)", text, re.I)


def _names(data: Data) -> set[str]:
    return {cell for row in data.rows for cell in row if _is_name(cell)}


def _is_name(cell: str) -> bool:
    return len(cell) > 2 and (parse_quantity(cell) is None or bool(re.fullmatch(r"(?:19|20)\d\d", cell)))
