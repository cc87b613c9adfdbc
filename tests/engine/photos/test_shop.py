"""A shopkeeper's questions, on a catalogue in which only a picture or a label tells which item a photo shows."""

import json
import shutil

import numpy as np
import pytest
import zxingcpp
from matplotlib.cbook import get_sample_data
from PIL import Image, ImageDraw, ImageOps

import relook
from relook.knowledge.results import Passage

from drawings.tables import font
from scripted import Scripted

CATALOGUE = """SKU,Name,Brand,Barcode,Price,Stock,Supplier,Image
BT-204,Bunting,Flagwell,4006381333931,4.20,75,Borg & Sons,flags.png
PS-310,Poster,Printex,5012345678900,19.50,8,Acme,portrait.png
PT-415,Stock pot,Ferro,,31.00,2,Borg & Sons,
PT-416,Stock pot,Ferro,,44.00,6,Cole,
"""
SUPPLIERS = """# Our suppliers

## Borg & Sons

- Phone: 020 7946 0111
- Contact: Ines Borg

## Acme Ltd

Phone: 020 7946 0222
Email: orders@acme.test
Contact: Tom Hale

Orders are delivered within five working days.

## Stock

We count it on 3 May.
"""


@pytest.fixture(scope="module")
def portrait():
    return Image.open(get_sample_data("grace_hopper.jpg")).convert("RGB")


@pytest.fixture(scope="module")
def shop(local, examples, portrait, tmp_path_factory):
    from relook.knowledge.base.editing import add_sources

    folder = tmp_path_factory.mktemp("shop")
    portrait.save(folder / "portrait.png")
    shutil.copy(examples / "flags.png", folder)
    (folder / "shop.csv").write_text(CATALOGUE)
    (folder / "suppliers.md").write_text(SUPPLIERS)
    add_sources(folder / "kb", [folder / "shop.csv", folder / "suppliers.md"])
    return folder / "kb"


def labelled(picture, text):
    picture = picture.copy()
    ImageDraw.Draw(picture).rectangle((20, picture.height - 70, 330, picture.height - 10), "white")
    ImageDraw.Draw(picture).text((30, picture.height - 62), text, "black", font("DejaVuSans", 40))
    return picture


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("price?", "19.50"),
        ("What's the price?", "19.50"),
        ("How much is this?", "19.50"),
        ("What price is it?", "19.50"),
        ("How many are in stock?", "8"),
        ("How many do we have left?", "8"),
        ("Who is the supplier?", "Acme"),
        ("Who do we get these from?", "Acme"),
        ("What is the price of the bunting?", "4.20"),
        ("What is the price of PT-416?", "44.00"),
        ("What is the supplier's phone number?", "020 7946 0222"),
        ("What's the email of the supplier of this item?", "orders@acme.test"),
        ("Who is our contact at the supplier?", "Tom Hale"),
        ("What is the supplier's fax number?", None),
        ("What is the weight?", None),
        ("How much does it weigh?", None),
        ("What is the price of the stock pot?", None),
    ],
)
def test_a_short_question_is_answered_from_the_items_row_or_its_suppliers_heading(shop, portrait, question, expected):
    assert relook.ask(portrait, question, kb=shop).text == expected


def test_a_hop_quotes_the_row_and_then_the_heading(shop, portrait):
    answer = relook.ask(portrait, "What is the supplier's phone number?", kb=shop)
    assert [(source.title, source.quote) for source in answer.sources] == [
        ("Poster", "Supplier: Acme."),
        ("Acme Ltd (Our suppliers)", "Phone: 020 7946 0222"),
    ]


@pytest.mark.parametrize(("code", "price"), [("PT-416", "44.00"), ("SKU PT 415", "31.00"), ("PT-999", None)])
def test_a_code_on_a_label_is_looked_up_exactly(shop, code, price):
    assert relook.ask(labelled(Image.new("RGB", (500, 400), "tan"), code), "price?", kb=shop).text == price


def test_a_barcode_is_looked_up_though_its_digits_are_not_printed(shop):
    bars = zxingcpp.create_barcode("4006381333931", zxingcpp.BarcodeFormat.EAN13).to_image(scale=3)
    picture = ImageOps.expand(Image.fromarray(np.array(bars)).convert("RGB"), 60, "tan")
    assert relook.ask(picture, "How many are left?", kb=shop).text == "75"


@pytest.mark.parametrize(("printed", "price"), [("PRINTEX", "19.50"), ("VELDMAN", None), ("PS-999", None)])
def test_a_look_alike_that_bears_another_brand_or_code_is_refused(shop, portrait, printed, price):
    answer = relook.ask(labelled(portrait, printed), "price?", kb=shop)
    assert answer.text == price
    assert price or ("looks like Poster" in answer.reason and printed.lower() in answer.reason.lower())


@pytest.mark.parametrize(("title", "is_refused"), [("Hohner harmonica", True), ("Student harmonica", False)])
def test_with_no_column_for_it_a_brand_is_the_name_that_a_title_starts_with(local, title, is_refused):
    from relook.engine.photos.lookalikes import mismatch

    assert bool(mismatch(Passage(id="1", title=title, text="Price: 9."), "SUZUKI", "SUZUKI")) == is_refused


def test_a_question_about_its_looks_is_not_answered_with_its_name(shop, portrait, monkeypatch):
    monkeypatch.setattr("relook.engine.photos.vision.Glance.prepare", lambda _: Scripted("Blue."))
    assert relook.ask(portrait, "What colour is it?", kb=shop).text == "Blue"


def test_the_matched_entry_is_shown_even_when_it_does_not_answer(shop, portrait):
    answer = relook.ask(portrait, "What is the weight?", kb=shop)
    assert "Poster" in answer.reason and answer.image.width > 2 * portrait.width
    shown = answer.image.crop((answer.image.width - portrait.width, 0, answer.image.width, portrait.height))
    assert np.abs(np.asarray(shown, int) - np.asarray(portrait)).mean() < 15


def test_a_chat_model_is_told_what_the_base_holds_sees_the_match_and_hears_of_a_missing_entry(shop, portrait):
    informative = json.dumps({"verdict": "informative"})
    model = Scripted(
        *(json.dumps({"tool": "caption"}), "A portrait.", informative),
        *(json.dumps({"tool": "image_search"}), informative),
        *(json.dumps({"tool": "text_search", "input": "price", "about": "Teapot"}), informative),
        json.dumps({"tool": "give_up"}),
    )
    relook.ask(portrait, "price?", kb=shop, model=model)
    assert "products: 4, such as Bunting" in model.text(0) and "Acme Ltd" in model.text(0)
    assert model.pictures(4)[0].width > 2 * portrait.width
    assert "There is no entry for 'Teapot'." in model.text(6) and not model.pictures(6)
