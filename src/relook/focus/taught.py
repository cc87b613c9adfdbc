"""The focus loop folded into one reply, as a fine-tuned model is taught to write it: thought, boxes, answer."""

import json
import re
from collections.abc import Callable, Sequence

from PIL.Image import Image

from relook.focus import edits
from relook.focus.replies import Decision
from relook.geometry import Box, Region
from relook.models import Message, Model
from relook.models.tuning import Target, Tuning
from relook.trace.answer import Step

MAX_BOXES = 100

_NUMBER = r"""\s*(?:["']?[xy][12]["']?\s*:\s*)?(\d{1,6}(?:\.\d+)?)\s*"""
# As relook writes a box, or as the paper's data set does.
_BOX = re.compile(rf"[\[{{]{','.join([_NUMBER] * 4)}[\]}}]")
_ANSWER = re.compile(r"(?:^|\n)\s*Answer:")


def request_for(target: Target, question: str, pictures: Sequence[Image], *, in_pixels: bool = False) -> list[Message]:
    """The same in training and in use. A model sees pictures resized, so one that writes pixels is told the size."""
    size = f"Size: {pictures[0].width}x{pictures[0].height}\n" if in_pixels else ""
    cue = {"answer": "Give a very brief answer.", "cot": "Thought:", "vcot": f"{size}Thought:"}
    return [Message("user", (*pictures, f"{question}\n{cue[target]}"))]


def in_hundredths(thought: str, size: tuple[int, int]) -> str:
    """Write each box as shares of the picture. To write pixels, a model must learn to multiply as well as to look."""

    def scaled(found: re.Match[str]) -> str:
        shares = (min(round(100 * float(at) / side), 99) for at, side in zip(found.groups(), size * 2, strict=True))
        return f"[{','.join(f'{share:02}' for share in shares)}]"

    return _BOX.sub(scaled, thought)


def chain_of_thought(before: str, boxes: Sequence[Box], after: str) -> str:
    areas = f"Focus: {json.dumps([list(box) for box in boxes])}." if boxes else ""
    return " ".join(filter(None, [before, areas, after]))


def reply_for(target: Target, thought: str, answer: str) -> str:
    return answer if target == "answer" else f"{thought}\nAnswer: {answer}".lstrip()


def recite(model: Model, tuning: Tuning, picture: Image, question: str, record: Callable[[Step], None]) -> Decision:
    target, in_pixels = tuning.target, tuning.version == 1
    completion = model.complete(request_for(target, question, [picture], in_pixels=in_pixels))
    *before, last = _ANSWER.split(completion.text)
    thought, answer = (" ".join(before).strip(), last) if before or target == "answer" else (last.strip(), "")
    if boxes := _boxes_in(thought, picture.size, picture.size if in_pixels else (100, 100)):
        listed = json.dumps([list(box) for box in boxes])
        drawn = edits.draw(picture, [Region("", box) for box in boxes], ())
        said = f"Drew the boxes that the model wrote: {listed}."
        record(Step(tool="draw_boxes", input=listed, observation=said, boxes=boxes, image=drawn))
    answer = answer.strip().partition("\n")[0].removesuffix(".")
    if completion.cut_short or not answer:
        return Decision(thought=thought, reason="The model did not come to an answer. Train it for longer.")
    return Decision(thought=thought, answer=answer)


def _boxes_in(thought: str, size: tuple[int, int], units: tuple[int, int]) -> tuple[Box, ...]:
    across, down = size[0] / units[0], size[1] / units[1]
    corners = (map(float, numbers) for numbers in _BOX.findall(thought))
    scaled = (Box.rounded(x1 * across, y1 * down, x2 * across, y2 * down) for x1, y1, x2, y2 in corners)
    written = (box.clip(Box(0, 0, *size)) for box in scaled)
    return tuple(dict.fromkeys(box for box in written if box.area))[:MAX_BOXES]
