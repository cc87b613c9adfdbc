"""Bad input and a failing machine each give one clear line, and lose nothing."""

import io
import json
import os
import resource
import signal
import sqlite3
import struct
import subprocess
import sys
import zlib
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

import relook

from models.stand_ins import StandIn, reply

RELOOK = [sys.executable, "-m", "relook"]
QUESTION = "Who has the most wins?"


def run(*arguments, limit=None, **variables):
    capped = (lambda: resource.setrlimit(limit[0], (limit[1], limit[1]))) if limit else None
    environment = os.environ | variables
    return subprocess.run(
        [*RELOOK, *map(str, arguments)], capture_output=True, text=True, preexec_fn=capped, env=environment
    )


def png_that_claims(width, height):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
        + chunk(b"IDAT", b"x")
    )


def pdf_with(page, trailer=b""):
    objects = b"1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj 2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj "
    return (
        b"%PDF-1.4\n"
        + objects
        + b"3 0 obj<</Type/Page/Parent 2 0 R"
        + page
        + b">>endobj trailer<</Root 1 0 R"
        + trailer
        + b">>"
    )


def test_what_is_past_a_limit_is_refused_before_it_is_decoded_even_with_little_memory(tmp_path):
    (tmp_path / "wide.png").write_bytes(png_that_claims(20_000, 8000))
    with (tmp_path / "long.png").open("wb") as file:
        file.truncate(4 << 30)
    result = run("layout", *sorted(tmp_path.iterdir()), limit=(resource.RLIMIT_DATA, 400 << 20), OMP_NUM_THREADS="1")
    assert result.returncode == 2
    assert [line.split("over the limit of ")[1][:6] for line in result.stderr.splitlines()] == ["200 MB", "80 mil"]


def test_too_many_scanned_pages_are_refused_unless_one_is_named():
    blank = Image.new("1", (8, 8))
    blank.save(file := io.BytesIO(), "TIFF", save_all=True, append_images=[blank] * 100)
    with pytest.raises(relook.InputError, match=r"101 scanned pages.*--page"):
        relook.ask(file.getvalue(), QUESTION)
    assert relook.ask(file.getvalue(), QUESTION, page=101, strategy="focus").page == 101


def test_a_damaged_picture_is_one_line_though_the_decoder_has_more_to_say(tmp_path):
    Image.new("RGB", (8, 8)).save(file := io.BytesIO(), "TIFF")
    channels = struct.pack("<HHI", 277, 3, 1)
    (tmp_path / "a.tif").write_bytes(file.getvalue().replace(channels + b"\x03", channels + b"\xff"))
    result = run("layout", tmp_path / "a.tif")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)


def test_an_encrypted_pdf_says_so():
    lock = b"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(" + b"o" * 32 + b")/U(" + b"u" * 32 + b")>>"
    with pytest.raises(relook.InputError, match="needs a password"):
        relook.ask(pdf_with(b"/MediaBox[0 0 99 99]", lock), QUESTION)


def test_a_full_disk_still_leaves_the_answer_on_the_terminal(examples, tmp_path):
    result = run("ask", examples / "teams.png", QUESTION, "--out", tmp_path, limit=(resource.RLIMIT_FSIZE, 10_000))
    assert result.stdout.startswith("Answer: Ardenne Vélo") and result.returncode
    assert result.stderr.count("\n") == 1 and "Cannot save to" in result.stderr


def test_ctrl_c_is_one_line_and_exit_130(examples, monkeypatch):
    server = StandIn()
    with subprocess.Popen(
        [*RELOOK, "ask", examples / "teams.png", QUESTION, "--model", "openai:m", "--strategy", "plain"],
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"OPENAI_BASE_URL": server.url},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        server.replies = [lambda request: process.send_signal(signal.SIGINT) or server.stall(request)]
        said = process.stderr.read()
    server.close()
    assert (process.returncode, said.strip()) == (130, "Stopped.")


def test_a_download_that_fails_names_the_model_and_leaves_a_base_that_can_be_finished(local, examples, tmp_path):
    offline = {"HF_HOME": str(tmp_path / "hub"), "HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    result = run("kb", "add", tmp_path / "kb", examples / "facts.jsonl", **offline)
    assert result.returncode == 1 and result.stderr.count("\n") == 1
    assert "siglip-base-patch16-224 could not be downloaded" in result.stderr
    from relook.knowledge.base.editing import add_sources

    assert add_sources(tmp_path / "kb", [examples / "facts.jsonl"]).added == 8


def test_two_processes_fill_one_cache_at_once(examples):
    command = [*RELOOK, "layout", examples / "teams.png", "--json"]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    first, second = (json.loads(process.communicate()[0]) for process in processes)
    assert first == second and len(first["rows"]) == 8
    with closing(sqlite3.connect(Path(os.environ["RELOOK_CACHE"], "cache.sqlite"))) as database:
        assert database.execute("select count(*) from entries where key like '%page%'").fetchone() == (1,)


def test_a_key_is_in_nothing_that_a_run_writes(examples, tmp_path, monkeypatch):
    key, server = "sk-very-secret-key", StandIn()
    server.replies = [reply("openai", "FINAL ANSWER: 12")]
    monkeypatch.setenv("OPENAI_API_KEY", key)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    relook.ask(examples / "teams.png", QUESTION, model="openai:m").save(tmp_path)
    doctor = run("doctor")
    server.close()
    assert key in server.requests[0].headers["Authorization"]
    assert not any(key.encode() in path.read_bytes() for path in tmp_path.iterdir())
    assert doctor.returncode == 0 and f"openai: {server.url} is reachable" in doctor.stdout and key not in doctor.stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_config_file_is_read_as_windows_saves_it(encoding):
    from relook.settings import config_path, default_model

    config_path().write_bytes('# modèle\r\nmodel = "ollama:llava"\r\n'.encode(encoding))
    assert default_model() == "ollama:llava"


def test_the_doctor_says_what_is_wrong_and_what_to_do(tmp_path):
    result = run("doctor", RELOOK_MODEL="anthropic:claude", OLLAMA_HOST="", HF_HUB_CACHE=str(tmp_path))
    assert result.returncode == 1
    assert "broken the default model\n         → anthropic:claude needs a key. Set ANTHROPIC_API_KEY" in result.stdout
    assert "815 MB, fetched on first use" in result.stdout or 'pip install ".[local]"' in result.stdout
