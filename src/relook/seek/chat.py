"""A chat model as planner and reasoner. Each decision has its own prompt, and replies are read as models write them."""

import ast
import json
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from PIL.Image import Image

from relook.models import Message, Model
from relook.models.interface import without_reasoning
from relook.seek.examples import DecisionExample, for_planner, for_reasoner
from relook.seek.memory import GIVE_UP, GO_BACK, Action, Judgement, Memory, ToolResult
from relook.seek.offers import Offer
from relook.text.charsets import storable
from relook.text.templates import render

EXAMPLES_AN_ACTION = 2

MAX_REPLY_LENGTH = 20_000
MAX_INPUT_LENGTH = 1000
MAX_OBJECTS_TRIED = 50

_FIELD_LINE = re.compile(r"^[ \t>*#_-]*([a-z_ ]{4,14}?)[*_ ]*:[*_]*[ \t]*(.*)$", re.I | re.M)
_ALIASES = {"action": "tool", "query": "input", "action_input": "input", "final_answer": "answer", "quote": "quotes"}


def consult(model: Model, template: str, picture: Image | None = None, **values: object) -> str:
    """Fill a prompt from its template, and put it to a model."""
    prompt = render(__package__, f"prompts/{template}.txt", **values).strip()
    return model.complete([Message("user", (picture, prompt) if picture else (prompt,))]).text.strip()


@dataclass(frozen=True, slots=True)
class ChatPlanner:
    model: Model
    pool: Sequence[DecisionExample]
    has_layout: bool = False
    contents: str = ""
    """What the user's own sources hold."""

    def plan(self, offers: Sequence[Offer], memory: Memory) -> Action:
        names = [offer.tool.name for offer in offers]
        examples = for_planner(self.pool, memory.question, memory.place.state, names, EXAMPLES_AN_ACTION)
        facts = {"offers": offers, "examples": examples, "memory": memory, "has_layout": self.has_layout}
        return parse_action(consult(self.model, "planner", None, held=self.contents, **facts), names)


@dataclass(frozen=True, slots=True)
class ChatReasoner:
    model: Model
    pool: Sequence[DecisionExample]

    def judge(self, action: Action, result: ToolResult, memory: Memory) -> Judgement:
        if result.chosen:  # the planner's own choice holds nothing to judge
            return Judgement("informative")
        examples = for_reasoner(self.pool, memory.question, action.tool)
        facts = {"action": action, "result": result, "examples": examples, "memory": memory}
        return parse_finding(consult(self.model, "reasoner", result.image if result.is_comparison else None, **facts))


def fields_of(reply: str, needed: str) -> dict[str, object]:
    """The first JSON object that has the needed field; failing that, lines such as `Tool: caption`."""
    reply = without_reasoning(reply[-MAX_REPLY_LENGTH:])
    for brace in list(re.finditer(r"\{", reply))[:MAX_OBJECTS_TRIED]:
        if needed in (fields := _named(_object_at(reply, brace.start()))):
            return fields
    return _named({name: value.strip().strip('`"') for name, value in reversed(_FIELD_LINE.findall(reply))})


def parse_action(reply: str, offered: Sequence[str]) -> Action:
    fields = fields_of(reply, "tool")
    named = text_of(fields.get("tool", reply if len(reply.split()) == 1 else "")).strip("`*'\".() ")[:100]
    known = {name.casefold(): name for name in (*offered, GO_BACK, GIVE_UP)}
    tool = known.get(re.sub(r"[\s-]+", "_", named).casefold(), named)
    query, about, thought = (text_of(fields.get(name))[:MAX_INPUT_LENGTH] for name in ("input", "about", "thought"))
    return Action(tool, query, about or None, thought)


def parse_finding(reply: str) -> Judgement:
    fields = fields_of(reply, "verdict")
    verdict, note = text_of(fields.get("verdict")).casefold(), text_of(fields.get("note"))
    given = fields.get("answer")
    answer = " || ".join(map(text_of, given)) if isinstance(given, list) else text_of(given)
    listed = fields.get("quotes")
    quotes = [_quote(item) for item in (listed if isinstance(listed, list) else [listed])]
    if answer and ("final" in verdict or verdict in ("", "answer")):
        return Judgement("final", note, answer, tuple(filter(None, quotes)))
    if verdict.startswith(("informative", "final")):
        return Judgement("informative", note, quotes=tuple(filter(None, quotes)))
    return Judgement("uninformative", note if verdict else "The model's verdict could not be read.")


def text_of(value: object) -> str:
    if value is None or value in ({}, [], "null"):
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return storable(text.strip())


def _quote(item: object) -> str:
    return text_of(item.get("quote") or item.get("text") if isinstance(item, dict) else item)


def _object_at(reply: str, start: int) -> object:
    try:
        return json.JSONDecoder(strict=False).raw_decode(reply, start)[0]
    except (ValueError, RecursionError):
        try:  # single quotes, or a comma before the closing brace
            with warnings.catch_warnings(action="ignore"):
                return json.loads(json.dumps(ast.literal_eval(reply[start : reply.rfind("}") + 1]), default=str))
        except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            return None


def _named(found: object) -> dict[str, object]:
    if not isinstance(found, Mapping):
        return {}
    fields = {str(name).strip().casefold().replace(" ", "_"): value for name, value in found.items()}
    return {_ALIASES[name]: value for name, value in fields.items() if name in _ALIASES} | fields
