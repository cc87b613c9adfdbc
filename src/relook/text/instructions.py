"""Take a question out of what is said around it: labels, politeness, and instructions on how to answer."""

import re
from dataclasses import dataclass

from relook.text.numbers import MULTIPLES
from relook.text.sentences import sentences_of
from relook.text.words import CARDINALS, STOP_WORDS, stem, stems_of, words_of

# A sentence is an instruction when this share of its words are about answering, and not about the document.
MIN_INSTRUCTING_SHARE = 0.8
# Past this length, text is cut: no question is so long, and the patterns below would be slow on it.
MAX_LENGTH = 4000

_SOURCE = (
    r"(?:the |this |that )?(?:(?:data|information) (?:\w+ )?(?:in|from) (?:the|this) )?"
    r"(?:(?:given|provided|attached|following|above) )?"
    r"(?:image|picture|table|chart|graph|figure|document|screenshot|data|information)"
    r"(?: (?:above|below|shown|provided|given))?"
)
_LABEL = re.compile(
    r"</?(?:image|img)[^<>]{0,9}>|(?:^|(?<=[.?!:] ))(?:question|query|q|user|task) ?\d* ?: ?", re.I | re.M
)
_OPENING = re.compile(
    r"(?:(?:hi|hello|hey)(?: there)?[,!.]|(?:ok(?:ay)?|so|now|sorry|excuse me|thanks|thank you|quick question)[,!.:]|"
    rf"please,?|kindly|(?:based on|according to|looking at|using|from|in|given|referring to) {_SOURCE}[,:]|"
    r"(?:roughly|approximately|about|around),?(?= (?:how|wh\w+)\b)|"
    r"(?:can|could|would|will) you(?: please| kindly)?)\s+",
    re.I,
)
_REQUEST = re.compile(
    r"(?:tell me|let me know|show me|give me|do you know|i(?: would|'d) like to know|i (?:want|need) to know|"
    r"i wonder|i was wondering)(?: please)?[,:]?(?: (?=(?P<next>\w+))|$)",
    re.I,
)
_CLOSING = re.compile(
    rf"(?:,? (?:please|thanks|thank you|roughly|approximately)|,? (?:based on|according to) {_SOURCE}|"
    r",? in (?:one|a single|a few) words?)(?=[.?!]*$)",
    re.I,
)
# Within what prose would call one sentence, a prompt also breaks at a colon, and at a stop before a small letter.
_BREAK = re.compile(r"(?<=\?)(?=[A-Z][a-z])|(?<=[?!:])[\"'”]?\s+|(?<=[\w)\]\"'%]{3}\.)\s+|(?<= [A-Z]\.)\s+(?=[A-Z])")
_ASIDE = re.compile(r"\s*[(\[]([^()\[\]]+)[)\]]")
_ROUNDING = re.compile(
    r",?\s*(?:and )?(?:\bround(?:ed|ing)?(?: \w+){0,3}? |\b(?:correct|accurate) )?\b(?:to|with) (?:the nearest "
    rf"(?P<nearest>whole number|integer|tenth|hundredth|percent)|(?P<places>\d|{'|'.join(CARDINALS[:10])}) "
    r"(?:decimals?(?: places?| points?| digits?)?|d\.?p\b))",
    re.I,
)
_NEAREST = {"tenth": 1, "hundredth": 2}
_SCALE = re.compile(r"\bin (?:units of )?(?:[A-Z]{3} |US ?\$ ?|[$€£] ?)?(thousand|million|billion|trillion)s?\b", re.I)
_SHORT_SCALE = re.compile(r"\bin (?:US)?[$€£] ?(k|mn?|bn?)\b", re.I)
_SCALE_WORDS = {"k": "thousands", "m": "millions", "b": "billions"}
_VERDICTS = re.compile(r"\b(?:(?P<yes>yes\W{1,3}(?:or\W{1,2})?no)|true\W{1,3}(?:or\W{1,2})?false)\b", re.I)
_COMMAND = re.compile(
    r"(?:(?:just|only|and|then|also|first|finally),? )?(?:answer|respond|reply|output|round|format|explain|think|"
    r"do not|don't|make sure|be (?:brief|concise|precise|accurate|short)|keep|you (?:are|will|must|should|may|need)|"
    r"base your|(?:assume|imagine|suppose|pretend) (?:that )?you|act as|"
    r"your (?:\w+ )?(?:answer|response|reply|task|output)|let's|let us|if\b.*\b(?:answer|respond|reply|say|output)|"
    r"(?:give|provide|return|write|put|state|express|show|end|use|the)\b.*\b(?:answer|response|reasoning))s?\b",
    re.I,
)
_ABOUT_ANSWERING = frozenset(
    stems_of(
        "answer question respond response reply output word phrase sentence explanation explain reasoning brief "
        "briefly concise concisely succinctly directly thanks thank please carefully step punctuation hi hello"
    )
)
_ALSO_ABOUT_ANSWERING = frozenset(
    stems_of(
        "single one few short only just number numeric value digit text final no not without nothing else any extra "
        "additional use using give provide return write keep make sure you your my following below above based "
        "image picture table chart graph figure document given shown attached look read see think possible full "
        "complete yes true false either unit format plain exact exactly very advance lot should must if letter "
        "option choice here analyze analyse examine study consider information data content according help"
    )
)
_POINTS_AT_SOURCE = re.compile(
    rf"(?:look at|see|read|consider|examine|study|analy[sz]e|use|here is|refer to) {_SOURCE}", re.I
)
_ONLY = re.compile(r"(?:(?:give|return|provide|write) )?(?:just|only) .*|.* only\W*", re.I)


@dataclass(frozen=True, slots=True)
class Form:
    """How the answer is to be given."""

    decimals: int | None = None
    multiple: float | None = None
    """1e6 for "in millions"."""
    verdicts: tuple[str, str] | None = None
    """The words for false and for true."""
    instructions: str = ""
    """The sentences that were taken out."""


def split_instructions(question: str) -> tuple[str, Form]:
    """Return the bare question, and the form asked of its answer. Text that is all instruction is kept."""
    text = _LABEL.sub("", question[:MAX_LENGTH]).strip()
    text = _SHORT_SCALE.sub(lambda found: f"in {_SCALE_WORDS[found[1][0].lower()]}", text)
    asides = [found for found in _ASIDE.finditer(text) if _is_instruction(found[1], beside_question=True)]
    for found in reversed(asides):
        text = text[: found.start()] + text[found.end() :]
    clauses = (clause for sentence in sentences_of(text) for clause in _BREAK.split(sentence))
    sentences = list(filter(None, map(_without_opening, clauses)))
    asks = any(sentence.endswith("?") for sentence in sentences)
    dropped = [sentence for sentence in sentences if _is_instruction(sentence, beside_question=asks)]
    kept = " ".join(_CLOSING.sub("", sentence) for sentence in sentences if sentence not in dropped)
    instructions = " ".join([*dropped, *(found[1] for found in asides)])
    bare = " ".join(_ROUNDING.sub("", kept).replace("()", "").split())
    return bare if words_of(bare) else question.strip(), _form(f"{kept} {instructions}", instructions)


def _without_opening(sentence: str) -> str:
    sentence = sentence.strip()
    while found := _OPENING.match(f"{sentence} "):
        sentence = sentence[found.end() :]
    if not (found := _REQUEST.match(sentence)):
        return sentence
    if not found["next"]:
        return ""
    rest, word = sentence[found.end() :], found["next"].lower()
    if word in ("if", "whether"):
        return f"Is it true that{rest[len(word) :]}"
    is_whole = word.startswith(("wh", "how"))
    return f"{'' if is_whole else 'What is '}{rest.rstrip('.?')}?" if is_whole or word == "the" else sentence


def _is_instruction(sentence: str, *, beside_question: bool) -> bool:
    if re.fullmatch(r"\W*(?:a|assistant)\W*", sentence, re.I) and sentence.endswith(":"):
        return True
    beside_question = beside_question and not sentence.endswith("?")
    has_year = re.search(r"(?:19|20)\d\d", sentence)
    if not has_year and (beside_question or sentence.lower().startswith("answer")) and _COMMAND.match(sentence):
        return True
    rest = _SCALE.sub(" answer", _ROUNDING.sub(" answer", sentence))
    stems = [stem(word) for word in words_of(rest) if word not in STOP_WORDS]
    is_cued = not _ABOUT_ANSWERING.isdisjoint(stems) or _POINTS_AT_SOURCE.match(sentence)
    if sentence.endswith("?") or not (is_cued or (beside_question and _ONLY.fullmatch(sentence))):
        return False
    about = sum(stem in _ABOUT_ANSWERING or stem in _ALSO_ABOUT_ANSWERING for stem in stems)
    return about >= MIN_INSTRUCTING_SHARE * len(stems)


def _form(text: str, instructions: str) -> Form:
    decimals = None
    if rounding := _ROUNDING.search(text):
        places = (rounding["places"] or "").lower()
        spelt = CARDINALS.index(places) if places in CARDINALS else _NEAREST.get((rounding["nearest"] or "").lower(), 0)
        decimals = int(places) if places.isdigit() else spelt
    scale, verdicts = _SCALE.search(text), _VERDICTS.search(instructions)
    words = (("No", "Yes") if verdicts["yes"] else ("False", "True")) if verdicts else None
    return Form(decimals, MULTIPLES[scale[1].lower()] if scale else None, words, instructions)
