"""Tell the text objects that are painted in the ordinary way from all others, and make each give its own letters."""

import ctypes
import re

import pypdfium2.raw as raw

from relook.readers.pdf import calls

# A ligature, or a syllable of a script that joins its letters, is one glyph that stands for a few letters.
MAX_GLYPH_WIDTH_IN_HEIGHTS = 2.5

_ONE_GLYPH = re.compile(r"[ft][bfhijklt]{1,2}|[cs]t|Th|(?:(?!\d)[\u0590-\u1cff\u200c\u200d]){1,6}")
_LAYER = "OC\0".encode("utf-16-le")


class TextObjects:
    def __init__(self) -> None:
        self._buffer, self._length = ctypes.create_string_buffer(64), calls.Slots(ctypes.c_ulong, 1)

    def prepare(self, thing: int) -> bool:
        """Drop the object's replacement text, and say whether it is filled, opaque, unclipped and in no layer.

        This must come before the page's text layer is loaded. PDFium has already dropped a clip that cuts nothing.
        """
        is_in_a_layer = False
        for place in range(calls.object_marks(thing)):
            mark = calls.object_mark(thing, place)
            calls.mark_name(mark, self._buffer, len(self._buffer), self._length.at[0])
            is_in_a_layer |= self._buffer.raw.startswith(_LAYER)
            if calls.mark_has(mark, b"ActualText") and not self._spells_one_glyph(thing, mark):
                calls.mark_remove(thing, mark, b"ActualText")
        if is_in_a_layer or calls.text_mode(thing) != raw.FPDF_TEXTRENDERMODE_FILL:
            return False
        return not calls.has_transparency(thing) and calls.clip_paths(calls.object_clip(thing)) < 0

    def _spells_one_glyph(self, thing: int, mark: int) -> bool:
        """Replacement text can say anything. It is needed only where a font has no code for a ligature."""
        calls.mark_text(mark, b"ActualText", self._buffer, len(self._buffer), self._length.at[0])
        if (length := self._length.values[0]) > len(self._buffer):
            return False
        stored = self._buffer.raw[:length]
        text = stored.decode("utf-16" if stored.startswith((b"\xfe\xff", b"\xff\xfe")) else "latin-1", "replace")
        left, bottom, right, top = calls.bounds_of(thing)
        return right - left <= MAX_GLYPH_WIDTH_IN_HEIGHTS * (top - bottom) and bool(_ONE_GLYPH.fullmatch(text))
