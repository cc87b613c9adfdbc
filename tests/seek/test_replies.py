import pytest
from hypothesis import given
from hypothesis import strategies as st

from relook.seek.chat import parse_action, parse_finding


@pytest.mark.parametrize(
    "reply",
    [
        '{"thought": "t", "tool": "text_search", "input": "otter {bridge}"}',
        'Sure!\n```json\n{"tool": "text_search",\n "input": "otter {bridge}"}\n```\nDone.',
        '<think>{"tool": "ocr"}</think>{"action": "Text Search", "query": "otter {bridge}"}',
        "{'tool': 'text_search', 'input': 'otter {bridge}',}",
        "**Thought:** look it up\n**Tool:** `text_search`\n**Input:** otter {bridge}",
        'Action: text_search\nAction Input: "otter {bridge}"',
    ],
)
def test_an_action_is_read_however_it_is_dressed(reply):
    action = parse_action(reply, ["ocr", "text_search"])
    assert (action.tool, action.input) == ("text_search", "otter {bridge}")


@pytest.mark.parametrize(
    ("reply", "verdict", "answer"),
    [
        ('{"verdict": "Final answer", "answer": 1886}', "final", "1886"),
        ('{"verdict": "final", "answer": 0}', "final", "0"),
        ('{"verdict": "final", "answer": ["a", "b"]}', "final", "a || b"),
        ('{"verdict": "final", "answer": null}', "informative", None),
        ('{"verdict": "informative", "answer": "only if final"}', "informative", None),
        ('{"verdict": "uninformative"}', "uninformative", None),
        ("Verdict: not informative", "uninformative", None),
        ("FINAL ANSWER: 1886", "final", "1886"),
        ('{"verdict": "fin', "uninformative", None),
    ],
)
def test_a_verdict_is_final_only_with_an_answer(reply, verdict, answer):
    finding = parse_finding(reply)
    assert (finding.verdict, finding.answer) == (verdict, answer)


@given(
    st.lists(st.sampled_from([*"{}[]\":,\n'\\", "tool", "verdict", "quotes", "answer", "final", "1", "\ud800"])).map(
        "".join
    )
)
def test_no_reply_breaks_the_parsers(reply):
    parse_action(reply, ["ocr"]).input.encode()
    finding = parse_finding(reply)
    assert (finding.verdict == "final") == bool(finding.answer)
