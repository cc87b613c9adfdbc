import datetime
import gzip
import ssl
import threading
import time
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relook.files import transfer
from relook.files.transfer import Deadline
from relook.knowledge.markup import read_html
from relook.knowledge.web import pages
from relook.knowledge.web.pages import is_public


def text_at(url, seconds=5):
    return pages.page_text(url, Deadline(seconds))


@pytest.mark.parametrize(
    "address",
    "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 255.255.255.255 192.0.0.8 "
    ":: ::1 fe80::1 fc00::1 fec0::1 ff0e::1 ::ffff:127.0.0.1 ::ffff:100.64.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 "
    "2002:7f00:1:: 2001::1".split(),
)
def test_an_address_that_is_not_global_is_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800::1", "::ffff:93.184.216.34", "64:ff9b::93.184.216.34"])
def test_a_global_address_is_public(address):
    assert is_public(address)


@pytest.mark.parametrize("host", ["127.0.0.1", "inside.test", "both.test", "2130706433", "127.1", "[::ffff:127.0.0.1]"])
def test_a_private_host_gets_no_request_directly_or_by_redirect(serve, network, host):
    network.names |= {"inside.test": ["127.0.0.1"], "both.test": [network.public, "127.0.0.1"]}
    private = serve("Secret")
    target = f"http://{host}:{private.server_port}/"
    public = serve((302, "", {"Location": target}))
    assert (text_at(target), text_at(public.site)) == ("", "")
    assert (private.requests, len(public.requests), network.dialled) == ([], 1, [network.public])


@pytest.mark.parametrize("url", ["ftp://site.test/", "http://me:pw@site.test/", "http://", "http://[", "http://a\n/"])
def test_only_plain_http_addresses_are_dialled(network, url):
    assert (text_at(url), network.dialled) == ("", [])


def test_the_address_that_was_checked_is_the_one_dialled(serve, network):
    answers = iter([[network.public]])
    network.names["site.test"] = lambda: next(answers, ["127.0.0.1"])
    site = serve("<p>Hello")
    assert (text_at(site.site), network.dialled) == ("Hello", [network.public])
    assert site.requests[0].headers["Host"] == f"site.test:{site.server_port}"


def test_the_certificate_must_fit_the_name(serve, network, tmp_path, monkeypatch):
    x509 = pytest.importorskip("cryptography.x509")
    from cryptography.hazmat.primitives import serialization as pem
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    key, name = Ed25519PrivateKey.generate(), x509.Name.from_rfc4514_string("CN=site.test")
    dates = datetime.datetime(2020, 1, 1), datetime.datetime(2120, 1, 1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *dates)
    certificate = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("site.test")]), False).sign(key, None)
    private = key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption())
    (path := tmp_path / "site.pem").write_bytes(certificate.public_bytes(pem.Encoding.PEM) + private)
    (tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(path)
    monkeypatch.setattr(transfer, "_certificates", lambda: ssl.create_default_context(cafile=path))
    network.names["other.test"] = [network.public]
    port = serve("<p>Hello", tls=tls).server_port
    assert [text_at(f"https://{host}.test:{port}/") for host in ("site", "other")] == ["Hello", ""]


def test_a_proxy_from_the_environment_carries_no_page(serve, monkeypatch):
    proxy, site = serve("Proxied", "http_proxy"), serve("Direct")
    assert (text_at(site.site), proxy.requests) == ("Direct", [])


def test_redirects_are_followed_but_not_for_ever(serve):
    site = serve(lambda request: "Here" if request.path == "/end" else (302, "", {"Location": request.query["to"]}))
    assert text_at(f"{site.site}/?to=/end") == "Here"
    loop = serve((302, "", {"Location": "/"}))
    assert (text_at(loop.site), len(loop.requests)) == ("", pages.MAX_REDIRECTS + 1)


def test_a_page_is_cut_off_after_decompression(serve):
    site = serve((200, gzip.compress(b"a " * 2**20) * 200, {"Content-Encoding": "gzip", "Content-Type": "text/plain"}))
    tracemalloc.start()
    text, (_, peak) = text_at(site.site), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(text) == pages.MAX_PAGE_CHARACTERS and peak < 30 * 2**20


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_server_that_drips_is_hung_up_on(serve, start):
    hung_up = threading.Event()

    def drip(wire):
        try:
            wire.write(start)
            for _ in range(500):
                time.sleep(0.02)
                wire.write(b"a")
        except OSError:
            hung_up.set()

    assert text_at(serve(lambda _: drip).site, seconds=0.4) == ""
    assert hung_up.wait(3)


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        ((200, "Мост через".encode("cp1251"), {"Content-Type": "text/html; charset=windows-1251"}), "Мост через"),
        ((200, "%PDF-", {"Content-Type": "application/pdf"}), ""),
        ((404, "Not found", {}), ""),
    ],
)
def test_only_text_is_read_and_in_its_own_encoding(serve, reply, text):
    assert text_at(serve(reply).site) == text


def test_merged_cells_cannot_blow_a_page_up():
    html = "<table><tr>" + f"<td rowspan=100>{'x' * 500}" * 50 + "<tr><td>1" * 99
    assert len(read_html(html).text) < 2 * len(html)


@given(
    st.lists(st.sampled_from("<table> </table> <tr> <td> <th> <pre> <main> <h1> <nav> <!-- <a:b> &#1; x \0".split()))
)
def test_any_markup_gives_clean_text(parts):
    text = read_html("".join(parts)).text
    assert text == text.strip() and "\0" not in text and "\x01" not in text
