import random

import pytest

from relook.batch import suite
from relook.batch.questions import Question
from relook.batch.scoring import METRICS, in_range
from relook.evaluation.summary import accuracy, difference


@pytest.mark.parametrize(
    ("metric", "answer", "truths", "score"),
    [
        ("exact", "$1,204", ["1204"], 1),
        ("exact", "b || Á", ["a || B"], 1),
        ("exact", "a", ["a || b"], 0),
        ("exact", "Yes", ["True"], 1),
        ("exact", "-3", ["3"], 0),
        ("exact", "1.5 kg", ["15 kg"], 0),
        ("exact", "41", ["42"], 0),
        ("near", "41%", ["42"], 1),
        ("near", "2018", ["2019"], 0),
        ("wtq", "2.0", ["2"], 1),
        ("wtq", "1,204", ["1204"], 0),
        ("wtq", '"Café" [3].', ["cafe"], 0),
        ("wtq", '"Café" (France)[3]†', ["cafe"], 1),
        ("wtq", "b||a||a", ["a || b"], 1),
        ("wtq", "a || b || c", ["a || b"], 0),
        ("wtq", "1995-1-02", ["1995-01-02"], 1),
        ("wtq", "1995-xx-xx", ["1995"], 1),
        ("tabfact", "That is true.", ["True"], 1),
        ("tabfact", "No", ["False"], 1),
        ("tabfact", "true or false", ["True"], 0),
        ("chartqa", "104.9", ["100"], 1),
        ("chartqa", "105.1", ["100"], 0),
        ("chartqa", "2018", ["2019"], 1),
        ("chartqa", "42%", ["0.42"], 1),
        ("chartqa", "42%", ["42"], 0),
        ("chartqa", "0.01", ["0"], 0),
        ("chartqa", "india || Peru", ["[India, Peru]"], 1),
        ("vqa", "dog", ["cat"] * 10, 0),
        ("vqa", "A dog.", ["dog"] + ["cat"] * 9, 0.3),
        ("vqa", "Two", ["2"] * 2 + ["3"] * 8, 0.6),
        ("vqa", "dont", ["don't"] * 3 + ["do"] * 7, 0.9),
        ("vqa", "t-shirt", ["t shirt"] * 4 + ["top"] * 6, 1),
        ("vqa", "racing", ["race"] * 10, 1),
        ("vqa", "Puppies", ["puppy"] * 10, 1),
        ("mmlongbench", "Pear || apple (red)", ["apple || pear"], 1),
        ("mmlongbench", "apple", ["apple || pear"], 0),
        ("mmlongbench", "aple", ["apple"], 0.8),
        ("mmlongbench", "2021-02-09", ["2021-02-08"], 0),
        ("tatqa", "$1.5 billion", ["1,500 million"], 1),
        ("tatqa", "1,500", ["1,500 million"], 0),
        ("tatqa", "-5.416%", ["-5.42%"], 1),
        ("tatqa", "2019 || The year 2018", ["year 2018 || 2019"], 1),
        ("infoseek", "The U.S.", ["France", "US"], 1),
        ("infoseek", "in France", ["France"], 0),
    ],
)
def test_each_benchmark_is_scored_its_own_way(metric, answer, truths, score):
    assert METRICS[metric](answer, truths) == pytest.approx(score)


@pytest.mark.parametrize(
    ("answer", "is_right"),
    [
        ("1,050 m", True),
        ("1101", False),
        ("950-1000", True),
        ("800 to 1100", True),
        ("500-1100", False),
        ("tall", False),
    ],
)
def test_a_quantity_or_a_range_must_fit_the_right_range(answer, is_right):
    assert in_range(answer, 900, 1100) is is_right


def test_the_interval_is_wilsons_and_widens_when_a_pictures_questions_agree():
    scores = [1] * 80 + [0] * 20
    alone, in_fives = accuracy(scores, range(100)), accuracy(scores, [n // 5 for n in range(100)])
    assert (alone.low, alone.high) == pytest.approx((71.1, 86.7), abs=0.05)
    assert (in_fives.low, in_fives.high) == pytest.approx((58.4, 91.9), abs=0.05)  # that of 16 in 20


def test_the_paired_interval_holds_the_true_difference_95_times_in_100():
    chance = random.Random(0)
    runs = [difference(chance.choices([1, 0, -1], [15, 80, 5], k=100), range(100)) for _ in range(1000)]
    assert 930 <= sum(run.low <= 10 <= run.high for run in runs) <= 970


def test_a_model_that_runs_on_with_digits_is_simply_wrong():
    assert not METRICS["exact"]("9" * 200_000 + " TERMINATE", ["2020"])


@pytest.mark.parametrize(
    ("answer", "truth", "score"),
    [
        ("10%", "10", 1),
        ("9 562", "9562", 1),
        ("$(1,204) million", "-1204", 1),
        ("1,204 || 7%", "[1204, 7]", 1),
        ("True", "Yes", 1),
        ("10%", "12", 0),
        ("18 to 24", "18", 0),
        ("65 years", "65 years", 1),
    ],
)
def test_an_answer_is_put_in_the_form_that_chartqa_asks_for(answer, truth, score):
    assert suite.score("chartqa", Question(1, row={"answers": [truth]}), answer) == score


@pytest.mark.parametrize(
    ("answer", "status", "score"), [(None, "unanswered", 1), (None, "error", 0), ("4", "answered", 0)]
)
def test_a_question_with_no_answer_is_right_only_when_left_unanswered(answer, status, score):
    assert suite.score("exact", Question(1, row={"answers": ["Not answerable"]}), answer, status) == score
