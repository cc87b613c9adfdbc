"""A model as judge: it sees the question, the right answer and the one given, and never the picture."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, replace
from importlib.resources import files

from relook.answering.asker import Asker
from relook.batch.ledger import Result
from relook.batch.questions import Question
from relook.batch.suite import truths_of
from relook.models import Message
from relook.retrieval.library import Library


def case_for(question: Question, answer: str) -> Question:
    """Put the case as JSON, so that no answer can pass for a part of the instructions."""
    case = {"question": question.text, "reference": list(dict.fromkeys(truths_of(question))), "candidate": answer}
    return replace(question, text=json.dumps(case, ensure_ascii=False))


class Judging:
    @property
    def settings(self) -> Mapping[str, object]:
        return {}

    def __call__(self, asker: Asker, question: Question, library: Library) -> Result:
        (model,) = asker.answerers[0].models
        instructions = files(__package__).joinpath("judge.txt").read_text(encoding="utf-8")
        completion = model.complete([Message("user", (f"{instructions}\n{question.text}",))])
        verdict = _verdict(completion.text)
        return {
            "version": 1,
            "question": question.text,
            "answer": verdict,
            "status": "answered" if verdict else "unanswered",
            "explanation": completion.text,
            "usage": asdict(completion.usage),
        }


def _verdict(reply: str) -> str | None:
    words = r"(right|wrong|correct|incorrect)\b"
    said = re.findall(rf"verdict\W*{words}", reply.lower()) or re.findall(rf"^\W*{words}", reply.lower())
    return None if not said else "right" if said[-1] in ("right", "correct") else "wrong"
