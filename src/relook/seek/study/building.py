"""Build the transition graph and the example pool from recordings, as the paper did from its study."""

from collections import Counter
from collections.abc import Sequence

from relook.errors import InputError
from relook.seek.examples import examples_json
from relook.seek.graph import TransitionGraph
from relook.seek.memory import START
from relook.seek.study.recording import Recording
from relook.text.words import counted

GRAPH_FILE, EXAMPLES_FILE = "graph.json", "examples.json"


def graph_from(recordings: Sequence[Recording], min_count: int = 1) -> TransitionGraph:
    """An action is allowed from a state if people took it there, the commonest first. Whether it helped is chance."""
    taken = Counter((step.state, step.tool) for recording in recordings for step in recording.decisions)
    states: dict[str, tuple[str, ...]] = {START: ()}
    for (state, tool), count in taken.most_common():
        if count >= min_count:
            states[state] = (*states.get(state, ()), tool)
    if not states[START]:
        times = f" {min_count} times" if min_count > 1 else ""
        raise InputError(f"No first action was recorded{times}. Record more, with relook study record.")
    return TransitionGraph(states)


def files_from(recordings: Sequence[Recording], min_count: int = 1) -> dict[str, str]:
    """The text of both files, by name."""
    examples = dict.fromkeys(step for recording in recordings for step in recording.decisions)
    about = f"Built from {counted(len(recordings), 'recording')}."
    return {GRAPH_FILE: graph_from(recordings, min_count).to_json(about), EXAMPLES_FILE: examples_json(examples, about)}
