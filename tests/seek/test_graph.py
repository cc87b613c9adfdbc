import pytest

import relook
from relook.seek.examples import load_examples
from relook.seek.graph import TransitionGraph
from relook.seek.tools.tool import STANDARD_TOOLS


def test_the_shipped_graph_and_examples_cover_every_tool():
    graph = TransitionGraph.load()
    assert graph.actions == set(STANDARD_TOOLS) == {example.tool for example in load_examples()}
    assert all(example.tool in graph.allowed(example.state) for example in load_examples())
    assert all(quote in example.result for example in load_examples() for quote in example.quotes)


def test_the_way_to_an_action_is_the_shortest_by_the_given_steps():
    graph = TransitionGraph({"start": ("a", "b"), "a": ("c", "a"), "c": ("goal",), "b": ("goal",)})
    assert [graph.first_step("start", "goal", by) for by in ("abc", "ac", "a")] == ["b", "a", None]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot be read"),
        ("states:", "is not JSON"),
        ("[]", "is not a transition graph"),
        ('{"version": 2, "states": {}}', "format version 2"),
        ('{"version": 1, "states": {"start": "ocr"}}', "Mend states.start"),
        ('{"version": 1, "states": {"ocr": ["vqa"]}}', 'Add a state "start"'),
        ('{"version": 1, "states": {"start": ["orc"]}}', "'orc', which is not a tool"),
    ],
)
def test_a_faulty_graph_is_refused_with_its_cause(content, cause, tmp_path):
    if content:
        (tmp_path / "graph.json").write_text(content)
    with pytest.raises(relook.InputError, match=cause):
        relook.ask(b"", "What?", graph=tmp_path / "graph.json")
