"""Tools that read the picture itself: its text, or its table or chart."""

from collections.abc import Callable

import numpy as np
import zxingcpp
from PIL.Image import Image

from relook.geometry import Box, Region
from relook.readers.pictures.detection import DETECTOR_TEXT_HEIGHT, TextLine, find_text
from relook.seek.memory import Action, Memory, ToolResult
from relook.seek.tools.marks import beside, marked
from relook.seek.tools.tool import Tool
from relook.trace.answer import Ending, Step

# Fur, leaves and brickwork are read as a doubtful letter or two.
MIN_SCORE, MIN_LETTERS = 0.8, 2
MAX_TEXT_LENGTH = 4000
# The detector loses lettering that is much taller than it expects, so it also looks at the picture this small.
SIDE_FOR_LARGE_LETTERING = 480

FocusLoop = Callable[[str, Callable[[Step], None]], Ending]


def focus(run_loop: FocusLoop) -> Tool:
    def run(action: Action, _: Memory) -> ToolResult:
        steps: list[Step] = []
        ending = run_loop(action.input, steps.append)
        text = f"{ending.answer}. {ending.explanation}".strip() if ending.answer else f"Unanswered. {ending.reason}"
        value = ending.answer or ending.best_guess
        return ToolResult(text, not ending.answer, "picture", value, ending.confidence, steps=tuple(steps))

    description = "Answer a question from the table, chart or figure in the picture, marking the evidence."
    return Tool(name="focus", description=description, takes="a question that it alone settles", looks=False, run=run)


def printed_on(picture: Image) -> list[TextLine]:
    """The lines of text and the barcodes, in reading order."""
    pixels, found = np.asarray(picture), list[TextLine]()
    for shrinking in dict.fromkeys([max(1, max(pixels.shape) / SIDE_FOR_LARGE_LETTERING), 1]):
        lines = [line for line in find_text(pixels, DETECTOR_TEXT_HEIGHT * shrinking) if line.score >= MIN_SCORE]
        words = [line for line in lines if sum(map(str.isalnum, line.text)) >= MIN_LETTERS]
        found += [line for line in lines if line in words or any(_is_in_line(line, word) for word in words)]
    kept: list[TextLine] = []
    for line in sorted(found, key=lambda line: -line.score * len(line.text)):
        if not any(line.box.overlaps(other.box, 0.5) for other in kept):
            kept.append(line)
    for code in zxingcpp.read_barcodes(picture):
        place = code.position
        corners = place.top_left, place.top_right, place.bottom_left, place.bottom_right
        box = Box.around(Box(corner.x, corner.y, corner.x + 1, corner.y + 1) for corner in corners)
        kept.append(TextLine(f"Barcode: {code.text}", 1.0, box, (box.x1, box.cy), (box.x2, box.cy), box.height))
    tops = {line: min(o.box.y1 for o in kept if o.box.y1 <= line.box.cy <= o.box.y2) for line in kept}
    return sorted(kept, key=lambda line: (tops[line], line.box.x1))


def _is_in_line(character: TextLine, word: TextLine) -> bool:
    """A lone character is print if it stands in the row of a word of its own size, as in a table."""
    heights = character.box.height, word.box.height
    return character.text.isalnum() and character.box.y_overlap(word.box) > 0.5 * max(heights)


def _read(_: Action, memory: Memory) -> ToolResult:
    if not (kept := printed_on(memory.view)):
        return ToolResult("No text was found.", basis="picture")
    text = "\n".join(line.text for line in kept)[:MAX_TEXT_LENGTH]
    boxes = tuple(line.box.moved(*memory.frame[:2]).clip(memory.frame) for line in kept)
    image = beside(marked(memory.picture, [Region("", box) for box in boxes]), memory.best_match)
    return ToolResult(text, basis="picture", value=text, boxes=boxes, image=image)


OCR = Tool(name="ocr", description="Read the text in the picture: signs, labels, titles, barcodes.", run=_read)
