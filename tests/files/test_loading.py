import functools
import http.server
import io
import struct
import threading
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps

from relook import InputError
from relook.files.loading import load_picture
from relook.readers.source import draw_page

from drawings.tables import draw_table

TABLE = draw_table().image


def encoded(image, kind="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def test_a_path_bytes_an_image_and_a_url_give_the_same_picture(tmp_path):
    path = tmp_path / "table"
    path.write_bytes(encoded(TABLE))
    (tmp_path / "moved").mkdir()
    (tmp_path / "moved/index.html").write_bytes(path.read_bytes())
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/table"
        try:
            for source in (path, str(path), path.read_bytes(), TABLE, url, url.replace("table", "moved")):
                assert load_picture(source) == TABLE
            with pytest.raises(InputError, match="404"):
                load_picture(url + "-missing")
        finally:
            server.shutdown()


def test_exif_rotation_is_applied_and_metadata_dropped():
    exif = Image.Exif()
    exif[274], exif[271] = 6, "A camera maker"
    picture = load_picture(encoded(TABLE.rotate(90, expand=True), exif=exif))
    assert (picture.tobytes(), picture.info) == (TABLE.tobytes(), {})


@pytest.mark.parametrize(("ink", "paper"), [("black", 255), ("white", 0)])
def test_transparency_gets_a_background_that_shows_the_text(ink, paper):
    image = Image.new("RGBA", TABLE.size, ink)
    image.putalpha(ImageOps.invert(TABLE.convert("L")))
    assert load_picture(encoded(image)).getpixel((0, 0)) == (paper,) * 3


def test_sixteen_bits_are_scaled_not_clipped():
    deep = Image.fromarray(np.array(TABLE.convert("L"), np.uint16) * 257)
    assert load_picture(encoded(deep)).convert("L").tobytes() == TABLE.convert("L").tobytes()


@pytest.mark.parametrize("kind", ["PDF", "TIFF"])
def test_a_page_is_chosen_and_one_past_the_end_is_refused(kind):
    document = encoded(
        Image.new("RGB", (50, 50), "white"), kind, save_all=True, append_images=[Image.new("RGB", (50, 50))]
    )
    assert [draw_page(document, page).getpixel((9, 9))[0] > 128 for page in (None, 2)] == [True, False]
    with pytest.raises(InputError, match="has 2 pages, and page 3 is past the end"):
        draw_page(document, 3)


def claiming_size(side):
    png = bytearray(encoded(Image.new("L", (1, 1))))
    png[16:24] = struct.pack(">II", side, side)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    return bytes(png)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "is empty"),
        (b"just some words", "not a picture"),
        (encoded(TABLE)[:900], "damaged or cut off"),
        (b"%PDF-1.7 and no more", "damaged or cut off"),
        (claiming_size(10_000), "million pixels"),
        (claiming_size(100_000), "million pixels"),
        ("no-such-picture.png", "does not exist"),
        (".", "is a folder"),
        (None, "not NoneType"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_its_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        draw_page(source)
