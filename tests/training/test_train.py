"""Real steps on SmolVLM's real weights, and on a tiny model of the same make where many steps are needed."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

import relook
from relook import InputError
from relook.answering.asker import Asker
from relook.answering.options import Options
from relook.training.dataset import Lesson
from relook.training.recipe import read_recipe

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
pytest.importorskip("peft")

from relook.training.student import Student  # noqa: E402
from relook.training.tuning import fine_tune  # noqa: E402

SMOLVLM = "HuggingFaceTB/SmolVLM-256M-Instruct"
REPLIES = {"Which?": "Focus: [[05,12,50,60]].\nAnswer: Rye", "And how many of them are there?": "Sum.\nAnswer: 7"}


@pytest.fixture(scope="module")
def lessons(tmp_path_factory):
    path = tmp_path_factory.mktemp("lessons") / "blank.png"
    Image.new("RGB", (80, 50), "white").save(path)
    return [Lesson((path,), question, reply) for question, reply in REPLIES.items()]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder, config = tmp_path_factory.mktemp("tiny"), transformers.AutoConfig.from_pretrained(SMOLVLM)
    small = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    config.vision_config.update(small | {"image_size": 64})
    config.text_config.update(small | {"num_key_value_heads": 2, "head_dim": 16})
    torch.manual_seed(0)
    network = transformers.AutoModelForImageTextToText.from_config(config)
    network.generation_config = transformers.GenerationConfig.from_pretrained(SMOLVLM)
    network.save_pretrained(folder)
    sizes = {"max_image_size": {"longest_edge": 64}, "image_seq_len": 1}
    transformers.AutoProcessor.from_pretrained(SMOLVLM, **sizes).save_pretrained(folder)
    return str(folder)


def recipe(base, target="vcot", **flags):
    return read_recipe(None, target, {"base": base, "one_tile": True, "batch_size": 2, "warmup_steps": 0} | flags)


def losses(folder):
    return [float(line.split(",")[1]) for line in (folder / "loss.csv").read_text().split()[1:]]


def test_the_loss_of_a_real_model_falls_and_the_result_answers_as_taught(lessons, tmp_path):
    lesson = Lesson(lessons[0].pictures, "Which crop?", "Rye")
    fine_tune([lesson], recipe(SMOLVLM, "answer", steps=5, batch_size=1, learning_rate=1e-3), tmp_path)
    assert losses(tmp_path)[-1] < losses(tmp_path)[0] / 4
    assert Image.open(tmp_path / "loss.png").size == (700, 400)
    assert relook.ask(lesson.pictures[0], lesson.question, model=f"local:{tmp_path}").text == "Rye"


def test_the_loss_is_on_the_reply_alone(lessons, tiny):
    student = Student(recipe(tiny))
    encoded = student.encode(lessons[0])
    assert student.processor.decode(encoded["labels"][0]) == f" {lessons[0].reply}<end_of_utterance>"
    labels = encoded["input_ids"].clone()
    labels[:, : -encoded["labels"].shape[1]] = -100
    theirs = student.network(**encoded | {"labels": labels}).loss
    assert student.loss(student.network, encoded).item() == pytest.approx(theirs.item(), rel=1e-3)


def test_full_training_teaches_boxes_that_are_drawn_as_evidence(lessons, tiny, tmp_path):
    fine_tune(lessons, recipe(tiny, full=True, steps=60, learning_rate=0.03, save_every=100), tmp_path)
    asker, picture = Asker(Options(model=f"local:{tmp_path}")), lessons[0].pictures[0]
    with ThreadPoolExecutor(6) as threads:
        answers = list(threads.map(lambda question: asker.ask(picture, question), [*REPLIES] * 3))
    assert [answer.text for answer in answers] == ["Rye", "7"] * 3
    assert (answers[0].steps[0].boxes, answers[1].steps) == (((4, 6, 40, 30),), ())
    assert (answers[0].image.getpixel((5, 20)), answers[0].image.getpixel((20, 20))) == ((255, 0, 0), (255, 255, 255))


def test_a_stopped_run_resumes_to_the_same_weights_and_refuses_other_settings(lessons, tiny, tmp_path):
    plan, seen = recipe(tiny, steps=5, save_every=2, batch_size=1, learning_rate=0.01), []

    def stop_once(step, *_):
        seen.append(step)
        if seen == [1, 2, 3]:
            raise KeyboardInterrupt

    fine_tune(lessons, plan, tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        fine_tune(lessons, plan, tmp_path / "stopped", stop_once)
    (tmp_path / "stopped/checkpoints/checkpoint-4").mkdir()
    with pytest.raises(InputError, match="started with target vcot"):
        fine_tune(lessons, plan.model_copy(update={"target": "cot"}), tmp_path / "stopped")
    fine_tune(lessons, plan, tmp_path / "stopped", stop_once)
    assert seen == [1, 2, 3, 3, 4, 5]
    assert losses(tmp_path / "stopped") == losses(tmp_path / "whole")
    assert len({(tmp_path / run / "model.safetensors").read_bytes() for run in ("whole", "stopped")}) == 1
    assert json.loads((tmp_path / "stopped/relook-tuning.json").read_text())["steps"] == 5
