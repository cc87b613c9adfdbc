"""The examples in the docs run, in order, and the links lead somewhere."""

import re
import shlex
from importlib.util import find_spec
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from relook.cli import app

ROOT = Path(__file__).parent.parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# These need a key, a download, a person, or minutes. Their flags are checked; tests of their own run them.
NOT_RUN = re.compile(r"(?:openai|anthropic|google|ollama|local):|--ray|\$|^relook (?:serve|mcp|study|train|import)\b")
NEEDS_LOCAL = re.compile(r"relook kb|--kb|tools=")


def blocks(page, kinds):
    return re.findall(rf"^```({kinds})\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def commands(block):
    lines = block.replace("\\\n", " ").splitlines()
    return [found[1] for line in lines if (found := re.match(r"(?:.*\.venv/bin/)?(relook .*)", line))]


def assert_shows(printed, shown):
    """Each line that is shown was printed, in that order. "..." stands for lines that are left out."""
    lines = iter(line.rstrip() for line in printed.splitlines())
    assert [line for line in shown.splitlines() if line != "..." and line not in lines] == [], printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_print_what_is_shown(page, tmp_path, monkeypatch, capsys):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    printed = None
    for kind, block in blocks(page, "sh|python|output"):
        if kind == "output":
            if printed is not None:
                assert_shows(printed, block)
            continue
        for example in [block] if kind == "python" else commands(block):
            if NOT_RUN.search(example) or (NEEDS_LOCAL.search(example) and not find_spec("lancedb")):
                printed = None
            elif kind == "python":
                exec(example, {"__name__": "example"})
                printed = capsys.readouterr().out
            else:
                result = CliRunner().invoke(app, shlex.split(example, comments=True)[1:], catch_exceptions=False)
                assert result.exit_code == 0 and "Unanswered" not in result.stdout, (example, result.output)
                printed = result.output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_and_flag_that_is_shown_exists(page):
    for line in (line for _, block in blocks(page, "sh|text") for line in commands(block)):
        command, words = typer.main.get_command(app), line.split(" | ")[0].split()[1:]
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        flags = {flag for parameter in command.params for flag in (*parameter.opts, *parameter.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= flags, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert heading in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings], file


def test_each_part_of_the_papers_points_at_code_that_exists():
    paths = re.findall(
        r"`(\w+/[\w/.]+)`",
        (ROOT / "docs/evaluation.md").read_text(encoding="utf-8").partition("## Where each part is")[2],
    )
    assert len(paths) > 25 and [path for path in paths[1:] if not (ROOT / "src/relook" / path).exists()] == []
