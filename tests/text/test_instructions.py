import pytest

from relook.text.instructions import split_instructions

ASKED = "Which team has the most wins?"


@pytest.mark.parametrize(
    "dressed",
    [
        "{}\nAnswer the question using a single word or phrase.",
        "<image>\nQuestion: {} Short answer:",
        "Q: {}\nA:",
        "You are a helpful assistant. Look at the table. {} Think step by step, and be concise.",
        "Hi! Based on the table, {} Thanks in advance!",
        "Could you please tell me {}",
        "{} (Reply with the name and nothing else)",
        "Answer the following question about the image: {} If you cannot tell, say so. Just the value.",
        "{} Give your final answer in \\boxed{{}}. No explanation.",
    ],
)
def test_what_is_said_around_a_question_is_taken_away(dressed):
    assert split_instructions(dressed.format(ASKED))[0] == ASKED


@pytest.mark.parametrize(
    "question",
    [
        ASKED,
        "True or false: St. Louis won 3 times.",
        "Give the number of wins of Acme Inc. in the table.",
        "How many answers were correct?",
        "Margin is profit over sales. What is the margin (before tax)?",
        "Who won? Consider only the 2019 season.",
        "What is the response time?",
        "Answer.",
    ],
)
def test_a_bare_question_is_kept(question):
    assert split_instructions(question)[0] == question


@pytest.mark.parametrize(
    ("question", "bare", "form"),
    [
        ("What is the mean? Round to two decimals.", "What is the mean?", (2, None, None)),
        ("What is the mean, rounded to the nearest integer?", "What is the mean?", (0, None, None)),
        ("What was revenue (in USD millions)?", "What was revenue?", (None, 1e6, None)),
        ("Give the total. Answer in billions, to 1 decimal place.", "Give the total.", (1, 1e9, None)),
        ("Lago won. Answer yes or no.", "Lago won.", (None, None, ("No", "Yes"))),
        ("Please tell me the total, thanks.", "What is the total?", (None, None, None)),
    ],
)
def test_instructions_give_the_form_of_the_answer(question, bare, form):
    got, asked = split_instructions(question)
    assert (got, (asked.decimals, asked.multiple, asked.verdicts)) == (bare, form)
