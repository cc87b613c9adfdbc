import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from matplotlib.cbook import get_sample_data
from PIL import Image

from relook.errors import InputError

pytestmark = pytest.mark.usefixtures("local")

from relook.knowledge.base import editing, open_base, store  # noqa: E402
from relook.knowledge.base.editing import AddCounts, add_sources, list_entries, remove_entries  # noqa: E402


def write(path, *entries):
    path.write_text("".join(json.dumps(entry) + "\n" for entry in entries))
    return path


def titles(passages):
    return [passage.title for passage in passages]


def test_text_is_found_by_meaning_and_by_an_exact_word(facts):
    base = open_base(facts)
    assert base.search("Scandinavian national banner")[0].title == "Flag of Sweden"
    assert base.search("Aasen")[0].title == "Fjord Line Sport"
    (team,) = base.search("Who started it?", about="ardenne velo")
    assert (team.id, team.links) == ("team-1", ("Mira Lenoir",))


@pytest.mark.parametrize("query", ["'; DROP TABLE passages; --", '"red disc" AND (', "\\", "の", "the", "x " * 9000])
def test_a_query_stays_text(facts, query):
    assert len(open_base(facts).search(query, 3)) == 3
    assert open_base(facts).search(query, 3, about=f"{query} zebra") == []


def test_a_picture_is_matched_to_the_name_of_an_entry_with_no_picture(facts, examples):
    flags = Image.open(examples / "flags.png").convert("RGB")
    best = open_base(facts).match(flags.crop((352, 0, 704, 264)))[0]
    assert (best.kind, best.passage.title) == ("entity", "Flag of Sweden") and best.score > 0.8
    assert open_base(facts).match(Image.open(get_sample_data("grace_hopper.jpg")))[0].score < 0.3


def test_a_picture_is_matched_to_a_products_picture_whatever_its_name(tmp_path, examples):
    portrait = Image.open(get_sample_data("grace_hopper.jpg"))
    portrait.save(tmp_path / "a.png")
    shutil.copy(examples / "flags.png", tmp_path / "b.png")
    (tmp_path / "cut.png").write_bytes((examples / "flags.png").read_bytes()[:900])
    (tmp_path / "shop.csv").write_text("sku,name,price,image\n1,ZX-1,5,a.png\n2,ZX-2,7,b.png\n3,ZX-3,9,cut.png\n")
    skipped = []
    assert add_sources(tmp_path / "kb", [tmp_path / "shop.csv"], on_skip=skipped.append) == AddCounts(
        added=3, skipped=1
    )
    assert skipped[0].where.endswith("cut.png")
    found = {(m.kind, m.passage.title) for m in open_base(tmp_path / "kb").match(portrait.reduce(2)) if m.score > 0.9}
    assert found == {("product", "ZX-1"), ("identical", "ZX-1")}


def test_adding_again_changes_only_what_changed_and_removing_leaves_the_rest(tmp_path):
    long = {"id": "o'x", "title": "Ox", "text": "Oxen pull carts. " * 60 + "The password is quince."}
    source = write(tmp_path / "a.jsonl", long, {"id": "2", "title": "Yak", "text": "Yaks are hairy."})
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/n.md").write_text("# Note\n\nA note.")
    kb = tmp_path / "kb"
    assert add_sources(kb, [source, tmp_path / "notes"]) == AddCounts(added=3)
    assert "quince" in open_base(kb).search("password", about="Ox")[1].text
    write(source, long | {"text": "Oxen rest."}, {"id": "2", "title": "Yak", "text": "Yaks are hairy."})
    assert add_sources(kb, [source], text_only=True) == AddCounts(updated=1, unchanged=1)
    assert [passage.text for passage in open_base(kb).search("quince", about="Ox")] == ["Oxen rest."]
    with pytest.raises(InputError, match="'Gnu'"):
        remove_entries(kb, ["Yak", "Gnu"])
    assert remove_entries(kb, ["o'x", str(tmp_path / "notes")]) == 2
    assert [entry["id"] for entry in list_entries(kb)] == ["2"]
    assert titles(open_base(kb).search("oxen")) == ["Yak"]
    assert titles(match.passage for match in open_base(kb).match(Image.new("RGB", (1, 3)))) == ["Yak"]


def test_a_killed_add_leaves_a_base_that_opens_and_a_rerun_finishes_it(tmp_path):
    source = write(
        tmp_path / "a.jsonl", *({"id": str(n), "title": f"Item {n}", "text": f"Code {n}."} for n in range(9))
    )
    dying = (
        "import os, sys; from pathlib import Path; from relook.knowledge.base import editing, store\n"
        "editing.WORK_A_BATCH, write, writes = 48, store.LanceTable.replace, []\n"
        "def die(*given):\n    write(*given); writes.append(1)\n    if len(writes) == 3: os.kill(os.getpid(), 9)\n"
        "store.LanceTable.replace = die; editing.add_sources(Path(sys.argv[1]), [Path(sys.argv[2])])"
    )
    assert subprocess.run([sys.executable, "-c", dying, tmp_path / "kb", source]).returncode == -9
    assert (
        len(list(list_entries(tmp_path / "kb")))
        == len(open_base(tmp_path / "kb").match(Image.new("RGB", (9, 9)), 9))
        == 3
    )
    assert add_sources(tmp_path / "kb", [source]) == AddCounts(added=6, unchanged=3)
    opened = store.Store.open(tmp_path / "kb")
    assert (opened.passages.count(), opened.looks.count()) == (9, 9)


def test_an_indexed_base_finds_old_rows_and_new(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "MIN_ROWS_TO_INDEX", 300)
    monkeypatch.setattr(editing, "WORK_A_BATCH", 100)
    rows = [{"id": str(n), "title": f"Lot {n}", "text": "A crate."} for n in range(300)]
    add_sources(tmp_path / "kb", [write(tmp_path / "a.jsonl", *rows, {"title": "Violin"})], text_only=True)
    add_sources(tmp_path / "kb", [write(tmp_path / "b.jsonl", {"title": "Sofa"})], text_only=True)
    base = open_base(tmp_path / "kb")
    assert any("IVF" in index.index_type.upper() for index in base.store.passages.lance.list_indices())
    assert [base.search(query)[0].title for query in ("fiddle", "couch", "lot 217")] == ["Violin", "Sofa", "Lot 217"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"version": 2}, "format version 2"), ({"picture_model": "other/model"}, "embedded with other/model")],
)
def test_a_base_of_another_version_or_model_is_refused_for_reading_and_writing(
    facts, examples, tmp_path, change, cause
):
    manifest = shutil.copytree(facts, tmp_path / "kb") / "relook-kb.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    for attempt in (lambda kb: open_base(kb), lambda kb: add_sources(kb, [examples / "facts.jsonl"])):
        with pytest.raises(InputError, match=cause):
            attempt(tmp_path / "kb")


def test_a_second_writer_a_folder_of_other_files_and_a_missing_source_are_refused(facts, examples, tmp_path):
    with store.Store.writing(facts, create=False), pytest.raises(InputError, match="Another relook"):
        remove_entries(facts, ["team-1"])
    (tmp_path / "mine.txt").write_text("Mine.")
    with pytest.raises(InputError, match="holds other files"):
        add_sources(tmp_path, [examples / "facts.jsonl"])
    with pytest.raises(InputError, match="does not exist"):
        add_sources(tmp_path / "kb", [tmp_path / "none.jsonl"])
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]


def test_the_commands_add_search_list_and_remove(tmp_path):
    from typer.testing import CliRunner

    from relook.cli import app

    def kb(command, *arguments):
        return CliRunner().invoke(app, ["kb", command, str(tmp_path / "kb"), *map(str, arguments)])

    source = write(tmp_path / "a.jsonl", {"id": "1", "title": "Yak\x1b[2J", "text": "Hairy."})
    source.write_text(source.read_text() + "{broken\n")
    added = kb("add", source)
    assert added.stdout.startswith("1 added, 1 skipped") and "line 2" in added.stderr
    assert json.loads(kb("search", "hair", "--json").stdout)["text"] == "Hairy."
    assert kb("list").stdout.startswith("1\tYak") and "\x1b" not in kb("list").stdout + kb("search", "yak").stdout
    assert (kb("remove", "1").stdout, kb("list").stdout) == ("1 removed.\n", "")


def held(kb):
    return sorted(row["words"] for row in store.Store.open(kb).passages.rows("true", ["words"]))


def test_two_files_that_both_count_from_1_are_both_kept_however_often_they_are_added(tmp_path):
    birds = write(tmp_path / "birds.jsonl", {"id": 1, "title": "Robin"}, {"id": "w", "title": "Wren", "text": "Old."})
    trees = write(tmp_path / "trees.jsonl", {"id": 1, "title": "Oak"}, {"id": "w", "title": "Willow"})
    assert add_sources(tmp_path / "kb", [birds, trees], text_only=True) == AddCounts(added=4)
    assert add_sources(tmp_path / "kb", [trees, birds], text_only=True) == AddCounts(unchanged=4)
    mended = write(tmp_path / "mended.jsonl", {"id": "w", "title": "Wren", "text": "New."})
    assert add_sources(tmp_path / "kb", [mended], text_only=True) == AddCounts(updated=1)
    assert held(tmp_path / "kb") == ["Oak: ", "Robin: ", "Willow: ", "Wren: New."]


def test_removing_a_title_twice_does_not_remove_those_like_it(tmp_path):
    source = write(tmp_path / "a.jsonl", *({"title": title} for title in ("C++", "C", "C#")))
    add_sources(tmp_path / "kb", [source], text_only=True)
    assert remove_entries(tmp_path / "kb", ["c++"]) == 1
    with pytest.raises(InputError, match="No entry"):
        remove_entries(tmp_path / "kb", ["C++"])
    assert held(tmp_path / "kb") == ["C#: ", "C: "]


@pytest.mark.parametrize("others", [0, 300])
def test_a_removed_entry_is_in_no_file_of_the_base(tmp_path, monkeypatch, others):
    monkeypatch.setattr(store, "MIN_ROWS_TO_INDEX", 300)
    kb, secret = tmp_path / "kb", {"id": "qzxid", "title": "Qzxtitle", "text": "It is qzxword."}
    rows = [{"id": str(n), "title": f"Lot {n}", "text": "A crate."} for n in range(others)]
    add_sources(kb, [write(tmp_path / "a.jsonl", *rows)], text_only=True)
    add_sources(kb, [write(tmp_path / "b.jsonl", secret)])
    before = {path for path in kb.rglob("*.lance") if path.is_file()}
    assert any(b"qzx" in path.read_bytes() for path in before)
    remove_entries(kb, ["Qzxtitle"])
    files = {path for path in kb.rglob("*") if path.is_file()}
    assert not files & before and [path for path in files if re.search(rb"(?i)qzx(id|ti|wo)", path.read_bytes())] == []
    assert titles(open_base(kb).search("lot 217", 1)) == ["Lot 217"][:others]


@pytest.mark.parametrize("name", ["stock.csv", "stock (1).csv", "stock_2024-06-01.csv"])
def test_a_sheet_or_its_next_export_leaves_only_todays_facts(tmp_path, name):
    (shop := tmp_path / "shop").mkdir()
    (shop / "stock.csv").write_text("sku,name,price\nA,Mug,3\nB,Cup,4\nC,Jug,5\n")
    (shop / "sizes.csv").write_text("sku,name,size\nA,Mug,L\n")
    os.utime(shop / "stock.csv", (1, 1))
    add_sources(tmp_path / "kb", [shop], text_only=True)
    (shop / name).write_text("sku,name,price\nA,Mug,9\nB,Cup,4\n")
    today = ["Cup: Sku: B.\nPrice: 4.", "Mug: Sku: A.\nPrice: 9.", "Mug: Sku: A.\nSize: L."]
    assert add_sources(tmp_path / "kb", [shop / name], text_only=True).removed and held(tmp_path / "kb") == today
    for kb in (tmp_path / "kb", tmp_path / "new"):
        add_sources(kb, [shop], text_only=True)
        assert held(kb) == today
    (shop / "sizes.csv").unlink()
    assert add_sources(tmp_path / "kb", [shop], text_only=True).removed == 1


def test_a_download_of_the_same_name_that_lists_other_things_replaces_nothing(tmp_path):
    for name, row in (("export.csv", "1,Mug"), ("export (1).csv", "1,Sofa")):
        (tmp_path / name).write_text(f"sku,name\n{row}\n")
        assert add_sources(tmp_path / "kb", [tmp_path / name], text_only=True) == AddCounts(added=1)


@pytest.mark.parametrize(("name", "title"), [("a.csv", "ZX-1"), ("a.csv", "ZX-2"), ("a (1).csv", "ZX-1")])
def test_an_entry_that_is_changed_with_text_only_keeps_its_picture(tmp_path, examples, name, title):
    shutil.copy(examples / "flags.png", tmp_path / "b.png")
    (tmp_path / "a.csv").write_text("sku,name,price,image\n1,ZX-1,5,b.png\n")
    add_sources(tmp_path / "kb", [tmp_path / "a.csv"])
    (tmp_path / name).write_text(f"sku,name,price,image\n1,{title},6,b.png\n")
    add_sources(tmp_path / "kb", [tmp_path / name], text_only=True)
    (match,) = (m for m in open_base(tmp_path / "kb").match(Image.open(tmp_path / "b.png")) if m.kind == "identical")
    assert (match.passage.title, match.passage.text) == (title, "Sku: 1.\nPrice: 6.")
    assert [entry["pictures"] for entry in list_entries(tmp_path / "kb")] == [1]


def test_a_bases_digest_changes_only_with_its_entries(tmp_path):
    digests = []
    for text in ("Hairy.", "Hairy.", "Shorn."):
        add_sources(tmp_path / "kb", [write(tmp_path / "a.jsonl", {"title": "Yak", "text": text})], text_only=True)
        digests.append(open_base(tmp_path / "kb").digest())
    assert digests[0] == digests[1] != digests[2]


@pytest.fixture(scope="module")
def shop(local, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    rows = "MG-101,Mug,036000291452,4\nMG-1010,Mug,4006381333931,6\nJG-7,Acme milk jug,,9\n"
    (folder / "stock.csv").write_text(f"SKU,Name,Barcode,Price\n{rows}")
    sheet = "# Suppliers\n\n## Borg Ltd\nPhone: 111\nEmail: a@b.test\n\n## Cole\nPhone: 222\n\n"
    sheet += "|Firm|Tel|\n|-|-|\n|Dunn|3|\n|Eddy|4|"
    (folder / "firms.md").write_text(sheet)
    write(folder / "places.jsonl", {"title": "Portugal", "text": "A country."})
    add_sources(folder / "kb", [folder / name for name in ("stock.csv", "firms.md", "places.jsonl")], text_only=True)
    return open_base(folder / "kb")


@pytest.mark.parametrize(
    ("about", "endings"),
    [
        ("Mug", ["Price: 4.", "Price: 6."]),
        ("mg 1O1", ["Price: 4."]),
        ("0036000291452", ["Price: 4."]),
        ("milk jug", ["Price: 9."]),
        ("Borg", ["Borg Ltd\n\nPhone: 111\nEmail: a@b.test"]),
        ("Eddy", ["Firm: Eddy; Tel: 4."]),
        ("Portuguese", ["A country."]),
        ("MG-10", []),
        ("Teapot", []),
    ],
)
def test_an_entry_is_looked_up_by_name_key_or_heading_and_an_unknown_one_gives_nothing(shop, about, endings):
    found = [passage.text for passage in shop.search("What is known?", about=about)]
    assert len(found) == len(endings) and all(any(text.endswith(ending) for text in found) for ending in endings)


def test_a_base_says_what_it_holds(shop):
    assert shop.contents().startswith("products: 3, such as Mug; Acme milk jug. Fields: SKU, Price, Barcode.")


def test_the_copy_of_a_picture_is_restored_by_adding_again_and_goes_with_its_entry(tmp_path, examples):
    source = write(tmp_path / "a.jsonl", {"title": "Bunting", "images": [str(examples / "flags.png")]})
    add_sources(kb := tmp_path / "kb", [source])
    (copy,) = {passage.picture for passage in open_base(kb).search("flags")}
    copy.unlink()
    assert add_sources(kb, [source]) == AddCounts(updated=1) and Image.open(copy).width == 448
    remove_entries(kb, ["Bunting"])
    assert not copy.exists()
