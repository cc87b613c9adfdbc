"""Ask a person at the terminal for the planner's and the reasoner's decisions."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from relook.cli.terminal import printable
from relook.seek.endings import quote_holding
from relook.seek.memory import GIVE_UP, GO_BACK, Action, Judgement, Memory, ToolResult
from relook.seek.offers import Offer, objection
from relook.text.charsets import storable


@dataclass(frozen=True, slots=True)
class TerminalPerson:
    view: Path
    """Where the latest picture is put, for an image viewer to show."""

    def plan(self, offers: Sequence[Offer], memory: Memory) -> Action:
        if memory.events and memory.events[-1].result.failed:
            print(printable(memory.events[-1].result.text))
        print()
        for number, offer in enumerate(offers, 1):
            print(f"{number:>3}  {offer.tool.name:<15} {offer.tool.description}")
        print("  b  go back  g  give up" if len(memory.path) > 1 else "  g  give up")
        tools = {key: offer.tool for number, offer in enumerate(offers, 1) for key in (str(number), offer.tool.name)}
        while True:
            key = _ask("Which?")
            if tool := tools.get(key):
                action = Action(tool.name, _ask(f"Give {tool.takes.partition(';')[0]}:") if tool.takes else "")
            else:
                action = Action({"b": GO_BACK, "g": GIVE_UP}.get(key.lower(), key))
            if not (refusal := objection(action, offers, memory)):
                return action
            print(printable(refusal))

    def judge(self, action: Action, result: ToolResult, memory: Memory) -> Judgement:
        print(textwrap.indent(printable(result.text), "    "))
        if image := result.last_image:
            image.save(self.view)
            print(f"    (marked in {self.view})")
        if result.chosen:
            return Judgement("informative")
        verdict = ""
        while verdict not in ("y", "n", "a"):
            verdict = _ask("Did this help? [y]es, [n]o, or [a] I have the answer:")[:1].lower()
        if verdict == "n":
            return Judgement("uninformative")
        if verdict == "y":
            return Judgement("informative", _ask("What did you learn? (may be empty)"))
        while not (answer := _ask("The answer:")):
            pass
        quote = quote_holding(answer, result.passages)
        return Judgement("final", "", answer, (quote.quote,) if quote else ())


def _ask(prompt: str) -> str:
    return storable(input(f"{prompt} ").strip())
