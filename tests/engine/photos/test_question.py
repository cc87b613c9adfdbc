import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from relook.engine.photos.choosing import choose_object
from relook.engine.photos.crossing import parse_for_table, split_question
from relook.engine.photos.question import parse_question
from relook.engine.photos.wants import wants_of
from relook.geometry import Box
from relook.seek.memory import Object


@pytest.mark.parametrize(
    ("text", "rewritten", "noun", "where"),
    [
        ("When was this bridge opened?", "When was X opened?", "bridge", ""),
        ("How much does this cost?", "How much does X cost?", "", ""),
        ("When did the maker of this clock die?", "When did the maker of X die?", "clock", ""),
        ("How long does this bulb usually last?", "How long does X usually last?", "bulb", ""),
        ("Who made the vase on the right of the photo?", "Who made X?", "vase", "on the right"),
        ("Who owns the left-hand ship?", "Who owns X?", "ship", "left-hand"),
        ("On the left, who built this?", "who built X?", "", "on the left"),
        ("In the picture, who designed the tower?", "who designed the tower?", "", ""),
        ("Who is the painter of this picture?", "Who is the painter of X?", "picture", ""),
        ("What's the price?", "What's the price?", "", ""),
        ("Who painted the picture above the sofa?", "Who painted X?", "picture", ""),
        ("Who invented this shiny black coffee machine?", "Who invented X?", "shiny black coffee machine", ""),
        ("When did this kind of wooden boat get its name?", "When did X get its name?", "wooden boat", ""),
        ("When did this country abolish slavery?", "When did X abolish slavery?", "country", ""),
        ("How many keys does one of these have?", "How many keys does X have?", "", ""),
        ("We saw this in Porto. Who built it?", "Who built X?", "", ""),
        ("What is its top speed?", "What is X's top speed?", "", ""),
        ("What is the price of the Aero kettle?", "What is the price of the Aero kettle?", "", ""),
    ],
)
def test_the_words_that_point_into_the_picture_give_way_to_a_name(text, rewritten, noun, where):
    question = parse_question(text)
    assert (question.about("X"), question.noun, question.where) == (rewritten, noun, where)


@pytest.mark.parametrize(
    ("text", "picking", "rest"),
    [
        ("When was the firm with the tallest bar founded?", "Which firm has the tallest bar?", "When was # founded?"),
        ("Where was the son of the man with 3 wins born?", "Which man has 3 wins?", "Where was the son of # born?"),
        ("What is the seat of the club with most won?", "Which club has most won?", "What is the seat of #?"),
        ("Who leads the team that has 12 wins?", "Which team has 12 wins?", "Who leads #?"),
        ("What river does the city with most rain lie on?", "Which city has most rain?", "What river does # lie on?"),
        ("What is the population of the wettest city?", "Which city is the wettest?", "What is the population of #?"),
    ],
)
def test_a_question_about_what_a_chart_picks_out_is_split(text, picking, rest):
    assert split_question(text) == (picking, rest)


@pytest.mark.parametrize(
    ("text", "span", "answer"),
    [
        ("At most how heavy is this?", "2.5 to 3.5 kg", "3.5 kg"),
        ("What is the minimum age for this?", "8–12 years", "8 years"),
        ("How heavy is this?", "2.5 to 3.5 kg", "2.5 to 3.5 kg"),
        ("In what year did this open?", "31 October 1886", "1886"),
    ],
)
def test_an_answer_is_cut_to_what_was_asked(text, span, answer):
    assert wants_of(parse_question(text)).trimmed(span) == answer


CARS = [
    Object("car", Box(400, 50, 580, 250)),
    Object("car", Box(10, 100, 90, 160)),
    Object("car", Box(200, 90, 330, 200)),
]


@pytest.mark.parametrize(
    ("subject", "objects", "choice"),
    [
        ("the car on the left", CARS, "2"),
        ("the second car from the left", CARS, "3"),
        ("the car in the middle", CARS, "3"),
        ("the bigger car", CARS, "1"),
        ("the car on the left", CARS[:1], "left"),
        ("this car", CARS[:1], None),
        ("this car", CARS[1:2], "1"),
    ],
)
def test_the_object_that_the_question_means_is_chosen(subject, objects, choice):
    assert choose_object(parse_question(f"Who made {subject}?"), objects, Image.new("RGB", (600, 300))) == choice


def test_a_thing_is_told_by_where_it_is_from_a_landmark(local):
    objects = [Object("picture", Box(10, 200, 90, 280)), Object("picture", Box(200, 10, 330, 90))]
    objects.append(Object("sofa", Box(150, 120, 400, 220)))
    question = parse_question("Who painted the picture above the sofa?")
    assert choose_object(question, objects, Image.new("RGB", (600, 300))) == "2"


WORDS = "the this it does is on left with that of most in picture shown largest ? 's , - é what".split()


@given(st.lists(st.sampled_from(WORDS), min_size=1).map(" ".join) | st.text(min_size=1))
def test_any_text_can_be_taken_apart(text):
    for question in (parse_question(text), (parse_for_table(text) or [parse_question(text)])[0]):
        assert ("§" in question.about("§")) == (bool(question.subject) or "§" in text)
        wants_of(question)
