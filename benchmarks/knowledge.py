"""What the built-in engine says when the right entities are not in the base.

    python benchmarks/knowledge.py SUITE_DIR KB_DIR one|all > results.jsonl

KB_DIR is copied first. `one` takes out only the entity that each question is about, and puts it back afterwards; `all`
takes out every entity that any question is about. The suite's questions name theirs in `entity`.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import relook
from relook.knowledge.base.editing import remove_entries


def main(suite: Path, base: Path, mode: str) -> None:
    questions = [json.loads(line) for line in (suite / "questions.jsonl").read_text().splitlines()]
    unanswered = 0
    with tempfile.TemporaryDirectory() as scratch:

        def without(entities: list[str]) -> Path:
            shutil.rmtree(copy := Path(scratch) / "kb", ignore_errors=True)
            remove_entries(shutil.copytree(base, copy), entities)
            return copy

        shared = without([question["entity"] for question in questions]) if mode == "all" else None
        for question in questions:
            copy = shared or without([question["entity"]])
            answer = relook.ask(suite / question["image"], question["question"], model="builtin", kb=copy)
            unanswered += answer.status == "unanswered"
            print(json.dumps({"id": question["id"], **answer.to_dict()}), flush=True)
    print(f"unanswered: {unanswered} of {len(questions)}, {unanswered / len(questions):.1%}", file=sys.stderr)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
