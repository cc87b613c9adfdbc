import pytest

from relook import InputError
from relook.training.history import check_folder
from relook.training.recipe import read_recipe


def test_the_papers_settings_differ_by_target_and_a_flag_beats_them(examples):
    recipes = [
        read_recipe(str(examples / "paper-training.toml"), target, {"epochs": 1})
        for target in ("answer", "cot", "vcot")
    ]
    assert [(each.rate, each.edited_image) for each in recipes] == [(5e-7, False), (5e-6, True), (1e-6, False)]
    assert {(each.full, each.batch_size, each.epochs) for each in recipes} == {(True, 64, 1)}


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [("epoks = 2", {}, "'epoks' in"), ("epochs =", {}, "not a settings file"), ("", {"batch_size": 0}, "--batch-size")],
)
def test_a_wrong_setting_is_named(tmp_path, text, flags, cause):
    (tmp_path / "s.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_recipe(str(tmp_path / "s.toml"), "vcot", flags)


def test_a_folder_of_other_files_is_not_trained_into(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(InputError, match="not from relook train"):
        check_folder(tmp_path, {})
