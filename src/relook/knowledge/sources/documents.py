"""Read text, Markdown and HTML files."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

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


def read_document(path: Path) -> Iterator[KnowledgeEntry | Skipped]:
    document = load_document(path)
    if not document.text:
        yield Skipped(str(path), "It holds no text.")
        return
    title, url = document.title or file_title(path), document.url or path.as_uri()
    yield KnowledgeEntry(
        id=str(path),
        title=title,
        text=document.text,
        headings=document.headings,
        url=url,
        kind="document",
        origin=str(path),
    )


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
    html = (
        MarkdownIt("commonmark")
        .enable(["table", "strikethrough"])
        .render(_BEFORE_A_FACT.sub("  ", text[front.end() if front else 0 :]))
    )
    document = read_html(html)
    named = re.search(r"^title:(.+)", front[1], re.MULTILINE) if front else None
    return replace(document, title=named[1].strip(" \"'")) if named else document


def file_title(path: Path) -> str:
    return " ".join(path.stem.replace("_", " ").split()) or path.name
