"""Which of the detected objects a question means."""

from collections.abc import Sequence

from relook.geometry import Box
from relook.knowledge.titles import plain_words
from relook.photoqa.question import ORDINALS, SIDES, SIZES, Question
from relook.seek.memory import Object

# A thing that fills more of the picture than this is matched as well without a crop.
MAX_SHARE_WORTH_CROPPING = 0.12


def choose_object(question: Question, objects: Sequence[Object], frame: Box) -> str | None:
    """The input for `select_object`, or None to keep the whole picture."""
    words = [word.removesuffix("most") for word in plain_words(question.where)]
    sides = [SIDES[word] for word in words if word in SIDES]
    insets, things = ([o for o in objects if o.is_inset == is_inset] for is_inset in (True, False))
    chosen: Object | None = None
    if sides:
        rank = next((ORDINALS.index(word) for word in plain_words(question.noun) if word in ORDINALS), 0)
        for among in (insets, things):
            ordered = sorted(among, key=lambda thing: _distance(thing.box, sides, frame))
            if len(ordered) > rank and _stands_out(ordered, sides, frame):
                return str(objects.index(ordered[rank]) + 1)
        return sides[0]
    if things and (size := next((SIZES[word] for word in words if word in SIZES), None)):
        chosen = (max if size == "largest" else min)(things, key=lambda thing: thing.box.area)
    elif things:  # the surest
        chosen = next((inset for inset in insets if inset.box.holds_centre_of(things[0].box)), None)
        is_one_of_several = " " in question.noun and len(things) > 1
        if chosen is None and (
            is_one_of_several or sum(t.box.area for t in things) < MAX_SHARE_WORTH_CROPPING * frame.area
        ):
            chosen = things[0]
    return str(objects.index(chosen) + 1) if chosen else None


def _distance(box: Box, sides: Sequence[str], frame: Box) -> float:
    """From the named side, corner or middle, in shares of the picture."""
    x, y = box.cx / frame.width, box.cy / frame.height
    away = {"left": x, "right": 1 - x, "top": y, "bottom": 1 - y, "middle": abs(x - 0.5) + abs(y - 0.5)}
    return sum(away[side] for side in sides) / len(sides)


def _stands_out(ordered: Sequence[Object], sides: Sequence[str], frame: Box) -> bool:
    """If all that was detected lies on the other side, the thing that is meant was missed."""
    nearest, farthest = (_distance(thing.box, sides, frame) for thing in (ordered[0], ordered[-1]))
    return nearest < 0.45 or (farthest - nearest > 0.1 and nearest < 0.55)
