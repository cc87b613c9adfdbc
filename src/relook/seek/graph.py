"""The transition graph: which actions may follow which. A state is named for the last tool that helped."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from relook.errors import InputError
from relook.seek.files import FORMAT_VERSION, read_versioned, shipped
from relook.seek.memory import START


@dataclass(frozen=True, slots=True)
class TransitionGraph:
    states: Mapping[str, tuple[str, ...]]

    @classmethod
    def load(cls, path: Path | None = None) -> "TransitionGraph":
        graph = read_versioned(path or shipped("graph.json"), cls, "a transition graph")
        if not graph.allowed(START):
            raise InputError(f'{path} allows nothing at first. Add a state "{START}" with at least one action.')
        return graph

    @classmethod
    def complete(cls, tools: Collection[str]) -> "TransitionGraph":
        """Every action from every state."""
        return cls(dict.fromkeys([START, *tools], tuple(tools)))

    @property
    def actions(self) -> set[str]:
        return {action for actions in self.states.values() for action in actions}

    def allowed(self, state: str) -> tuple[str, ...]:
        return self.states.get(state, ())

    def including(self, tools: Collection[str]) -> "TransitionGraph":
        """A user's tool that the graph does not name is allowed anywhere, and anything may follow it."""
        new = tuple(tool for tool in tools if tool not in self.actions)
        states = {state: actions + new for state, actions in self.states.items()}
        every = tuple(dict.fromkeys(action for actions in states.values() for action in actions))
        return TransitionGraph(dict.fromkeys(new, every) | states)

    def first_step(self, state: str, towards: str, by: Collection[str]) -> str | None:
        """The first action on a shortest way to a state that allows `towards`, using only the actions in `by`."""
        ways = [(action, action) for action in self.allowed(state) if action in by]
        for first, reached in ways:  # grows as it is read
            if towards in self.allowed(reached):
                return first
            known = {end for _, end in ways}
            ways += [(first, action) for action in self.allowed(reached) if action in by and action not in known]
        return None

    def to_json(self, about: str) -> str:
        return json.dumps({"version": FORMAT_VERSION, "about": about, "states": self.states}, indent=2) + "\n"
