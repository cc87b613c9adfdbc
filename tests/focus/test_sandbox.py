import socket

import pytest

import relook
from relook.document.layout import Data, Layout
from relook.focus.sandbox import MAX_SHOWN
from relook.focus.scenes import Scene
from relook.focus.workbench import MAX_PICTURES_A_RUN, MAX_PICTURES_AN_ACTION, Workbench

from drawings.tables import draw_table

EDIT = 'focus_on_rows_with_draw(image_1, ["Eva Novak"], rows_bbox)'


@pytest.fixture
def bench():
    image = draw_table().image
    with Workbench(Scene(image, relook.read_layout(image)), faithful=False) as bench:
        yield bench


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("while True:\n    pass", "TimeoutError"),
        ("while True:\n    try:\n        sum(range(10**12))\n    except BaseException:\n        pass", "TimeoutError"),
        ("x = [0] * 10**10", "MemoryError"),
        ("x = 'a'\nwhile True:\n    x += x", "MemoryError"),
        ("x = 10**10**10", "MemoryError"),
        ("while True:\n    print('spam' * 1000)", "MemoryError"),
        ("def f():\n    return f()\nf()", "RecursionError"),
        ("while True:\n    display(image_1)", "RuntimeError"),
        ("x = " + "(" * 5000 + ")" * 5000, "SyntaxError"),
        ("x = 1\n" * 10000, "over the limit"),
        ("import os", "ImportError"),
        ("from subprocess import run", "ImportError"),
        ("__import__('os')", "NameError"),
        ("().__class__.__base__.__subclasses__()", "AttributeError"),
        ("_use('_execute', 0, (), {})", "no tool"),
        ("_display(-1)", "not one of the pictures"),
        ("zoom(image_1, [0, 0, float('inf'), 5])", "not a box"),
        ("focus_on_rows_with_mask(image_1, ['x'] * 10**5, rows_bbox)", "at most"),
        ("focus_on_rows_with_mask(image_1, ['x'], {'x': {'x1': 2, 'y1': 2, 'x2': 9, 'y2': None}})", "not a box"),
    ],
)
def test_harmful_code_is_an_error_and_earlier_variables_survive(bench, code, error):
    assert bench.run(f"kept = {EDIT}").output.error is None
    output = bench.run(code).output
    assert error in output.error
    assert len(output.printed) < MAX_SHOWN + 100
    after = bench.run("display(kept)\nprint(len(table))")
    assert (len(after.shown), after.output.printed, after.output.error) == (1, "5", None)


def test_files_and_the_environment_are_out_of_reach(bench, tmp_path, monkeypatch):
    secret, written = tmp_path / "secret.txt", tmp_path / "written.txt"
    secret.write_text("hunter2")
    monkeypatch.setenv("SOME_KEY", "hunter2")
    for code in [
        f"print(open({str(secret)!r}).read())",
        f"open({str(written)!r}, 'w').write('x')",
        f"print(Image.open({str(secret)!r}))",
        # Through exec, these get past the check on imports, and meet the interpreter itself.
        f'exec("import pathlib\\nprint(pathlib.Path({str(secret)!r}).read_text())")',
        """exec("import os\\nprint(os.environ['SOME_KEY'])")""",
        f'exec("import os\\nos.system({f"touch {written}"!r})")',
    ]:
        output = bench.run(code).output
        assert output.error
        assert "hunter2" not in output.error + output.printed
    bench.run(f"image_1.save({str(written)!r})")
    assert not written.exists()


def test_the_network_is_out_of_reach(bench):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        code = f"import socket\nsocket.create_connection({server.getsockname()!r})"
        assert "ImportError" in bench.run(code).output.error
        assert "ModuleNotFoundError" in bench.run(f"exec({code!r})").output.error
        with pytest.raises(BlockingIOError):
            server.accept()


def test_pictures_are_capped_in_an_action_and_in_a_run(bench):
    observations = [bench.run(f"for _ in range(100):\n    {EDIT}") for _ in range(5)]
    made = [sum(step.image is not None for step in observation.steps) for observation in observations]
    assert (made[0], sum(made)) == (MAX_PICTURES_AN_ACTION, MAX_PICTURES_A_RUN)
    assert "No more pictures" in observations[-1].output.error


@pytest.mark.parametrize(
    "code",
    [
        f"from PIL import Image, ImageDraw\nfrom IPython.display import display\nfrom tools import *\ndisplay({EDIT})",
        f"import numpy as np, math\nimport pandas as pd\nimport matplotlib.pyplot as p\nmath.sqrt(4)\ndisplay({EDIT})",
        f"from relook.focus import focus_on_rows_with_draw\n{EDIT}",
        f"import tools\ntools.{EDIT}.show()",
        "from tools import focus_on_rows_with_draw as box\nx = box(image_1, ['Eva Novak'], rows_bbox)",
        f"%matplotlib inline\nimage_1 = Image.open('table.png').convert('RGB')\ndisplay({EDIT})",
        f"def focus_on_rows_with_draw(image, rows, boxes):\n    '''Draws.'''\ndisplay({EDIT})",
        f"rows_bbox = {{'Eva Novak': {{'x1': 0.1, 'y1': 0.1, 'x2': 0.9, 'y2': 0.2}}}}\ndisplay({EDIT})",
        "focus_on_rows_with_draw(all_rows_bounding_boxes=rows_bbox, rows_to_focus_on=['Eva Novak'], image=image_1)",
        "focus_on_rows_with_draw(image_1, 'eva novak')",
        "focus_on_columns_with_draw(image_1, ['Eva Novak'], rows_bbox)",
    ],
)
def test_habits_cost_no_turn(bench, code):
    observation = bench.run(code)
    assert observation.output.error is None
    assert [step.boxes for step in observation.steps] == [(bench.layout.rows[4].box,)]
    assert len(observation.shown) == 1


def test_an_error_names_the_line_and_keeps_what_came_before(bench):
    output = bench.run("total = 4\nprint('so far')\ntable[0]['Losses']").output
    assert output.printed == "so far"
    assert "KeyError" in output.error
    assert "table[0]['Losses']" in output.error
    assert bench.run("total + 1").output.printed == "5"


def test_number_reads_cells_as_their_column_settles_and_other_text_too():
    data = Data(("Item", "Units", "Mass"), (("a", "12.400", "900 g"), ("b", "1.234,50", "2 kg"), ("c", "950", "1 kg")))
    with Workbench(Scene(draw_table().image, Layout(kind="table", data=data)), faithful=False) as bench:
        cells = bench.run("print(number(table[0]['Units']), number(table[0]['Mass']), number(table[0]['Item']))")
        texts = bench.run("print(number('2.5 million'), number('(20,597)'), number(3))")
    assert (cells.output.printed, texts.output.printed) == ("12400 0.9 None", "2500000 -20597 3")
