"""The whole loop, with the real small models."""

import json
import shutil

import pytest
from PIL import Image, ImageDraw

import relook

from drawings.tables import font
from scripted import Scripted


def tools(answer):
    return [step.tool for step in answer.steps]


@pytest.mark.parametrize(
    ("side", "date", "id"), [("left", "13 August 1999", "flag-jp"), ("right", "22 June 1906", "flag-se")]
)
def test_the_object_that_is_asked_about_is_found_and_looked_up(facts, examples, side, date, id):
    answer = relook.ask(examples / "flags.png", f"When was the flag on the {side} adopted?", kb=facts)
    assert (answer.text, answer.strategy, answer.basis) == (date, "seek", "sources")
    assert tools(answer) == ["decompose", "detect_objects", "select_object", "image_search", "text_search"]
    assert (answer.steps[2].boxes[0].cx < 352) == (side == "left")
    assert answer.sources[0].id == id and date in answer.sources[0].quote


def test_a_question_crosses_from_a_table_to_the_base_and_takes_a_second_hop(facts, examples):
    answer = relook.ask(examples / "teams.png", "Where was the founder of the team with the most wins born?", kb=facts)
    assert answer.text == "Namur"
    assert [source.id for source in answer.sources] == ["team-1", "person-1"]
    assert answer.steps[0].tool == "decompose" and any(tool.startswith("focus_on") for tool in tools(answer))


def test_a_table_still_answers_its_own_questions_when_there_is_a_base(facts, examples):
    answer = relook.ask(examples / "teams.png", "What is the country of the team with the most wins?", kb=facts)
    assert (answer.text, answer.basis, answer.sources) == ("Belgium", "picture", ())


def test_a_fact_about_something_that_the_question_names_comes_from_the_base_not_the_table(facts, examples):
    assert relook.ask(examples / "teams.png", "When was Lago Azzurro founded?", kb=facts).text == "2004"


def test_a_fact_that_the_base_lacks_is_unanswered(facts, examples):
    answer = relook.ask(examples / "flags.png", "Who designed the flag on the right?", kb=facts)
    assert answer.status == "unanswered"
    assert "Flag of Sweden, but the sources do not say" in answer.reason and "text_search" in answer.reason


def test_a_thing_that_the_base_lacks_is_unanswered_not_taken_for_its_neighbour(facts, examples, tmp_path):
    from relook.knowledge.base.editing import remove_entries

    remove_entries(shutil.copytree(facts, tmp_path / "kb"), ["flag-jp"])
    answer = relook.ask(examples / "flags.png", "When was the flag on the left adopted?", kb=tmp_path / "kb")
    assert (answer.status, answer.sources) == ("unanswered", ())


def test_the_answer_to_which_it_is_is_its_name(facts, examples):
    assert relook.ask(examples / "flags.png", "What is the flag on the right?", kb=facts).text == "Flag of Sweden"


def test_a_name_printed_in_the_picture_identifies_it(facts):
    picture = Image.new("RGB", (500, 400), "darkgreen")
    ImageDraw.Draw(picture).text((60, 170), "LAGO AZZURRO", "white", font("DejaVuSans", 44))
    assert relook.ask(picture, "When was this team founded?", kb=facts).text == "2004"


def test_the_papers_three_first_actions_are_enough(facts, examples, tmp_path):
    states = {"start": ["caption", "vqa", "detect_objects"], "detect_objects": ["select_object"]}
    states |= {"select_object": ["image_search"], "image_search": ["text_search"]}
    (tmp_path / "graph.json").write_text(json.dumps({"version": 1, "states": states}))
    question = "In what year was the flag on the right adopted?"
    answer = relook.ask(examples / "flags.png", question, kb=facts, graph=tmp_path / "graph.json")
    assert answer.text == "1906" and "refused" not in [step.verdict for step in answer.steps]


def test_an_answer_in_other_words_stands_when_the_users_tool_has_none(facts, examples):
    asked = []

    def budgets(team: str) -> dict[str, str]:
        """A team's accounts."""
        asked.append(team)
        return {"Budget": "$4 million"}

    answer = relook.ask(examples / "teams.png", "Who started the team with the most wins?", tools=[budgets], kb=facts)
    assert (answer.text, asked) == ("Mira Lenoir", ["Ardenne Vélo"])
    assert "founded in 1998" in answer.sources[0].quote


def test_a_users_tool_is_asked_about_the_subject_when_the_base_does_not_say(facts, examples):
    def budgets(team: str) -> dict[str, str]:
        """A team's accounts."""
        return {"Team": team, "Sponsor": "Quill Bank" if team == "Ardenne Vélo" else "none"}

    answer = relook.ask(
        examples / "teams.png", "Who is the sponsor of the team with the most wins?", tools=[budgets], kb=facts
    )
    assert (answer.text, answer.sources[0].quote) == ("Quill Bank", "Sponsor: Quill Bank")


def test_with_no_base_a_plain_question_is_answered_and_a_fact_is_not_made_up(local):
    picture = Image.new("RGB", (400, 300), "white")
    ImageDraw.Draw(picture).regular_polygon((200, 170, 120), 3, fill="red")
    answer = relook.ask(picture, "What colour is the triangle?")
    assert (answer.text.lower(), answer.basis, tools(answer)) == ("red", "picture", ["vqa"])
    answer = relook.ask(picture, "When was this logo designed?")
    assert answer.status == "unanswered" and "--kb" in answer.reason


def test_the_fixed_pipeline_uses_each_tool_once_in_order(facts, examples):
    question = "When was the flag on the right adopted?"
    answer = relook.ask(examples / "flags.png", question, kb=facts, strategy="pipeline")
    assert tools(answer) == ["caption", "detect_objects", "select_object", "ocr", "image_search", "text_search"]
    assert answer.text == "22 June 1906"


def test_an_object_is_found_by_its_description(facts, examples):
    answer = relook.ask(examples / "flags.png", "When was the one with the yellow cross adopted?", kb=facts)
    assert answer.text == "22 June 1906"


@pytest.mark.parametrize(("printed", "expected"), [("", None), ("4815", "4815")])
def test_a_number_from_the_vision_model_is_given_only_if_it_is_in_the_picture(local, monkeypatch, printed, expected):
    monkeypatch.setattr("relook.engine.photos.vision.Glance.prepare", lambda _: Scripted("4815"))
    picture = Image.new("RGB", (500, 400), "darkgreen")
    ImageDraw.Draw(picture).text((150, 160), printed, "white", font("DejaVuSans", 60))
    assert relook.ask(picture, "What number is on the door?").text == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is the capital of the country where this was first made?", "Windhoek"),
        ("What is the capital of the country that this comes from?", "Windhoek"),
        ("What did the inventor of this die of?", None),
    ],
)
def test_a_second_hop_reads_the_entry_that_the_first_answer_names(local, tmp_path, question, expected):
    from relook.knowledge.base.editing import add_sources

    entries = {
        "Zorblax": "The Zorblax comes from Namibia, where it was first made. It was invented by Ada Quill.",
        "Namibia": "Namibia is a country in Africa.\nCapital: Windhoek",
    }
    (tmp_path / "a.json").write_text(json.dumps([{"title": title, "text": text} for title, text in entries.items()]))
    add_sources(tmp_path / "kb", [tmp_path / "a.json"], text_only=True)
    picture = Image.new("RGB", (500, 400), "darkgreen")
    ImageDraw.Draw(picture).text((120, 170), "ZORBLAX", "white", font("DejaVuSans", 44))
    assert relook.ask(picture, question, kb=tmp_path / "kb").text == expected
