"""Read text, Markdown and HTML files, and ZIM files of articles, such as Kiwix's copies of Wikipedia."""

import re
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from markdown_it import MarkdownIt

from relook.errors import InputError
from relook.files.records import read_text
from relook.knowledge.markup import Article, decode_html, read_html, read_web_page
from relook.knowledge.sources.entry import KnowledgeEntry, Skipped

MARKDOWN_SUFFIXES = (".md", ".markdown")
HTML_SUFFIXES = (".html", ".htm", ".xhtml")
NOTE_SUFFIXES = (".txt", *MARKDOWN_SUFFIXES)
SUFFIXES = (*NOTE_SUFFIXES, *HTML_SUFFIXES, ".text", ".rst")

# A document is held whole, and its parsed markup takes some tens of times its size.
MAX_DOCUMENT_BYTES = 20 * 1024 * 1024

_FRONT_MATTER = re.compile(r"\A---\n(\w[\w-]*:.*?)\n(?:---|\.\.\.)\n", re.DOTALL)
# Markdown would join "Phone: 1" and "Email: a" into one line.
_BEFORE_A_FACT = re.compile(r"(?<=\S)(?=\n[*_]*[A-Z][\w -]{0,25}[*_]*:[*_]* )")
_UNDERLINED = re.compile(r"\A(.{1,120})\n(?:={3,}|-{3,})\n")

_DAMAGE = (RuntimeError, LookupError, ValueError, MemoryError)


def read_document(path: Path) -> Iterator[KnowledgeEntry | Skipped]:
    document = load_document(path)
    if not document.text:
        yield Skipped(str(path), "It holds no text.")
        return
    title, url = document.title or file_title(path), document.url or path.as_uri()
    yield KnowledgeEntry(str(path), title, document.text, url, "document", origin=str(path), headings=document.headings)


def load_document(path: Path) -> Article:
    if not path.is_file():
        raise InputError(f"{path} is a broken link, or not a regular file.")
    if path.stat().st_size > MAX_DOCUMENT_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_DOCUMENT_BYTES >> 20} MB. Split it into smaller files.")
    is_html = path.suffix.lower() in HTML_SUFFIXES
    text = decode_html(path.read_bytes()) if is_html else read_text(path).strip()
    if "\0" in text:
        raise InputError(f"{path} is not a text file, despite its name. Save it again as UTF-8 text.")
    if is_html:
        return read_web_page(text)
    if path.suffix.lower() in MARKDOWN_SUFFIXES:
        return _read_markdown(text)
    heading = _UNDERLINED.match(text)
    return Article(heading[1].strip() if heading else "", text)


def _read_markdown(text: str) -> Article:
    front = _FRONT_MATTER.match(text)
    body = _BEFORE_A_FACT.sub("  ", text[front.end() :] if front else text)
    document = read_html(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(body))
    named = re.search(r"^title:(.+)", front[1], re.MULTILINE) if front else None
    return replace(document, title=named[1].strip(" \"'")) if named else document


def file_title(path: Path) -> str:
    return " ".join(path.stem.replace("_", " ").split()) or path.name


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
    said = {key: archive.get_metadata(key) for key in ("Source", "Scraper") if key in archive.metadata_keys}
    source, scraper = (said.get(key, b"").decode(errors="replace").strip() for key in ("Source", "Scraper"))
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
    url = document.url or (site or f"{path.as_uri()}#") + quote(name, safe="/:(),")
    text = document.text.removeprefix(f"{title}\n\n")
    return KnowledgeEntry(f"{path}#{name}", title, text, url, "entity", origin=str(path))
