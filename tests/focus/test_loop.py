import numpy as np
import pytest
from PIL import Image

import relook
from relook.geometry import Box
from relook.models import Completion

from drawings.charts import draw_bars, draw_figure
from drawings.tables import draw_table
from scripted import Scripted, action

DONE = "THOUGHT: Now it is clear.\nFINAL ANSWER: 8"
TWO_SERIES = {"North": [42, 17, 65, 28, 51], "South": [30, 44, 21, 39, 25]}


def table_case(target):
    drawing = draw_table()
    boxes = drawing.boxes
    if target == "columns":
        kept = [box for (_, column), box in boxes.items() if column in (1, 2)]
        return drawing, ["country", "Wins"], kept, [box for box in boxes.values() if box not in kept]
    kept = [box for (row, _), box in boxes.items() if row in (-1, 0, 2)]
    return drawing, ["Anna Peeters", "Lotte Claes"], kept, [box for box in boxes.values() if box not in kept]


def chart_case(target):
    drawing = draw_bars(series=TWO_SERIES, horizontal=target == "y_values")
    boxes = drawing.boxes
    kept = [boxes[name] for name in ["legend", "tick", "Pears", "Plums", ("Pears", "North"), ("Plums", "South")]]
    kept[0] = kept[0].grown(-5, -6)
    hidden = [boxes["Apples"], boxes["Figs"], *(boxes[name, "South"].grown(-2, -2) for name in ("Apples", "Figs"))]
    return drawing, ["Pears", "Plums"], kept, hidden


def figure_case(_):
    drawing = draw_figure()
    boxes = drawing.boxes
    return drawing, ["Loss", "Speed"], [boxes[0], boxes[3], boxes["Loss"]], [boxes[1], boxes[2], boxes["Memory"]]


@pytest.mark.parametrize(
    ("target", "case"),
    [
        ("columns", table_case),
        ("rows", table_case),
        ("x_values", chart_case),
        ("y_values", chart_case),
        ("subplots", figure_case),
    ],
)
def test_two_edits_in_two_turns_keep_and_blank_the_right_pixels(target, case):
    drawing, labels, kept, hidden = case(target)
    model = Scripted(
        action(f"masked = focus_on_{target}_with_mask(image_1, {labels}, {target}_bbox)\ndisplay(masked)"),
        action(f"display(focus_on_{target}_with_highlight(masked, {labels[:1]}, {target}_bbox))"),
        DONE,
    )
    answer = relook.ask(drawing.image, "What is the score?", model=model)
    assert (answer.text, answer.status, answer.strategy, answer.usage.model_calls) == ("8", "answered", "focus", 3)
    assert [step.tool for step in answer.steps] == [f"focus_on_{target}_with_{e}" for e in ("mask", "highlight")]
    assert [model.pictures(turn) for turn in (1, 2)] == [[step.image] for step in answer.steps]
    original, masked, tinted = (np.array(image) for image in (drawing.image, *(s.image for s in answer.steps)))
    for box in kept:
        assert (masked[box.slices] == original[box.slices]).all()
    for box in hidden:
        assert (original[box.slices] != 255).any()
        assert (masked[box.slices] == 255).all()
        assert (tinted[box.slices] == 255).all()
    changed = (tinted != masked).any(axis=2)
    (box,) = answer.steps[1].boxes
    assert changed[box.slices].mean() > 0.99
    assert changed.sum() == changed[box.slices].sum()


def ask(model, **options):
    return relook.ask(draw_table().image, "How many wins do the Belgian riders have?", model=model, **options)


def test_the_model_may_answer_at_once():
    model = Scripted(DONE)
    answer = ask(model)
    assert (answer.text, answer.check, answer.explanation) == ("8", "confirmed", "Now it is clear.")
    assert '["Rider", "Country", "Wins", "Points"]' in model.text(0)


def test_an_unknown_label_goes_back_to_the_model_with_the_nearest():
    model = Scripted(action('focus_on_columns_with_mask(image_1, ["Pts"], columns_bbox)'), action("print("), DONE)
    answer = ask(model)
    assert "There is no label 'Pts'. The nearest are ['Points'" in model.text(1)
    assert "SyntaxError" in model.text(2)
    assert (answer.text, [step.tool for step in answer.steps]) == ("8", ["python", "python", "mark"])


def test_the_turn_limit_asks_for_a_best_answer():
    model = Scripted(action("print(1)"), action("print(2)"), action("print(3)") + "\nFINAL ANSWER: 7")
    answer = ask(model, max_turns=2)
    assert ["best answer" in model.text(turn) for turn in range(3)] == [False, False, True]
    assert (answer.text, [step.observation for step in answer.steps]) == ("7", ["1", "2"])


def test_a_model_that_never_answers_is_unanswered():
    answer = ask(Scripted("", action("x = 1"), action("x = 2")), max_turns=2)
    assert (answer.text, answer.status) == (None, "unanswered")
    assert "--max-turns" in answer.reason


def test_an_answer_given_with_code_waits_for_the_look():
    hasty = action('focus_on_rows_with_draw(image_1, ["Lotte Claes"], rows_bbox)') + "\nFINAL ANSWER: 5"
    assert ask(Scripted(hasty, DONE)).text == "8"
    assert ask(Scripted(hasty, hasty)).text == "5"
    assert ask(Scripted(hasty, ""), max_turns=1).text == "5"


def test_a_reply_that_was_cut_off_is_asked_for_again():
    model = Scripted(Completion("THOUGHT: so FINAL ANSWER: 1", cut_short=True), DONE)
    assert ask(model).text == "8"
    assert "cut off" in model.text(1)


def test_sums_are_computed_from_the_cells():
    model = Scripted(action('print(sum(number(r["Points"]) for r in table if r["Country"] == "Belgium"))'), DONE)
    answer = ask(model)
    assert "2079" in model.text(1)
    assert (answer.usage.input_tokens, answer.usage.cost) == (200, pytest.approx(0.002))


def test_repeated_empty_and_numeric_labels_each_reach_their_own_row():
    drawing = draw_table(["Rank", "Name"], [["2", "Anna"], ["2", "Marco"], ["", "Lotte"], ["1", "Hugo"]])
    code = 'for label in [2, "2 #2", "#3", 1]:\n    focus_on_rows_with_draw(image_1, [label], rows_bbox)'
    steps = relook.ask(drawing.image, "Who?", model=Scripted(action(code), DONE)).steps
    assert [step.boxes[0].holds_centre_of(drawing.boxes[row, 1]) for row, step in enumerate(steps)] == [True] * 4


def test_zoom_enlarges_a_box_or_labels_and_edits_still_land():
    code = 'near = zoom(image_1, [20, 20, 120, 70])\ndisplay(near)\ndisplay(zoom(image_1, ["Eva Novak", "Wins"]))'
    model = Scripted(action(code), action('focus_on_columns_with_highlight(near, ["Rider"], columns_bbox)'), DONE)
    ask(model)
    box, labels = model.pictures(1)
    assert box == draw_table().image.crop((20, 20, 120, 70)).resize((400, 200), Image.Resampling.LANCZOS)
    data = relook.read_layout(labels).data
    assert (data.columns, data.rows) == (("Rider", "Wins"), (("Eva Novak", "2"),))
    assert model.pictures(2)[0].getpixel((399, 2)) == (255, 205, 205)


@pytest.fixture(scope="module")
def tall():
    return draw_table(["Item", "Stock"], [[f"Part {n}", str(n % 7)] for n in range(100, 160)])


def test_a_picture_that_would_be_shrunk_is_cropped_to_the_focus(tall):
    model = Scripted(
        action('focus_on_rows_with_draw(image_1, ["Part 150"], rows_bbox)'), "FINAL ANSWER: 3", longest_side=600
    )
    answer = relook.ask(tall.image, "How many of part 150?", model=model)
    (sent,) = model.pictures(1)
    assert model.shrink_factor(*sent.size) == 1
    data = relook.read_layout(sent).data
    assert (data.columns, data.rows) == (("Item", "Stock"), (("Part 150", "3"),))
    assert answer.image.size == tall.image.size


def test_a_column_too_tall_to_read_is_sent_in_pieces(tall):
    model = Scripted(action('focus_on_columns_with_draw(image_1, ["Stock"], columns_bbox)'), DONE, longest_side=600)
    relook.ask(tall.image, "How many in all?", model=model)
    assert [model.shrink_factor(*piece.size) > 0.58 for piece in model.pictures(1)] == [True, True]


def test_the_faithful_setting_has_only_the_edits_of_the_paper(tall):
    edit = 'focus_on_rows_with_draw(image_1, ["Part 150"], rows_bbox)'
    codes = ["zoom(image_1, ['Stock'])", "table", "image_1.crop((0, 0, 50, 50))", edit]
    model = Scripted(*map(action, codes), DONE, longest_side=600)
    relook.ask(tall.image, "How many?", model=model, faithful=True)
    assert ["NameError" in model.text(turn) for turn in (1, 2, 3)] == [True] * 3
    assert [picture.size for picture in model.pictures(4)] == [tall.image.size]
    prompt = model.requests[0][0].parts[0] + model.text(0)
    assert not any(extra in prompt for extra in ("zoom", "table[", "row_labels", "shrunk"))


def test_plain_is_one_look_with_no_tools():
    model = Scripted(DONE)
    answer = ask(model, strategy="plain")
    assert (answer.text, answer.strategy, len(model.requests[0])) == ("8", "plain", 1)
    assert "focus_on" not in model.text(0)


def test_with_no_layout_auto_is_plain_and_focus_can_still_zoom():
    photo = Image.radial_gradient("L")
    assert relook.ask(photo, "What is it?", model=Scripted(DONE)).strategy == "plain"
    model = Scripted(action("zoom(image_1, [0, 0, 0.5, 0.5])"), DONE)
    answer = relook.ask(photo, "What is it?", model=model, strategy="focus")
    assert answer.steps[0].boxes == (Box(0, 0, 128, 128),)
