"""Over stdio, with the official client."""

import asyncio
import base64
import io
import json
import os
import shutil
import sys

import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

from relook.errors import InputError
from relook.mcp_server.folders import Folders
from relook.mcp_server.server import within_limit


def session(arguments, *calls):
    async def run():
        command = StdioServerParameters(
            command=sys.executable, args=["-m", "relook", "mcp", *map(str, arguments)], env=dict(os.environ)
        )
        async with Client(command) as client:
            tools = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
            return tools, [await client.call_tool(name, given) for name, given in calls]

    return asyncio.run(run())


def picture(result):
    return Image.open(io.BytesIO(base64.b64decode(result.content[-1].data)))


def test_an_assistant_reads_focuses_zooms_computes_and_asks_within_its_folder(examples, tmp_path):
    (allowed := tmp_path / "allowed").mkdir()
    shutil.copy(examples / "teams.png", allowed)
    (allowed / "link.png").symlink_to(examples / "teams.png")
    teams = {"path": "teams.png"}
    outside = ["link.png", str(examples / "teams.png"), os.path.relpath(examples / "teams.png", allowed)]
    tools, (layout, masked, zoomed, total, answer, *failures) = session(
        [allowed],
        ("read_layout", teams),
        ("focus", teams | {"parts": {"columns": ["Team", "Wins"]}, "effect": "mask"}),
        ("zoom", teams | {"labels": ["Lago Azzurro"]}),
        ("compute", teams | {"code": "print(sum(number(row['Wins']) for row in table))"}),
        ("ask", teams | {"question": "Who has the most wins?"}),
        ("focus", teams | {"parts": {"columns": ["Salary"]}}),
        ("compute", teams | {"code": f"print(open({str(examples / 'facts.jsonl')!r}).read())"}),
        ("search_knowledge", {"query": "flags"}),
        *(("read_layout", {"path": path}) for path in outside),
    )
    assert "propertyNames" not in json.dumps(tools) and "columns" in tools["focus"]["properties"]["parts"]["properties"]
    assert set(tools) == {
        "extract",
        "outline",
        "search",
        "read",
        "read_layout",
        "focus",
        "zoom",
        "compute",
        "search_knowledge",
        "ask",
    }
    columns = {column["label"]: column["box"] for column in json.loads(layout.content[0].text)["columns"]}
    assert len(picture(masked).crop(columns["Country"]).getcolors(10**6)) == 1
    assert len(picture(masked).crop(columns["Wins"]).getcolors(10**6)) > 10
    assert picture(zoomed).height < picture(masked).height
    assert float(total.content[0].text) == 50
    assert (
        json.loads(answer.content[0].text)["answer"] == "Ardenne Vélo" and picture(answer).size == picture(masked).size
    )
    assert all(failure.is_error for failure in failures)
    said = [failure.content[0].text for failure in failures]
    assert "Points" in said[0] and "Hinomaru" not in said[1] and "--kb" in said[2]
    assert all("within the folders" in text for text in said[3:])


def test_it_searches_a_knowledge_base_by_text_and_by_picture(facts, examples):
    calls = [("search_knowledge", {"query": "red disc"}), ("search_knowledge", {"path": "flags.png"})]
    by_text, by_picture = (
        json.loads(r.content[0].text)["results"] for r in session([examples, "--kb", facts], *calls)[1]
    )
    assert by_text[0]["id"] == "flag-jp" and by_picture[0]["title"] in ("Flag of Japan", "Flag of Sweden")


def test_started_in_the_home_folder_it_reads_nothing_until_it_is_given_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert Folders.of([]).roots == (tmp_path,)
    monkeypatch.setenv("HOME", str(tmp_path))
    with pytest.raises(InputError, match="relook mcp FOLDER"):
        Folders.of([]).file("a.png")


@pytest.mark.parametrize(("pictures", "letters"), [(1, 10), (4, 10), (2, 900_000)])
def test_a_result_stays_under_a_megabyte_however_much_it_holds(pictures, letters):
    text, *shown = within_limit(["é" * letters, *[Image.effect_noise((1500, 1500), 60).convert("RGB")] * pictures])
    assert len(json.dumps([text, *(each.to_image_content().data for each in shown)])) < 1_000_000
    assert (len(shown), "cut off" in text) == (pictures, letters > 10)
