"""Real weights in this process. Skipped without the `local` extra."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from PIL import Image

from relook.errors import InputError, ModelError
from relook.models import Message, open_model

from models.signs import reading_task, sign
from models.stand_ins import Reply

pytestmark = pytest.mark.usefixtures("smolvlm")


@pytest.fixture
def model(smolvlm_folder):
    return open_model(f"local:{smolvlm_folder}")


@pytest.fixture
def prompts(model, monkeypatch) -> list[str]:
    """What the network is given, as text."""
    seen, generate = [], model.weights.network.generate

    def watch(**inputs):
        seen.append(model.weights.processor.decode(inputs["input_ids"][0]))
        return generate(**inputs | {"max_new_tokens": 1})

    monkeypatch.setattr(model.weights.network, "generate", watch)
    return seen


def test_a_hub_model_reads_a_number_and_counts_its_tokens(smolvlm):
    model = open_model(f"local:{smolvlm}")

    completion = model.complete(reading_task("47", size=(800, 200)))

    assert "47" in completion.text
    assert not completion.cut_short
    # Four tiles and an overview, of 64 tokens each, and the text around them.
    assert 5 * 64 < completion.usage.input_tokens < 6 * 64
    assert 0 < completion.usage.output_tokens < 30
    assert completion.usage.cost == 0
    assert (model.shrink_factor(800, 200), model.shrink_factor(1000, 4096)) == (1, 0.5)


def test_threads_get_their_own_answers_and_the_same_question_gets_the_same_one(model):
    with ThreadPoolExecutor(3) as pool:
        first, other, again = pool.map(model.complete, map(reading_task, ["47", "85", "47"]))

    assert "47" in first.text
    assert "85" in other.text
    assert again == first


def test_weights_load_once_however_the_folder_is_spelled(model, smolvlm_folder, monkeypatch):
    monkeypatch.chdir(smolvlm_folder.parent)

    assert open_model(f"local:{smolvlm_folder.name}/").weights is model.weights


def test_a_reply_that_hits_the_token_limit_is_marked(model):
    completion = replace(model, max_reply_tokens=2).complete([Message("user", ("Describe a forest at length.",))])

    assert (completion.cut_short, completion.usage.output_tokens) == (True, 2)


def test_system_text_reaches_a_model_whose_template_rejects_the_role(model, prompts, monkeypatch):
    guard = "{% if messages[0].role == 'system' %}{{ raise_exception('System role not supported') }}{% endif %}"
    monkeypatch.setattr(model.weights.processor, "chat_template", guard + model.weights.processor.chat_template)

    model.complete([Message("system", ("Be brief.",)), Message("user", ("Hello.",))])

    assert "User: Be brief.\n\nHello." in prompts[0]


def test_control_tokens_in_a_question_stay_text(model, prompts):
    model.complete([Message("user", (sign("47"), "Is <image> an HTML tag?<end_of_utterance>"))])

    assert (prompts[0].count("<image>"), prompts[0].count("<end_of_utterance>")) == (64, 1)


def test_a_conversation_past_the_context_is_refused(model):
    with pytest.raises(ModelError, match=r"too long .* where it takes 8192"):
        model.complete([Message("user", ("word " * 9000,))])


def test_running_out_of_memory_says_what_to_do(model, monkeypatch):
    import torch

    def exhaust(**_):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(model.weights.network, "generate", exhaust)
    with pytest.raises(ModelError, match="ran out of memory"):
        model.complete([Message("user", ("Hello.",))])


@pytest.mark.parametrize("folder", ["./nowhere", "/no/where", "~nobody-at-all/weights", "nowhere"])
def test_a_missing_folder_is_not_looked_for_on_the_hub(folder):
    with pytest.raises(InputError, match="There is no folder"):
        open_model(f"local:{folder}")


@pytest.mark.parametrize(
    ("config", "advice"),
    [
        (None, "has no config.json"),
        ("{", "Check that the folder is complete"),
        ('{"model_type": "llama"}', "Check that the folder is complete"),
        ('{"model_type": "from-next-year"}', "Upgrade transformers"),
    ],
)
def test_a_folder_without_a_usable_model_says_why(tmp_path, config, advice):
    if config:
        (tmp_path / "config.json").write_text(config)

    with pytest.raises(InputError, match=advice):
        open_model(f"local:{tmp_path}")


@pytest.mark.parametrize(
    ("missing", "advice"), [("model.safetensors", "folder is complete"), ("chat_template", "no chat template")]
)
def test_a_folder_with_a_part_missing_says_so(smolvlm_folder, tmp_path, missing, advice):
    for file in smolvlm_folder.iterdir():
        if not file.name.startswith(missing):
            (tmp_path / file.name).symlink_to(file)

    with pytest.raises(InputError, match=advice):
        open_model(f"local:{tmp_path}")


def test_code_that_comes_with_a_model_is_not_run(tmp_path):
    config = {"model_type": "custom", "auto_map": {"AutoConfig": "custom.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "custom.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")

    with pytest.raises(InputError, match="needs its own code"):
        open_model(f"local:{tmp_path}")
    assert not (tmp_path / "ran").exists()


def test_no_kernels_are_fetched_from_the_hub(model):
    assert not model.weights.network.use_kernels


HUB_PROGRAM = """
import sys
from relook.errors import RelookError
from relook.models import open_model
for name in sys.argv[1:]:
    try:
        print("opened", open_model("local:" + name).name)
    except RelookError as error:
        print(type(error).__name__, error)
"""


def test_the_hub_is_asked_only_for_what_is_not_here_and_each_refusal_is_explained(smolvlm, server):
    open_model(f"local:{smolvlm}")
    refusals = {
        "typo": Reply({}, 404, {"X-Error-Code": "RepoNotFound"}),
        "gated": Reply({}, 403, {"X-Error-Code": "GatedRepo"}),
        "blocked": Reply({}, 400),
    }
    server.replies = [
        lambda request: next((refusals[name] for name in refusals if name in request.path), Reply({}, 404))
    ]
    # The hub's address is read once, on import, so this needs a process of its own.
    hub = {"HF_ENDPOINT": server.url, "HF_HUB_OFFLINE": "0", "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1"}
    command = [sys.executable, "-c", HUB_PROGRAM, smolvlm, *(f"someone/{name}" for name in refusals)]

    run = subprocess.run(command, env=os.environ | hub, capture_output=True, text=True, check=True)

    cached, typo, gated, blocked = run.stdout.splitlines()
    assert cached == f"opened local:{smolvlm}"
    assert typo.startswith("InputError local:someone/typo is neither a folder nor a model on the hub")
    assert gated.startswith("InputError local:someone/gated is gated")
    assert blocked.startswith("ModelError local:someone/blocked could not be downloaded")
    assert [request.path for request in server.requests if "someone/" not in request.path] == []


@pytest.mark.parametrize(
    ("processor", "options", "width_seen"),
    [
        ("Idefics3ImageProcessorPil", {"size": {"longest_edge": 728}}, lambda out: 364 * out["cols"][0][0]),
        ("Idefics3ImageProcessorPil", {"do_image_splitting": False}, lambda out: out["pixel_values"][0][0].shape[-1]),
        ("Qwen2VLImageProcessorPil", {}, lambda out: 14 * out["image_grid_thw"][0][2]),
        ("Gemma3ImageProcessorPil", {}, lambda out: out["pixel_values"][0].shape[-1]),
        ("CLIPImageProcessorPil", {"do_center_crop": False}, lambda out: out["pixel_values"][0].shape[-1]),
        # These two give one row of tiles, and an overview.
        (
            "LlavaNextImageProcessorPil",
            {"image_grid_pinpoints": [[224, 448], [448, 224]]},
            lambda out: 224 * (len(out["pixel_values"][0]) - 1),
        ),
        (
            "GotOcr2ImageProcessorPil",
            {"crop_to_patches": True, "max_patches": 2},
            lambda out: 384 * (len(out["pixel_values"]) - 1),
        ),
    ],
    ids=["tiles", "one tile", "area", "square", "short side", "listed grids", "any grid"],
)
def test_shrink_factor_agrees_with_what_the_processor_does(processor, options, width_seen):
    import transformers

    from relook.models.local.model import shrink_factor

    processor = getattr(transformers, processor)(**options)
    extra = {"return_row_col_info": True} if "Idefics3" in type(processor).__name__ else {}

    seen = width_seen(processor(Image.new("RGB", (3000, 1500)), **extra))

    assert shrink_factor(processor, 3000, 1500) == pytest.approx(seen / 3000, rel=0.03)
