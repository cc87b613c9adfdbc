"""The parts of an Office file, and the links between them.

Elements and attributes are named without their namespaces, which differ between the strict and the usual form.
"""

import posixpath
import zipfile
from collections.abc import Iterator
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from lxml import etree

from relook.errors import InputError
from relook.files.archives import MAX_XML_BYTES

Node = Any
"""An lxml element."""


class PackagePart:
    """With no name, it is the package itself."""

    def __init__(self, archive: zipfile.ZipFile, name: str = "") -> None:
        self._archive, self.name = archive, name

    def read(self) -> bytes:
        return self._archive.read(self.name)

    @cached_property
    def root(self) -> Node:
        if self._archive.getinfo(self.name).file_size > MAX_XML_BYTES:
            raise InputError(f"It unpacks to over the limit of {MAX_XML_BYTES >> 20} MB of text. Split it up.")
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
        root: Node = etree.fromstring(self.read(), parser)
        etree.strip_elements(root, "{*}Fallback", with_tail=False)  # it repeats the choice before it
        return root

    def linked(self, id: str | None) -> "PackagePart | None":
        """Follow a link, but only to a part inside the file. A link to anything outside is never followed."""
        link = self._links.get(id)
        if link is None or link.get("TargetMode") == "External":
            return None
        name = posixpath.normpath(posixpath.join("/", posixpath.dirname(self.name), unquote(link.get("Target", ""))))
        return PackagePart(self._archive, name.lstrip("/")) if name.lstrip("/") in self._archive.NameToInfo else None

    def of_kind(self, kind: str) -> "PackagePart | None":
        """The first part that it links to as such a thing, as in `styles`."""
        ids = (id for id, link in self._links.items() if link.get("Type", "").endswith(f"/{kind}"))
        return next(filter(None, map(self.linked, ids)), None)

    def address(self, id: str | None) -> str:
        link = self._links.get(id)
        return link.get("Target", "") if link is not None and link.get("TargetMode") == "External" else ""

    @cached_property
    def _links(self) -> dict[str | None, Node]:
        folder, file = posixpath.split(self.name)
        name = posixpath.join(folder, "_rels", f"{file}.rels")
        links = PackagePart(self._archive, name).root if name in self._archive.NameToInfo else ()
        return {link.get("Id"): link for link in links}


def tag(node: Node) -> str:
    return node.tag.rpartition("}")[2] if isinstance(node.tag, str) else ""


def find_all(node: Node | None, path: str) -> list[Node]:
    """A path is like `pPr/numPr`, or `//t` for any depth."""
    steps = "/".join(step and f"{{*}}{step}" for step in path.split("/"))
    return [] if node is None else list(node.findall(f".{steps}" if path.startswith("/") else steps))


def find(node: Node | None, path: str) -> Node | None:
    return next(iter(find_all(node, path)), None)


def attribute(node: Node | None, name: str = "val") -> str | None:
    """One in a namespace comes first, since a slide has both `r:id` and `id`."""
    items = () if node is None else sorted(node.items(), key=lambda item: "}" not in item[0])
    return next((value for key, value in items if key.rpartition("}")[2] == name), None)


def integer(node: Node | None, name: str = "val", default: int = 0) -> int:
    text = attribute(node, name) or ""
    return int(text) if text.removeprefix("-").isdecimal() else default


def is_on(node: Node | None, name: str = "val", default: bool = True) -> bool:
    """`default` holds for an element that lacks the attribute."""
    value = attribute(node, name)
    return node is not None and (default if value is None else value in ("1", "true", "on"))


def outermost(node: Node, *tags: str) -> Iterator[Node]:
    """Yield the nodes with these tags that lie within the node, but not within one another."""
    for child in node:
        if tag(child) in tags:
            yield child
        else:
            yield from outermost(child, *tags)
