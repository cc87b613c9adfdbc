"""The OpenAI route against `transformers serve` on loopback, with real weights."""

import pytest

import relook
from relook.errors import ModelError
from relook.models import Message, open_model

from drawings.tables import draw_table
from models.signs import reading_task, sign


def test_a_real_server_reads_the_picture_and_counts_its_tokens(served_model):
    completion = open_model(served_model).complete(reading_task("47"))

    assert "47" in completion.text
    assert not completion.cut_short
    # One tile of 64 tokens, and the text around it.
    assert 64 < completion.usage.input_tokens < 2 * 64
    assert completion.usage.output_tokens > 0
    assert completion.usage.cost is None


def test_a_real_server_sees_a_picture_that_comes_later_in_the_conversation(served_model):
    conversation = [
        Message("user", ("I will show you a picture.",)),
        Message("assistant", ("Go ahead.",)),
        Message("user", (sign("85"), "What number is shown?")),
    ]

    assert "85" in open_model(served_model).complete(conversation).text


@pytest.mark.usefixtures("served_model")
def test_a_model_that_a_real_server_does_not_hold_is_reported():
    with pytest.raises(ModelError, match="was not found at"):
        open_model("openai:another").complete(reading_task("47"))


def test_a_conversation_past_a_real_servers_context_is_reported(served_model):
    with pytest.raises(ModelError, match="is too long"):
        open_model(served_model).complete([Message("user", ("word " * 9000,))])


def test_the_whole_loop_runs_on_a_real_model_and_counts_its_tokens(served_model):
    """A model this small seldom writes code, so this shows that its replies are survived, not that it edits well."""
    table = draw_table(["Rider", "Wins"], [["Anna", "47"], ["Marco", "85"]], size=28).image

    answer = relook.ask(table, "How many wins does Marco have?", model=served_model, max_turns=1)

    assert (answer.strategy, answer.status) == ("focus", "answered")
    assert answer.usage.input_tokens > 500 * answer.usage.model_calls > 0


def test_a_plain_look_brings_the_picture_to_a_real_model(served_model):
    table = draw_table(["Rider", "Wins"], [["Marco", "85"]], size=28).image
    assert "85" in relook.ask(table, "How many wins does Marco have?", model=served_model, strategy="plain").text
