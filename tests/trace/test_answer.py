import base64
import io
import json
from html.parser import HTMLParser

import pytest
from PIL import Image

import relook

from drawings.tables import draw_table
from scripted import Scripted, action

MARKUP = '<script>alert("x")</script><img src=x onerror=alert(1)>'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_a_saved_run_has_its_trace_pictures_and_a_self_contained_report(tmp_path):
    answer = relook.ask(draw_table().image, "Which country is Eva Novak from?")
    page = Page(answer.save(tmp_path / "new" / "run"))
    trace = json.loads((tmp_path / "new/run/trace.json").read_text(encoding="utf-8"))
    assert (trace["version"], trace["answer"], trace["status"], trace["sources"]) == (1, "Slovenia", "answered", [])
    for saved, step in zip(trace["steps"], answer.steps, strict=True):
        assert Image.open(tmp_path / "new/run" / saved["image"]).tobytes() == step.image.tobytes()
        assert saved["boxes"] == [list(box) for box in step.boxes]
    assert all(link.startswith("data:image/png;base64,") for link in page.links)
    assert Image.open(io.BytesIO(base64.b64decode(page.links[0].partition(",")[2]))).tobytes() == answer.image.tobytes()


def test_text_from_users_and_models_stays_text_in_the_report(tmp_path):
    model = Scripted(action(f"print({MARKUP!r})"), f"THOUGHT: {MARKUP}\nFINAL ANSWER: {MARKUP}")
    page = Page(relook.ask(draw_table().image, MARKUP, model=model).save(tmp_path))
    assert ("script" in page.tags, page.tags.count("img")) == (False, 1)
    assert page.text.count(MARKUP) >= 5


def test_saving_again_removes_only_the_earlier_run(tmp_path):
    (tmp_path / "step-9.png").write_text("mine")
    relook.ask(draw_table().image, "Who has 7 wins?").save(tmp_path)
    relook.ask(draw_table().image, "Why?").save(tmp_path)
    assert {path.name for path in tmp_path.glob("step-*")} == {"step-1.png", "step-9.png"}


def test_a_folder_that_cannot_be_made_is_a_clear_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(relook.InputError, match="Choose another folder"):
        relook.ask(draw_table().image, "Why?").save(tmp_path / "file" / "run")


@pytest.mark.parametrize("name", ["report.html", "trace.json", "step-1.png", "relook-input.png"])
def test_saving_never_overwrites_a_file_of_the_users(tmp_path, name):
    (tmp_path / name).write_text('{"mine": 1}')
    with pytest.raises(relook.InputError, match=f"overwrite .*{name}"):
        relook.ask(draw_table().image, "Who has 7 wins?").save(tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: '{"mine": 1}'}


def test_a_report_that_the_user_put_over_a_saved_run_is_kept(tmp_path):
    answer = relook.ask(draw_table().image, "Who has 7 wins?")
    answer.save(tmp_path).write_text("<p>mine</p>")
    with pytest.raises(relook.InputError, match=r"overwrite .*report\.html"):
        answer.save(tmp_path)
    assert (tmp_path / "report.html").read_text() == "<p>mine</p>"
