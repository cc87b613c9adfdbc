"""Turn real documents into plain HTML, and dress that in a random style sheet."""

import re
from pathlib import Path
from random import Random

from lxml import etree, html

MAX_LETTERS = 18_000

_JATS = {
    "article-title": "h1", "sec": "section", "title": "h2", "italic": "i", "bold": "b", "monospace": "code",
    "list": "ul", "list-item": "li", "table-wrap": "figure", "fig": "figure", "table-wrap-foot": "small",
    "caption": "figcaption", "preformat": "pre", "break": "br", "ref-list": "ol", "ref": "li", "abstract": "section",
    "boxed-text": "aside", "disp-formula": "div", "disp-quote": "blockquote", "fn": "div", "aff": "p",
}  # fmt: skip
_KEPT = "p sub sup table thead tbody tr td th".split()
_NOT_CONTENT = (
    "//script|//style|//link|//img|//svg|//iframe|//video|//form|//nav|//meta|//object|//a[@class='headerlink']"
    "|//*[contains(@class,'nav') or contains(@class,'sidebar') or contains(@class,'related')]"
    "|//*[contains(@class,'menu')]"
)
_FACES = [
    *["Liberation Serif", "Liberation Sans", "Carlito", "Latin Modern Roman"] * 2,
    *"Caladea,Open Sans,Lato,EB Garamond,P052,URW Bookman,DejaVu Sans,Nimbus Sans Narrow,C059,URW Gothic".split(","),
]
_MARKERS = ["disc", "disc", "square", "lower-alpha", "decimal", *map(repr, ["•  ", "• ", "– ", "- ", "➢ "])]
_CODE_FRAMES = ["", "background: #eee; padding: .5em", "margin-left: 2em", "border: .5pt solid; padding: .4em"]
_RULINGS = [
    "td, th { border: .5pt solid }",
    "td, th { border-bottom: .5pt solid }",
    "table { border-block: 1pt solid } thead { border-bottom: .5pt solid } th[colspan] { border-bottom: .5pt solid }",
    "table { border-block: 1pt solid } thead { border-bottom: .5pt solid }",
    "tr:nth-child(even) { background: #e4e9f0 } thead tr { background: #ccd }",
    "thead { border-bottom: .5pt solid }",
]


def from_jats(path: Path) -> html.HtmlElement:
    """A paper in the XML that journals publish."""
    article = etree.parse(path, etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True))
    body = html.Element("body")
    for part in article.xpath("//title-group/article-title|//front//aff|//front//abstract|/*/body|//ref-list"):  # type: ignore[union-attr]
        _copy(part, body)
    return body


def _copy(source: etree._Element, parent: html.HtmlElement) -> None:
    name, outer = (
        etree.QName(source).localname,
        {etree.QName(ancestor).localname for ancestor in source.iterancestors()},
    )
    if name in ("object-id", "graphic") or (name == "label" and outer & {"ref", "list-item", "table-wrap", "fig"}):
        if name == "graphic" and "fig" in outer:
            parent.insert(0, html.Element("div", style="height: 9em"))
        return
    tag = name if name in _KEPT or "MathML" in (etree.QName(source).namespace or "") else _JATS.get(name, "span")
    if tag in ("h1", "h2", "p") and outer & {"caption", "ref"}:
        tag = "b" if name == "title" else "span"
    elif tag == "h2":
        tag = f"h{min(max(sum(ancestor.tag == 'sec' for ancestor in source.iterancestors()), 1) + 1, 5)}"
    copy = etree.SubElement(parent, tag, {k: v for k, v in source.items() if k in ("rowspan", "colspan", "align")})
    copy.text = source.text
    if name == "disp-formula":
        copy.set("class", "formula")
    if name == "caption":
        copy.text = f"{source.getparent().findtext('label') or ''}. "  # type: ignore[union-attr]
    for child in source:
        if isinstance(child.tag, str):
            _copy(child, copy)
        if len(copy):
            copy[-1].tail = (copy[-1].tail or "") + (child.tail or " " * (tag == "span"))


def from_html(path: Path) -> html.HtmlElement:
    """A manual or an article, without its site's menus and its own styles."""
    page = html.document_fromstring(re.sub(r"<\?xml.*?>", "", path.read_text(encoding="utf-8", errors="replace")))
    for element in page.xpath(_NOT_CONTENT):
        if element.tag not in ("html", "body"):
            element.drop_tree()
    for element in page.iter(etree.Element):
        for name in set(element.attrib) - {"rowspan", "colspan", "href"}:
            del element.attrib[name]
    return page.body


def excerpt(body: html.HtmlElement, chance: Random) -> str:
    """A run of its blocks that fills a few pages, round one of its tables if it has any."""
    blocks = body.xpath(".//*[self::p or self::pre or self::li or self::table or self::dt or self::h2 or self::h3]")
    places, length = [], 0
    for block in blocks:
        places.append(length)
        length += len(block.text_content())
    tables = [place for place, block in zip(places, blocks, strict=True) if block.tag == "table"]
    start = chance.choice(tables) - MAX_LETTERS // 2 if tables else chance.choice([0, chance.randrange(length + 1)])
    start = max(min(start, length - MAX_LETTERS), 0)
    for place, block in zip(places, blocks, strict=True):
        if not start <= place <= start + MAX_LETTERS and block.getparent() is not None:
            block.drop_tree()
    for heading in body.xpath(".//*[self::h4 or self::h5 or self::figure][not(..//p or ..//table)]"):
        heading.drop_tree()
    return html.tostring(body, encoding="unicode")


def style_sheet(chance: Random) -> str:
    pick, between = chance.choice, chance.uniform
    face, columns, is_slide = pick(_FACES), pick([1, 1, 1, 1, 2, 2, 2, 3]), chance.random() < 0.06
    size = between(15, 20) if is_slide else between(8, 10) if columns > 1 else between(9, 12)
    gap, indent = pick([(0, 1.2), (0, 2), (0.5, 0), (0.8, 0), (1.1, 0), (0.35, 0), (0.7, 2.5)])
    rules = [
        f"body {{ font: {size}pt/{pick([1.1, 1.15, 1.2, 1.2, 1.3, 1.4, 1.6, 1.9])} '{face}'; margin: 0; "
        f"columns: {1 if is_slide else columns}; column-gap: {between(1, 2.6)}em; column-fill: auto; "
        f"text-align: {pick(['left', 'justify'])}; overflow-wrap: break-word }}",
        f"p {{ margin: 0 0 {gap}em; text-indent: {indent}em }} li p, td p, small p {{ text-indent: 0; margin: 0 }}",
        f"ul, ol {{ padding-left: {between(1.3, 3.5)}em; margin: {pick([0, 0.4, 0.8])}em 0 }}",
        f"li {{ margin-bottom: {pick([0, 0, 0.2, 0.6])}em }}",
        f"ul {{ list-style: {pick(_MARKERS)} }}",
        f"ol {{ list-style: {pick(['decimal', 'decimal', 'lower-alpha', 'lower-roman', 'bracketed', 'lettered'])} }}",
        "@counter-style bracketed { system: extends decimal; prefix: '['; suffix: '] ' }",
        f"@counter-style lettered {{ system: extends lower-alpha; prefix: '{pick(['(', ''])}'; suffix: ')  ' }}",
        f"pre, code {{ font: .9em '{pick(['Liberation Mono', 'DejaVu Sans Mono', 'Latin Modern Mono'])}' }}",
        f"pre {{ white-space: pre-wrap; text-align: left; {pick(_CODE_FRAMES)} }}",
        f"table {{ border-collapse: collapse; font-size: {between(0.7, 1)}em; line-height: {between(1.1, 1.35)}; "
        f"margin: {between(0.4, 1.4)}em 0; text-align: left; width: {pick(['auto', '100%'])} }}",
        f"td, th {{ padding: {between(0.12, 0.5)}em {between(0.4, 0.9)}em; "
        f"vertical-align: {pick(['top', 'top', 'middle'])} }}",
        f"thead {{ font-weight: {pick([400, 700, 700])} }} thead * {{ font-weight: inherit }}",
        pick(_RULINGS),
        "figure { margin: 1em 0; font-size: .9em } table, figure:has(table) { column-span: all }",
        "small { display: block } aside { border: .5pt solid; padding: .6em }",
        ".formula { text-align: center; margin: .7em }",
        f"a {{ text-decoration: {pick(['none', 'none', 'underline'])} }}",
        "math { font-family: 'Latin Modern Math' }",
    ]
    heading_face, colour, scale = pick([face, face, pick(_FACES)]), pick(["#000", "#000", "#246"]), between(1.2, 2.2)
    for level in range(1, 7):
        is_plain = scale > 1.12 and chance.random() < 0.3
        slant = "italic" if level > 2 and chance.random() < 0.25 else "normal"
        weight = 400 if is_plain or slant == "italic" else 700
        rules.append(
            f"h{level} {{ font: {slant} {weight} {scale}em/1.2 '{heading_face}'; "
            f"color: {colour}; margin: {between(0.6, 1.4)}em 0 {pick([0, 0, 0.2, 0.5, 0.8])}em; "
            f"text-align: {pick(['left'] * 6 + ['center'])}; text-transform: {pick(['none'] * 5 + ['uppercase'])}; "
            f"border-bottom: {pick(['none'] * 7 + ['.5pt solid'])} }}"
        )
        scale = max(scale * between(0.72, 0.92), 1)
    return "\n".join(rules)
