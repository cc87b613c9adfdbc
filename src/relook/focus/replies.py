"""Read a reply as models really write it, not as the prompt asked for it."""

import ast
import json
import re
import textwrap
import warnings
from dataclasses import dataclass

MAX_REPLY_LENGTH = 60_000
# A bare reply longer than this is reasoning that never came to an answer.
MAX_BARE_ANSWER_LENGTH = 200
MAX_UNFENCED_STATEMENT_LINES = 30


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    """What to do next. With neither code, an answer nor a reason, the loop asks again."""

    thought: str = ""
    code: str | None = None
    answer: str | None = None
    reason: str | None = None
    """Why no answer can be given."""
    evidence: tuple[str, ...] = ()
    working: str = ""
    """The cells or sentences that an answer is said to rest on, and the arithmetic that gives it."""


def _marker(words: str, after: str = r"(?:^|(?<=[.!?] )|(?<=[.!?]))") -> re.Pattern[str]:
    """A heading such as `ACTION 0:`, bare or dressed in Markdown."""
    opening, closing = r"[ #>*_-]{0,8}", r"[*_ ]{0,4}(?:[:：]|#? *$)(?:[*_]{1,3}(?=\s|$))?"
    return re.compile(rf"{after}{opening}(?:{words})(?: ?\d+)?{closing}", re.I | re.M)


_TAGS = "think|thinking|reasoning|analysis|scratchpad"
_REASONING = re.compile(rf"<({_TAGS})>.*?(?:</\1>|\Z)", re.S | re.I)
_REASONING_END = re.compile(rf"</(?:{_TAGS})>", re.I)
_FENCE = re.compile(r"(```+|~~~+)[ \t]*(?:([\w+-]*)[ \t]*\n|(?:python\b)?)(.*?)(?:(\1)|\Z)", re.S)
_FINAL = _marker("final[ _]answer", after=r"(?<![a-z])")
_ANSWER = _marker("answer")
_HEADING = _marker("thought|action|result")
_EVIDENCE, _WORKING = _marker("evidence", after="^"), _marker("working", after="^")
_MADE_UP_RESULT = _marker("observation", after="^")
_SAYS_ANSWER = re.compile(r"\bthe (?:final )?answer is:?\s+(.+)|\\boxed\{(.+)\}|<answer>\s*(.+?)\s*</answer>", re.I)
_CALLS_A_TOOL = re.compile(r"\b(?:focus_on_\w+|zoom|display|print)\(")
_NO_ANSWER = re.compile(r"unanswered\b[\s:.,;-]*(.*)", re.I | re.S)
_BULLET_OR_BAR = re.compile(r"^(?:[-*•] +|\|)|\|$")
_PYTHON = ("", "python", "python3", "py", "ipython", "tool_code")
_WRAPPERS = ("``", '""', "''", "“”", "**", "__", "$$")


def parse_reply(text: str, *, cut_short: bool = False) -> Decision:
    text = _REASONING.sub("", text[-MAX_REPLY_LENGTH:].replace("\r\n", "\n"))
    text = _REASONING_END.split(text)[-1]  # some servers drop the opening tag
    made_up = _MADE_UP_RESULT.search(text)
    code, prose = _split_code(text[: made_up.start()] if made_up else text)
    if made_up and code:  # the model went on to imagine its action's result: only its answer may serve, as a fallback
        answer, _ = _split_answer(text[made_up.start() :], cut_short)
    else:
        code, prose = _split_code(text)
        answer, prose = _split_answer(prose, cut_short)
    prose, working = _section(prose, _WORKING)
    prose, evidence = _section(prose, _EVIDENCE)
    thought = " ".join(re.sub(r"\bTERMINATE\b|No action needed\.?", "", _HEADING.sub(" ", prose)).split())
    is_bare = not (code or cut_short or _HEADING.search(text)) and len(thought) <= MAX_BARE_ANSWER_LENGTH
    if answer is None and is_bare and not re.match(r"(?i)(let me|let's|i will|i'll|i need to|first,)\b", thought):
        answer, thought = _tidy(thought), ""
    if answer and (gives_up := _NO_ANSWER.match(answer)):
        return Decision(thought=thought, code=code, reason=gives_up[1] or thought or "The model found no answer.")
    return Decision(thought=thought, code=code, answer=answer or None, evidence=evidence, working=" ".join(working))


def _section(prose: str, marker: re.Pattern[str]) -> tuple[str, tuple[str, ...]]:
    """The rest of the prose, and the lines under that heading."""
    if not (found := marker.search(prose)):
        return prose, ()
    following = (other.search(prose, found.end()) for other in (_EVIDENCE, _WORKING, _HEADING))
    stop = min((match.start() for match in following if match and prose[match.start() - 1] == "\n"), default=len(prose))
    lines = (_BULLET_OR_BAR.sub("", line.strip()).strip() for line in prose[found.end() : stop].splitlines())
    said = tuple(line for line in lines if line.lower() not in ("", "none", "n/a"))
    return prose[: found.start()] + prose[stop:], said


def _split_code(text: str) -> tuple[str | None, str]:
    """The reply's Python, and the rest of it."""
    blocks = []

    def take(fence: re.Match[str]) -> str:
        body = textwrap.dedent(fence[3]).strip()
        if (fence[2] or "").lower() not in _PYTHON or _FINAL.match(body) or _HEADING.match(body) or _ANSWER.match(body):
            return f"\n{body}\n"
        if not fence[4]:  # never closed: the code ends where prose, or the token limit, begins
            code, rest = _unfenced(body)
            blocks.append(code or body)
            return rest if code else ""
        if not fence[2] and not _CALLS_A_TOOL.search(body) and "=" not in body:
            return f"\n{body}\n"
        blocks.append(body)
        return "\n"

    prose = _FENCE.sub(take, text)
    if blocks := [block for block in blocks if re.sub(r"(?m)^\s*(#.*|pass)$", "", block).strip()]:
        return "\n".join(blocks), prose
    if _CALLS_A_TOOL.search(prose):
        code, rest = _unfenced(re.sub(r"(?im)^[#* ]*action ?\d*[*: ]+`?(.*?)`?$", r"\1", prose))
        if _CALLS_A_TOOL.search(code):
            return code, rest
    return None, prose


def _unfenced(text: str) -> tuple[str, str]:
    """Part the lines that are whole Python statements from those that are prose."""
    lines, code, prose, at = text.split("\n"), [], [], 0
    while at < len(lines):
        length = _statement_length(lines[at : at + MAX_UNFENCED_STATEMENT_LINES])
        if length:
            code.append(textwrap.dedent("\n".join(lines[at : at + length])))
        else:
            prose.append(lines[at])
        at += length or 1
    return "\n".join(code), "\n".join(prose)


def _statement_length(lines: list[str]) -> int:
    if not re.match(r"\s*(?:(?:import|from|for|if|while|def|try)\b|[\w.\[\]'\", ]+?[-+]?=|[\w.]+\()", lines[0][:200]):
        return 0
    indent = len(lines[0]) - len(lines[0].lstrip())
    for length in range(1, len(lines) + 1):
        following = next((line for line in lines[length:] if line.strip()), "")
        goes_on = following[: indent + 1].isspace() or re.match(r"\s*(else|elif|except|finally)\b.*:", following)
        if goes_on and lines[0].rstrip().endswith(":"):
            continue
        try:
            with warnings.catch_warnings(action="ignore"):
                ast.parse(textwrap.dedent("\n".join(lines[:length])))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
        return length
    return 0


def _split_answer(prose: str, cut_short: bool) -> tuple[str | None, str]:
    """The answer, and the reasoning before it."""
    for marker in (_FINAL, _ANSWER):
        if found := list(marker.finditer(prose)):
            before, rest = _ANSWER.sub(" ", prose[: found[-1].start()]), prose[found[-1].end() :].lstrip()
            items = re.match(r"(?:[ \t]*(?:[-*•]|\d+[.)]) +.+\n?){2,}", rest)
            line = " || ".join(re.findall(r"(?m)^\s*\S+ +(.+)$", items[0])) if items else rest.partition("\n")[0]
            if cut_short and "\n" not in rest and "TERMINATE" not in rest:
                return None, before  # `FINAL ANSWER: 12` may have been going to be 120
            return _tidy(line), before
    if not cut_short and (said := list(_SAYS_ANSWER.finditer(prose))):
        return _tidy(next(filter(None, said[-1].groups()))), prose
    try:
        fields = json.loads(prose)
        answer = fields.get("final_answer", fields.get("answer"))
    except (ValueError, AttributeError, RecursionError):
        return None, prose
    joined = "||".join(map(str, answer)) if isinstance(answer, list) else str(answer)
    return (None, prose) if answer is None else (_tidy(joined), str(fields.get("thought", "")))


def _tidy(answer: str) -> str | None:
    answer = re.sub(r"\\(?:boxed|text)\{([^{}]*)\}", r"\1", answer.partition("TERMINATE")[0]).replace("**", "")
    items = []
    for item in answer.split("||"):
        item = item.strip()
        if not re.search(r"\b[A-Za-z]\.[A-Za-z]\.$|\b(?:Jr|Sr|Inc|Ltd|Co|St)\.$", item):
            item = item.removesuffix(".").rstrip()
        while len(item) > 2 and item[0] + item[-1] in _WRAPPERS and item[0] not in item[1:-1]:
            item = item[1:-1].strip()
        items.append(item)
    tidy = " || ".join(filter(None, items))
    return None if re.fullmatch(r"<[a-z ]*answer[a-z ]*>|", tidy) else tidy
