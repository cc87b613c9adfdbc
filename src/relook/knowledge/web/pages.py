"""Fetch a page or a file whose address cannot be trusted, and keep away from private networks."""

import socket
from contextlib import suppress
from ipaddress import IPv6Address, ip_address, ip_network

import httpx2

from relook.errors import InputError
from relook.files.transfer import FAILURES, Deadline, Reply, send
from relook.knowledge.markup import decode_html, read_web_page

PAGE_SECONDS = 8.0
MAX_PAGE_BYTES = 2 * 1024 * 1024
MAX_PAGE_CHARACTERS = 300_000
MAX_REDIRECTS = 5

_REDIRECTS = (301, 302, 303, 307, 308)

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Python calls these global, in some versions or in all: protocol assignments, 6to4 and its relays, documentation,
# and Azure's host agent.
_NOT_PUBLIC = tuple(
    map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32", "2001::/23", "2002::/16", "3fff::/20"))
)


def page_text(address: str, deadline: Deadline) -> str:
    """Empty when the page is refused, out of reach, too slow, or not text."""
    try:
        reply = _follow(httpx2.URL(address), deadline, MAX_PAGE_BYTES, "text/html, text/plain;q=0.8")
    except FAILURES:
        return ""
    kind = reply.headers.get("Content-Type", "text/html").split(";")[0].strip().lower()
    if reply.status != 200 or kind not in ("text/html", "application/xhtml+xml", "text/plain"):
        return ""
    try:
        text = reply.body.decode(reply.charset or "", "replace")
    except (LookupError, ValueError):  # the server named no encoding, or none that exists
        text = decode_html(reply.body)
    return (text if kind == "text/plain" else read_web_page(text).text)[:MAX_PAGE_CHARACTERS]


def public_file(address: str, max_bytes: int) -> bytes:
    try:
        reply = _follow(httpx2.URL(address), Deadline(), max_bytes, "*/*")
    except FAILURES:  # one message, so that nothing is learnt of a private network
        raise InputError("The picture's address is private or out of reach. Send the picture itself.") from None
    if reply.status != 200 or reply.is_cut:
        cause = f"is over the limit of {max_bytes >> 20} MB" if reply.is_cut else f"answered {reply.status}"
        raise InputError(f"The picture's address {cause}. Send the picture itself.")
    return reply.body


def _follow(url: httpx2.URL, deadline: Deadline, max_bytes: int, accept: str) -> Reply:
    for _ in range(MAX_REDIRECTS + 1):
        reply = _get(url, deadline, max_bytes, accept)
        if reply.status not in _REDIRECTS or "Location" not in reply.headers:
            break
        url = url.join(reply.headers["Location"])
    return reply


def _get(url: httpx2.URL, deadline: Deadline, max_bytes: int, accept: str) -> Reply:
    for address in public_addresses(url):
        request = httpx2.Request(
            "GET",
            url.copy_with(host=address),
            headers={"Host": url.netloc.decode("ascii"), "Accept": accept},
            extensions={"sni_hostname": url.raw_host.decode("ascii")},  # the certificate must still fit the name
        )
        # A proxy could look the name up again, and from inside another network.
        with suppress(httpx2.ConnectError, httpx2.ConnectTimeout):
            return send(request, deadline, max_bytes, through_proxy=False)
    raise ConnectionError


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in _NAT64:
            address = ip_address(address.packed[-4:])
        elif address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in block for block in _NOT_PUBLIC)


def public_addresses(url: httpx2.URL) -> list[str]:
    """Where the host is. Connect to one of these, and never to the name, which may mean another place by then."""
    if url.scheme not in ("http", "https") or not url.raw_host or url.userinfo:
        raise PermissionError("it is not a plain http or https address")
    records = socket.getaddrinfo(url.raw_host.decode("ascii"), None, type=socket.SOCK_STREAM)
    found = list(dict.fromkeys(str(record[4][0]) for record in records))
    if not found or not all(map(is_public, found)):
        raise PermissionError("it is not on the public internet")
    return found
