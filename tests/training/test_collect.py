import json
import subprocess
import sys

import pytest
from PIL import Image

from relook import InputError
from relook.answering.options import Options
from relook.batch.limits import Limits
from relook.batch.suite import Suite
from relook.training.collecting import collect
from relook.training.dataset import read_lessons

from drawings.tables import draw_table
from scripted import Scripted, action

MARK = action('display(focus_on_rows_with_draw(image_1, ["Anna Peeters", "Marco Rossi"], rows_bbox))')
RIGHT, WRONG = "THOUGHT: 3 + 7 = 10.\nFINAL ANSWER: 10", "THOUGHT: It is 9.\nFINAL ANSWER: 9"
LEANS_ON_THE_HINT = "THOUGHT: The hint says 10.\nFINAL ANSWER: 10"


@pytest.fixture(scope="module")
def collected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("collected")
    draw_table().image.save(folder / "t.png")
    rows = [{"id": id, "image": "t.png", "question": "Their wins?", "answers": ["ten", "10"]} for id in "abcd"]
    (folder / "questions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    teacher = Scripted(MARK, RIGHT, WRONG, RIGHT, WRONG, WRONG, WRONG, LEANS_ON_THE_HINT)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RELOOK_CACHE", "off")
        for limit in (1, None, None):
            suite = Suite.open(folder, limit=limit)
            _, counts = collect(suite, folder / "data", Options(model=teacher), Limits(concurrency=1))
    return folder / "data", teacher, counts


def records(folder):
    return [json.loads(line) for line in (folder / "train.jsonl").read_text().splitlines()]


def test_right_traces_are_kept_a_wrong_one_gets_one_hint_and_reruns_repeat_nothing(collected):
    folder, teacher, counts = collected
    assert [(record["id"], record["hinted"]) for record in records(folder)] == [("a", False), ("b", True)]
    assert counts == {"kept": 2, "hinted": 1, "edited": 1, "dropped": 2}
    assert [call for call in range(8) if "come to: ten" in teacher.text(call)] == [3, 5, 7]
    assert {record["query"] for record in records(folder)} == {"Their wins?"}


def test_a_record_has_the_papers_fields_and_each_target_comes_from_it(collected):
    folder = collected[0]
    record = records(folder)[0]
    first, second = record["focus_areas"]
    assert (record["answer"], record["source"], record["response1"]) == ("10", "table", "3 + 7 = 10.")
    original, edited = (Image.open(folder / record[field][0]) for field in ("images", "edited_images"))
    assert (255, 0, 0) in {colour for _, colour in edited.getcolors(10**6)} - {c for _, c in original.getcolors(10**6)}
    corners = zip([first["x1"], first["y1"], second["x2"], second["y2"]], original.size * 2, strict=True)
    both = ",".join(f"{min(round(100 * at / side), 99):02}" for at, side in corners)
    assert [read_lessons(folder, target)[0].reply for target in ("answer", "cot", "vcot")] == [
        "10",
        "I will look closer. 3 + 7 = 10.\nAnswer: 10",
        f"I will look closer. Focus: [[{both}]]. 3 + 7 = 10.\nAnswer: 10",
    ]
    assert [len(lesson.pictures) for lesson in read_lessons(folder, "cot", with_edits=True)] == [2, 1]


def test_the_folder_loads_with_hugging_face_datasets(collected, tmp_path, monkeypatch):
    datasets = pytest.importorskip("datasets")
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    loaded = datasets.load_dataset(str(collected[0]), split="train", cache_dir=str(tmp_path))
    assert loaded.to_list() == records(collected[0])


def test_the_built_in_engine_can_teach(examples, tmp_path):
    command = [sys.executable, "-m", "relook", "collect", examples, "--limit", "1", "--out", tmp_path]
    assert subprocess.run(command, capture_output=True, text=True).stdout.startswith("Kept 1")
    (record,) = records(tmp_path)
    assert (record["teacher"], record["answer"], bool(record["focus_areas"])) == ("builtin", "22", True)


def test_someone_elses_data_set_is_not_overwritten(examples, tmp_path):
    (tmp_path / "train.jsonl").write_text('{"id": "mine"}')
    with pytest.raises(InputError, match="would be lost"):
        collect(Suite.open(examples), tmp_path, Options())
    with pytest.raises(InputError, match=r"line 1, is not a record.*'query'"):
        read_lessons(tmp_path, "vcot")
