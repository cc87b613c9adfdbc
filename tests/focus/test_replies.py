import pytest
from hypothesis import given
from hypothesis import strategies as st

from relook.focus.replies import parse_reply

CODE = 'marked = focus_on_rows_with_draw(image_1, ["A"], rows_bbox)\ndisplay(marked)'


@pytest.mark.parametrize(
    "reply",
    [
        f"THOUGHT 0: Row A matters.\nACTION 0:\n```python\n{CODE}\n```",
        f"**Thought:** Row A matters.\n\n**Action:**\n```\n{CODE}\n```\n",
        f"### Thought\nRow A matters.\n### Action\n~~~py\n{CODE}\n~~~",
        f"Row A matters. ```python\n{CODE}```",
        f"THOUGHT: Row A matters.\nACTION:\n{CODE}",
        f"THOUGHT: Row A matters.\nACTION: {CODE}",
        f"Row A matters.\n{CODE}",
        f"Row A matters.\n```python\n{CODE}",
        f"Row A matters.\n```python\n{CODE}\n```".replace("\n", "\r\n"),
        "Row A matters.\n  ```python\n  " + CODE.replace("\n", "\n  ") + "\n  ```",
        "Row A matters.\n```python\n" + CODE.replace("\n", "\n```\n```python\n") + "\n```",
        f"<think>FINAL ANSWER: 9? ```python\nprint(9)\n```</think>Row A matters.\n```python\n{CODE}\n```",
        f"FINAL ANSWER: 9, perhaps.</think>Row A matters.\n```python\n{CODE}\n```",
    ],
)
def test_an_action_is_found_however_it_is_dressed(reply):
    decision = parse_reply(reply)
    assert (decision.thought, decision.code, decision.answer) == ("Row A matters.", CODE, None)


def test_unfenced_code_keeps_its_blocks_and_long_calls():
    code = 'for row in table:\n    if row["A"]:\n        print(row)\nx = zoom(\n    image_1, ["A"]\n)'
    decision = parse_reply(f"I will print them.\n{code}\nThat should do it (I hope).")
    assert (decision.code, decision.thought) == (code, "I will print them. That should do it (I hope).")


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("ANSWER: The number of wins is 2. FINAL ANSWER: 2. TERMINATE", "2"),
        ("THOUGHT: Easy.\nACTION: No action needed.\nANSWER: -3.5", "-3.5"),
        ("**Final Answer:** **St. Louis**", "St. Louis"),
        ("## Final answer\n\n`0.25`\n\nHope this helps!", "0.25"),
        ("FINAL ANSWER: Alice||Bob\nTERMINATE", "Alice || Bob"),
        ("FINAL ANSWER:\n- Alice\n- Bob", "Alice || Bob"),
        ("FINAL ANSWER: U.S.", "U.S."),
        ("FINAL ANSWER: 3:32", "3:32"),
        ("FINAL ANSWER: -7", "-7"),
        ("FINAL ANSWER: 4\nWait, I missed one.\nFINAL ANSWER: 5", "5"),
        ("```\nFINAL ANSWER: 12\n```", "12"),
        ("FINAL ANSWER:\n```\n12\n```", "12"),
        ("```python\n# nothing to do\n```\nFINAL ANSWER: 12", "12"),
        ("Adding them, the answer is 47.", "47"),
        (r"So we get $\boxed{47}$", "47"),
        ('```json\n{"thought": "sum", "answer": 47}\n```', "47"),
        ("<think>Is it 46?</think>\n47.", "47"),
        (" Belgium", "Belgium"),
    ],
)
def test_an_answer_is_found_and_tidied(reply, answer):
    decision = parse_reply(reply)
    assert (decision.answer, decision.code) == (answer, None)


def test_code_and_an_answer_are_both_kept_but_not_an_imagined_result():
    decision = parse_reply(f"```python\n{CODE}\n```\nOBSERVATION: fine\n```python\nprint(1)\n```\nFINAL ANSWER: 3")
    assert (decision.code, decision.answer) == (CODE, "3")


def test_a_marker_inside_code_is_not_an_answer():
    assert parse_reply('```python\nprint("FINAL ANSWER:", total)\n```').answer is None


def test_code_that_was_cut_off_is_not_mistaken_for_an_answer():
    decision = parse_reply('```python\nx = focus_on_rows_with_draw(image_1, ["A', cut_short=True)
    assert (decision.code, decision.answer) == ('x = focus_on_rows_with_draw(image_1, ["A', None)


@pytest.mark.parametrize(
    ("reply", "cut_short"),
    [
        ("", False),
        ("THOUGHT: I should look at the second row.", False),
        ("Let me look at the second row.", False),
        ("<think>The first row has 3 and", False),
        ("FINAL ANSWER: <your answer>", False),
        ("The second row", True),
        ("FINAL ANSWER: 12", True),
    ],
)
def test_an_unfinished_reply_has_no_answer(reply, cut_short):
    assert parse_reply(reply, cut_short=cut_short).answer is None


def test_giving_up_is_not_an_answer():
    decision = parse_reply("THOUGHT: There is no column of ages.\nFINAL ANSWER: unanswered")
    assert (decision.answer, decision.reason) == (None, "There is no column of ages.")


@given(
    st.lists(st.sampled_from(["```", "python", "\n", " ", "ANSWER:", "<think>", "print(", ")", "x=", "\0", "{", "||"]))
)
def test_any_reply_parses_to_clean_fields(pieces):
    decision = parse_reply("".join(pieces))
    assert decision.answer is None or decision.answer == decision.answer.strip() != ""
    assert decision.code is None or decision.code.strip()
