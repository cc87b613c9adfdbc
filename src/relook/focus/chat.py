"""A chat model as the loop's analyst: prompts out, parsed replies back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from PIL.Image import Image

from relook.document.layout import Layout, unique_labels
from relook.errors import TextOnlyError
from relook.focus.edits import crop_to_focus, is_readable, readable_tiles
from relook.focus.loop import Turn
from relook.focus.replies import Decision, parse_reply
from relook.focus.scenes import NO_PAGE
from relook.focus.workbench import MAX_DISPLAYED, MAX_VISITS_AN_ACTION, Observation, View, Workbench
from relook.models import Message, Model
from relook.models.interface import pictures_in
from relook.text.templates import render

# A longer list of labels is cut; the code still has them all.
MAX_LISTED_LABELS = 300
TURNS_WITH_PICTURES = 2


def _prompt(name: str, **values: Any) -> str:
    return render(__package__, f"prompts/{name}.txt", **values).strip()


@dataclass
class ChatAnalyst:
    model: Model
    question: str
    bench: Workbench
    table: str | None = None
    """The cells as text: a plain look gets it beside the picture, or in its place."""
    hides_picture: bool = False
    hint: str | None = None
    briefing: str = ""
    """What else the files hold, and what was read doubtfully."""
    as_text: Callable[[], str] | None = None
    """It gives a fuller briefing, for a model that turns out to take no pictures."""

    def __post_init__(self) -> None:
        self._messages, self._can_see, self._was_cut_short = list[Message](), True, False

    def decide(self, turns: Sequence[Turn], *, must_answer: bool) -> Decision:
        if turns:
            self._messages.append(self._report(turns[-1].observation, must_answer))
        else:
            self._messages = self._one_look() if must_answer else self._opening()
        try:
            return self._reply()
        except TextOnlyError:
            if turns or not self.as_text:
                raise
            limits = {"can_see": False, "most_visits": MAX_VISITS_AN_ACTION}
            request = f"{self.as_text()}\n\nQuestion: {self.question}"
            self._can_see = False
            self._messages = [Message("system", (_prompt("system-text", **limits),)), Message("user", (request,))]
            return self._reply()

    def reconsider(self, fault: str) -> Decision:
        self._messages.append(Message("user", (_prompt("objection", fault=fault, question=self.question),)))
        return self._reply()

    def _reply(self) -> Decision:
        if not self.bench.faithful:
            self._drop_old_pictures()
        completion = self.model.complete(tuple(self._messages))
        self._was_cut_short = completion.cut_short
        # Providers refuse a conversation with an empty message in it.
        self._messages.append(Message("assistant", (completion.text.strip() or "(no reply)",)))
        return parse_reply(completion.text, cut_short=completion.cut_short)

    def _drop_old_pictures(self) -> None:
        """The opening stays as it is, so that a provider can cache it."""
        pictured = [at for at, message in enumerate(self._messages) if pictures_in([message])]
        for at in pictured[1:-TURNS_WITH_PICTURES]:
            texts = (part for part in self._messages[at].parts if isinstance(part, str))
            self._messages[at] = Message("user", ("(This turn's pictures are no longer shown.)", *texts))

    def _one_look(self) -> list[Message]:
        text = _prompt("plain", question=self.question, table=self.table, hides_picture=self.hides_picture)
        return [Message("user", (text,) if self.hides_picture else (self.bench.picture, text))]

    def _opening(self) -> list[Message]:
        bench = self.bench
        facts = {
            "kind": bench.layout.kind,
            "labels": {target: [region.label for region in regions] for target, regions in bench.targets.items()},
            "can_see": True,
            "most_visits": MAX_VISITS_AN_ACTION,
            "most_shown": MAX_DISPLAYED,
            "most_labels": MAX_LISTED_LABELS,
            "can_zoom": bench.can_zoom,
            "edit": bench.edit,
            "has_shelf": bench.shelf is not None,
            "table_keys": unique_labels(bench.layout.data.columns) if bench.layout.data and bench.has_table else None,
            "size": bench.picture.size,
            "is_shrunk": not self._is_readable(bench.picture, bench.layout),
        }
        request = _prompt("request", question=self.question, hint=self.hint, briefing=self.briefing, **facts)
        return [Message("system", (_prompt("system", **facts),)), Message("user", (bench.picture, request))]

    def _report(self, observation: Observation, must_answer: bool) -> Message:
        parts = [part for view in observation.shown if self._can_see for part in self._labelled(view)]
        are_whole = (self._is_readable(self.bench.render(view), view.scene.layout) for view in observation.shown)
        text = _prompt(
            "observation",
            edits=[step.observation for step in observation.steps if step.image],
            output=observation.output,
            acted=bool(observation.steps),
            pictures=sum(not isinstance(part, str) for part in parts),
            cropped=not all(are_whole),
            cut_short=self._was_cut_short,
            must_answer=must_answer,
            question=self.question,
        )
        return Message("user", (*parts, text))

    def _is_readable(self, picture: Image, layout: Layout) -> bool:
        """The paper sends every picture whole."""
        return self.bench.faithful or is_readable(picture.size, layout.text_height, self.model.shrink_factor)

    def _labelled(self, view: View) -> Iterator[str | Image]:
        pictures, page = self._pictures(view), view.scene.page
        for at, picture in enumerate(pictures, 1):
            if self.bench.shelf and page and page != NO_PAGE:
                yield f"Page {page}{f', part {at} of {len(pictures)} from the top' if len(pictures) > 1 else ''}:"
            yield picture

    def _pictures(self, view: View) -> list[Image]:
        picture = self.bench.render(view)
        if self._is_readable(picture, view.scene.layout):
            return [picture]
        if view.focus and view.window is None:
            picture = crop_to_focus(picture, view.focus, view.scene.targets)
        return readable_tiles(picture, view.scene.layout.text_height, self.model.shrink_factor)
