"""Which of the detected objects a question means: by its place, or by how well its description fits each."""

from collections.abc import Sequence

import numpy as np
from PIL.Image import Image

from relook.engine.photos.english import LOOKS, PLACEHOLDERS
from relook.engine.photos.question import SIDES, SIZES, PhotoQuestion
from relook.geometry import Box
from relook.knowledge.titles import plain_words
from relook.seek.memory import Object
from relook.text.words import ORDINALS

# A thing that fills more of the picture than this is matched as well without a crop.
MAX_SHARE_WORTH_CROPPING = 0.12
MAX_RIVALS = 4
# What is "on", "in" or "with" something is seen together with it. With the other relations, the two are apart.
_TOGETHER = ("on", "in", "with")
_DIRECTIONS = SIDES | {"over": "top", "under": "bottom"}


def kinds_to_detect(question: PhotoQuestion) -> str:
    """Return the input for `detect_objects`."""
    kind = " ".join(word for word in question.noun.split() if word not in (*PLACEHOLDERS, *ORDINALS, *LOOKS, "and"))
    is_apart = kind and question.landmark and question.relation not in _TOGETHER
    return f"{kind}, {question.landmark}" if is_apart else kind


def choose_object(question: PhotoQuestion, objects: Sequence[Object], picture: Image) -> str | None:
    """Return the input for `select_object`, or None to keep the whole picture."""
    frame, words = Box(0, 0, *picture.size), [word.removesuffix("most") for word in plain_words(question.where)]
    insets = [each for each in objects if each.is_inset]
    things = [each for each in objects if not each.is_inset and each.label != question.landmark]
    chosen: Object | None = None
    if sides := [SIDES[word] for word in words if word in SIDES]:
        rank = next((ORDINALS.index(word) for word in plain_words(question.noun) if word in ORDINALS), 0)
        orders = (sorted(among, key=lambda thing: _distance(thing.box, sides, frame)) for among in (insets, things))
        chosen = next((each[rank] for each in orders if len(each) > rank and _stands_out(each, sides, frame)), None)
        if sides == ["middle"] and len(insets or _apart(things)) < 3:  # it is the middle of the one thing that is there
            return None
        if chosen is None:
            return sides[0]
    elif things and (size := next((SIZES[word] for word in words if word in SIZES), None)):
        chosen = (max if size == "largest" else min)(things, key=lambda thing: thing.box.area)
    elif question.is_described and len(rivals := insets or _apart(things)) > 1:
        landmark = next((each for each in objects if each.label == question.landmark), None)
        chosen = _grounded(question, _towards(question.relation, landmark, rivals, frame), picture)
    elif things:  # the surest
        chosen = next((inset for inset in insets if inset.box.holds_centre_of(things[0].box)), None)
        if chosen is None and sum(thing.box.area for thing in things) < MAX_SHARE_WORTH_CROPPING * frame.area:
            chosen = things[0]
    return str(objects.index(chosen) + 1) if chosen else None


def _grounded(question: PhotoQuestion, rivals: Sequence[Object], picture: Image) -> Object:
    from relook.models.local.likeness import matcher

    is_apart = question.landmark and question.relation not in _TOGETHER
    phrase = question.noun if is_apart else f"{question.noun} {question.relation} {question.landmark}".strip()
    crops = matcher().pictures([picture.crop(rival.box) for rival in rivals[:MAX_RIVALS]])
    fits = crops @ matcher().names([phrase, question.landmark] if is_apart else [phrase]).T
    # What is next to the food is not the food.
    return rivals[int(np.argmax(fits[:, 0] - fits[:, 1] if is_apart else fits[:, 0]))]


def _towards(relation: str, landmark: Object | None, rivals: Sequence[Object], frame: Box) -> Sequence[Object]:
    """Keep the objects that lie on that side of the landmark, if any do."""
    side = next((_DIRECTIONS[word] for word in relation.split() if word in _DIRECTIONS), None)
    if landmark is None or side is None:
        return rivals
    farthest = _distance(landmark.box, [side], frame)
    return [rival for rival in rivals if _distance(rival.box, [side], frame) < farthest] or rivals


def _apart(things: Sequence[Object]) -> list[Object]:
    """Drop each object that is a part or a whole of a surer one."""
    kept: list[Object] = []
    for thing in things:
        if not any(thing.box.holds_centre_of(other.box) or other.box.holds_centre_of(thing.box) for other in kept):
            kept.append(thing)
    return kept


def _distance(box: Box, sides: Sequence[str], frame: Box) -> float:
    """Return the distance from the named side, corner or middle, as a share of the picture."""
    x, y = box.cx / frame.width, box.cy / frame.height
    away = {"left": x, "right": 1 - x, "top": y, "bottom": 1 - y, "middle": abs(x - 0.5) + abs(y - 0.5)}
    return sum(away[side] for side in sides) / len(sides)


def _stands_out(ordered: Sequence[Object], sides: Sequence[str], frame: Box) -> bool:
    """If all that was detected lies on the other side, the thing that is meant was missed."""
    nearest, farthest = (_distance(thing.box, sides, frame) for thing in (ordered[0], ordered[-1]))
    return nearest < 0.45 or (farthest - nearest > 0.1 and nearest < 0.55)
