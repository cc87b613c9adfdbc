"""An event of the working memory, told as steps of the trace."""

from dataclasses import replace

from relook.seek.memory import Event
from relook.trace.answer import Step


def steps_of(event: Event) -> list[Step]:
    action, result, finding = event.action, event.result, event.finding
    own = Step(
        tool=action.tool or "(none)",
        input=action.input,
        observation=result.text,
        thought="" if result.steps else action.thought,
        boxes=result.boxes,
        image=result.image,
        state=event.place.state,
        verdict=finding.verdict,
        finding=finding.note,
    )
    inner = list(result.steps)
    if inner:
        inner[0] = replace(inner[0], thought=f"{action.thought} {inner[0].thought}".strip())
    return [*inner, own]
