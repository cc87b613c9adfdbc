"""PDFium's functions that are called for every word or object, with plain addresses for pointers.

The usual bindings make and check an object for each argument, which takes several times as long as the call.
"""

import ctypes
from ctypes import c_double, c_int, c_void_p
from typing import Any

import pypdfium2.raw


def _plain(name: str, gives: Any, *takes: Any) -> Any:
    return ctypes.cast(getattr(pypdfium2.raw, name), ctypes.PYFUNCTYPE(gives, *takes))


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, c_void_p).value or 0


_P = c_void_p
char_code = _plain("FPDFText_GetUnicode", c_int, _P, c_int)
is_hyphen = _plain("FPDFText_IsHyphen", c_int, _P, c_int)
char_box = _plain("FPDFText_GetCharBox", c_int, _P, c_int, _P, _P, _P, _P)
char_origin = _plain("FPDFText_GetCharOrigin", c_int, _P, c_int, _P, _P)
char_object = _plain("FPDFText_GetTextObject", _P, _P, c_int)
char_matrix = _plain("FPDFText_GetMatrix", c_int, _P, c_int, _P)
char_size = _plain("FPDFText_GetFontSize", c_double, _P, c_int)
text_font = _plain("FPDFTextObj_GetFont", _P, _P)
text_size = _plain("FPDFTextObj_GetFontSize", c_int, _P, _P)
text_mode = _plain("FPDFTextObj_GetTextRenderMode", c_int, _P)
_font_name = _plain("FPDFFont_GetBaseFontName", ctypes.c_size_t, _P, _P, ctypes.c_size_t)
page_object = _plain("FPDFPage_GetObject", _P, _P, c_int)
form_objects = _plain("FPDFFormObj_CountObjects", c_int, _P)
form_object = _plain("FPDFFormObj_GetObject", _P, _P, ctypes.c_ulong)
object_kind = _plain("FPDFPageObj_GetType", c_int, _P)
object_bounds = _plain("FPDFPageObj_GetBounds", c_int, _P, _P, _P, _P, _P)
object_matrix = _plain("FPDFPageObj_GetMatrix", c_int, _P, _P)
fill_colour = _plain("FPDFPageObj_GetFillColor", c_int, _P, _P, _P, _P, _P)
stroke_width = _plain("FPDFPageObj_GetStrokeWidth", c_int, _P, _P)
has_transparency = _plain("FPDFPageObj_HasTransparency", c_int, _P)
object_clip = _plain("FPDFPageObj_GetClipPath", _P, _P)
clip_paths = _plain("FPDFClipPath_CountPaths", c_int, _P)
object_marks = _plain("FPDFPageObj_CountMarks", c_int, _P)
object_mark = _plain("FPDFPageObj_GetMark", _P, _P, ctypes.c_ulong)
mark_name = _plain("FPDFPageObjMark_GetName", c_int, _P, _P, ctypes.c_ulong, _P)
mark_has = _plain("FPDFPageObjMark_GetParamValueType", c_int, _P, ctypes.c_char_p)
mark_text = _plain("FPDFPageObjMark_GetParamBlobValue", c_int, _P, ctypes.c_char_p, _P, ctypes.c_ulong, _P)
mark_remove = _plain("FPDFPageObjMark_RemoveParam", c_int, _P, _P, ctypes.c_char_p)
set_active = _plain("FPDFPageObj_SetIsActive", c_int, _P, c_int)
path_mode = _plain("FPDFPath_GetDrawMode", c_int, _P, _P, _P)
path_length = _plain("FPDFPath_CountSegments", c_int, _P)
path_segment = _plain("FPDFPath_GetPathSegment", _P, _P, c_int)
segment_kind = _plain("FPDFPathSegment_GetType", c_int, _P)
segment_point = _plain("FPDFPathSegment_GetPoint", c_int, _P, _P, _P)
segment_closes = _plain("FPDFPathSegment_GetClose", c_int, _P)


def name_of(font: int) -> bytes:
    name = ctypes.create_string_buffer(128)
    _font_name(font, name, len(name))
    return name.value


class Slots:
    """Room for a call's results, with the address of each."""

    def __init__(self, kind: Any, count: int) -> None:
        self.values = (kind * count)()
        self.at = [ctypes.addressof(self.values) + place * ctypes.sizeof(kind) for place in range(count)]


def bounds_of(thing: int) -> list[float]:
    """Return left, bottom, right and top, in the points of the page or the form that holds the object."""
    bounds = Slots(ctypes.c_float, 4)
    object_bounds(thing, *bounds.at)
    return list(bounds.values)
