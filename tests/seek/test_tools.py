import numpy as np
import pytest
from matplotlib.cbook import get_sample_data
from PIL import Image, ImageDraw
from PIL.Image import Image as Picture

from relook.errors import InputError, RelookError
from relook.geometry import Box, Region
from relook.knowledge.results import Passage
from relook.seek.budget import Budget
from relook.seek.memory import Action, Memory
from relook.seek.tools import custom, objects, reading, searching
from relook.seek.tools.objects import find_insets

from drawings.tables import font


def use(tool, text="", picture=None, region=None):
    memory = Memory("?", picture or Image.new("RGB", (40, 30)))
    memory.advance("any", region)
    return tool.use(Action(tool.name, text), memory, Budget(1, 120, 1))


@pytest.fixture(scope="module")
def portrait():
    return Image.open(get_sample_data("grace_hopper.jpg")).convert("RGB")


def test_pictures_pasted_together_are_found_and_one_photo_is_not_split(portrait):
    other = Image.fromarray(np.asarray(portrait)[::-1, :, ::-1] // 2 + 90)
    pair = Image.new("RGB", (812, 600))
    pair.paste(portrait), pair.paste(other, (512, 0))
    assert find_insets(portrait) == []
    assert np.abs(np.array(find_insets(pair)) - [(0, 0, 512, 600), (512, 0, 812, 600)]).max() <= 2
    stacked = find_insets(pair.transpose(Image.Transpose.TRANSPOSE))
    assert stacked == [box.transposed() for box in find_insets(pair)]
    assert [find_insets(Image.new("RGB", size)) for size in ((1, 1), (3000, 2), (50, 50))] == [[], [], []]


def test_the_detector_labels_and_boxes_a_real_thing(local, portrait):
    scene = Image.new("RGB", (1100, 600), "white")
    scene.paste(portrait, (560, 0))
    face = next(thing for thing in use(objects.DETECT_OBJECTS, "face, bus", scene).objects if not thing.is_inset)
    assert face.label == "face" and face.box.overlaps(Box(730, 110, 920, 340), 0.7)


def test_ocr_reads_large_and_small_lettering_in_the_chosen_part_and_boxes_it_on_the_whole(portrait):
    scene = Image.new("RGB", (1500, 600), "white")
    scene.paste(portrait)
    pen = ImageDraw.Draw(scene)
    pen.text((640, 100), "HARBOUR", "navy", font("DejaVuSans", 150))
    pen.text((660, 400), "Open since 1912", "black", font("DejaVuSans", 20))
    result = use(reading.OCR, picture=scene, region=Region("sign", Box(600, 0, 1500, 600)))
    assert result.text == "HARBOUR\nOpen since 1912"
    assert result.boxes[1].overlaps(Box(660, 400, 830, 425), 0.8)
    assert use(reading.OCR, picture=portrait.crop((0, 0, 512, 400))).value is None


def test_one_source_that_fails_does_not_cost_the_others_results():
    class Down:
        def search(self, query, limit=5, *, about=None):
            raise RelookError("Wikipedia is down.")

    class Up:
        def search(self, query, limit=5, *, about=None):
            return [Passage(id="1", title="T", text="Found.")]

    result = use(searching.text_search([Down(), Up()], tuple), "q")
    assert not result.failed and result.text == "[T] Found.\nOne source failed: Wikipedia is down."
    assert use(searching.text_search([Down()], tuple), "q").failed


def test_a_typed_function_gets_its_types_and_the_picture():
    async def stock(picture: Picture, part: int, sites: list[str] | None = None) -> dict[str, object]:
        """Count a part.

        More words."""
        return {"Part": part + 1, "Sites": sites, "Width": picture.width}

    tool = custom.from_function(stock)
    assert tool.description == "Count a part." and "part (integer)" in tool.takes
    assert use(tool, '{"part": "7", "sites": ["a"]}').text == "Part: 8\nSites: ['a']\nWidth: 40"
    assert use(tool, "7", region=Region("", Box(0, 0, 9, 9))).text == "Part: 8\nSites: None\nWidth: 9"
    assert use(tool, "seven").failed


def test_a_function_with_no_types_or_no_docstring_is_refused():
    def untyped(query):
        """Search."""

    def silent(query: str): ...

    with pytest.raises(InputError, match="needs a type"):
        custom.from_function(untyped)
    with pytest.raises(InputError, match="docstring"):
        custom.from_function(silent)


def test_an_installed_package_adds_a_tool_by_entry_point(tmp_path, monkeypatch):
    (tmp_path / "shouting.py").write_text('def shout(text: str) -> str:\n    "Shout."\n    return text.upper()\n')
    (info := tmp_path / "shouting-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: shouting\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[relook.tools]\nloud = shouting:shout\nbroken = shouting:missing\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.warns(UserWarning, match="broken"):
        (tool,) = custom.installed_tools.__wrapped__()
    assert (tool.name, use(tool, "hi").text) == ("loud", "HI")
