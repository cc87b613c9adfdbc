"""Read the articles of a ZIM file, such as Kiwix's copies of Wikipedia."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from relook.errors import InputError
from relook.knowledge.markup import decode_html, read_html
from relook.knowledge.sources.documents import MAX_DOCUMENT_BYTES
from relook.knowledge.sources.entry import KnowledgeEntry, Skipped

_DAMAGE = (RuntimeError, LookupError, ValueError, MemoryError)


def read_zim(path: Path) -> Iterator[KnowledgeEntry | Skipped]:
    try:
        reader = import_module("libzim.reader")
    except ImportError:
        raise InputError(f"{path} needs libzim. Run: pip install libzim") from None
    try:
        archive = reader.Archive(path)
        site = _site(archive)
    except _DAMAGE:
        raise InputError(f"{path} is damaged, cut off or not a ZIM file. Download it again.") from None
    for index in range(archive.entry_count):
        try:
            if found := _article(archive, index, path, site):
                yield found
        except _DAMAGE:
            yield Skipped(f"{path}, entry {index + 1}", "It is damaged. Download the file again.")


def _site(archive: Any) -> str:
    """What goes before an article's name in its address, where a MediaWiki's metadata says."""
    source, scraper = (
        archive.get_metadata(key).decode(errors="replace").strip() if key in archive.metadata_keys else ""
        for key in ("Source", "Scraper")
    )
    host = urlsplit(source if "://" in source else f"https://{source}").hostname or ""
    is_wiki = scraper.startswith("mwoffliner") or host.endswith("wikipedia.org")
    return f"https://{host}/wiki/" if host and is_wiki else ""


def _article(archive: Any, index: int, path: Path, site: str) -> KnowledgeEntry | Skipped | None:
    entry = archive._get_entry_by_id(index)  # libzim has no public way to list entries
    if entry.is_redirect or not (item := entry.get_item()).mimetype.startswith("text/html"):
        return None
    name = entry.path if archive.has_new_namespace_scheme else entry.path.removeprefix("A/")
    if item.size > MAX_DOCUMENT_BYTES:
        return Skipped(f"{path}, {name}", f"It is over the limit of {MAX_DOCUMENT_BYTES >> 20} MB.")
    document = read_html(decode_html(bytes(item.content)))
    if document.redirects or not document.text:  # a redirect to a section is stored as a page
        return None
    title = entry.title if entry.title != entry.path else document.title or name.replace("_", " ")
    return KnowledgeEntry(
        id=f"{path}#{name}",
        title=title,
        text=document.text.removeprefix(f"{title}\n\n"),
        url=document.url or (site or f"{path.as_uri()}#") + quote(name, safe="/:(),"),
        kind="entity",
        origin=str(path),
    )
