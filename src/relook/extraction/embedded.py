"""The invoice that a Factur-X or ZUGFeRD file carries as XML."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime

from lxml import etree

from relook.extraction.records import Typed
from relook.extraction.schema import Column


def embedded_values(attachments: Sequence[bytes], columns: Sequence[Column]) -> dict[str, Typed]:
    """No entity is expanded, and nothing is fetched."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)
    for data in attachments:
        with suppress(etree.XMLSyntaxError, ValueError):
            root = etree.fromstring(data, parser)
            if etree.QName(root).localname == "CrossIndustryInvoice":
                return dict(_values(root, columns))
    return {}


def _values(root: etree._Element, columns: Sequence[Column]) -> Iterator[tuple[str, Typed]]:
    for column in (column for column in columns if column.factur_x):
        with suppress(ValueError, SyntaxError):
            if text := (root.findtext(".//{*}" + column.factur_x.replace("/", "/{*}")) or "").strip():
                if column.kind == "date":
                    text = datetime.strptime(text, "%Y%m%d").date().isoformat()
                yield column.name, float(text) if column.kind in ("amount", "count") else text
