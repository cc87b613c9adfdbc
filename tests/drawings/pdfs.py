"""Born-digital PDFs. Places are in points from the top left, and a page is drawn at two pixels a point."""

import io

from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfgen.canvas import Canvas

WIDTH, HEIGHT = 595, 842
PROSE = (
    "The harbour office keeps a record of every ship that calls, and of the cargo that it lands. "
    "Trade was slow through the winter, and it recovered when the northern route opened again. "
)


class Pdf:
    def __init__(self):
        self._file = io.BytesIO()
        self.canvas = Canvas(self._file, (WIDTH, HEIGHT), invariant=True)

    def text(self, text, x=72, y=72, size=10, bold=False, right=False):
        self.canvas.setFont("Helvetica-Bold" if bold else "Helvetica", size)
        (self.canvas.drawRightString if right else self.canvas.drawString)(x, HEIGHT - y, text)
        return self

    def prose(self, text=PROSE * 2, x=72, y=72, width=450):
        for number, line in enumerate(simpleSplit(text, "Helvetica", 10, width)):
            self.text(line, x, y + 13 * number)
        return self

    def table(self, rows, x=72, y=120, step=90, has_header=True, title=""):
        """Labels on the left, and the other columns aligned right."""
        self.text(title, x, y - 24, bold=True)
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                at = x + step * (across + 0.6) if across else x
                self.text(str(cell), at, y + 17 * down, bold=has_header and not down, right=bool(across))
        for level in (y - 13, *([y + 5] * has_header), y + 17 * len(rows) - 11):
            self.canvas.line(x - 3, HEIGHT - level, x + step * (len(rows[0]) - 0.4) + 3, HEIGHT - level)
        return self

    def box(self, x1, y1, x2, y2, colour="white"):
        self.canvas.setFillColor(colour)
        self.canvas.rect(x1, HEIGHT - y2, x2 - x1, y2 - y1, stroke=0, fill=1)
        self.canvas.setFillColor("black")
        return self

    def picture(self, image, x=72, y=120, scale=0.5):
        width, height = image.width * scale, image.height * scale
        self.canvas.drawImage(ImageReader(image), x, HEIGHT - y - height, width, height)
        return self

    def tangle(self):
        for depth in range(9):
            self.canvas.beginForm(f"form{depth}")
            for number in range(10):
                self.canvas.doForm(f"form{depth - 1}") if depth else self.canvas.line(0, number, 500, 800 - number)
            self.canvas.endForm()
        self.canvas.doForm("form8")
        return self

    def turn(self):
        self.canvas.showPage()
        return self

    def bytes(self):
        self.canvas.save()
        return self._file.getvalue()

    def save(self, path):
        path.write_bytes(self.bytes())
        return path


def cells(table):
    return [list(table.data.columns), *map(list, table.data.rows)]


def written(content, page="", resources="", catalog="", objects=(), inherits=False):
    """A file of one page. `objects` are numbered from 5, and a pair is a dictionary and its stream."""

    def stream(entries, data):
        return f"<< {entries} /Length {len(data)} >>\nstream\n{data}\nendstream"

    font = "/Font << /F1 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>"
    common = f"/MediaBox [0 0 {HEIGHT} {HEIGHT}] /Resources << {font} {resources} >>"
    parts = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        f"<< /Type /Pages /Count 1 /Kids [3 0 R] {common if inherits else ''} >>",
        f"<< /Type /Page /Parent 2 0 R /Contents 4 0 R {'' if inherits else common} {page} >>",
        stream("", content),
        *(each if isinstance(each, str) else stream(f"{each[0]} /Resources << {font} >>", each[1]) for each in objects),
    ]
    body = "".join(f"{number} 0 obj\n{part}\nendobj\n" for number, part in enumerate(parts, 1))
    return f"%PDF-1.7\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF".encode("latin-1")
