"""The files, as the focus loop's code sees them."""

from PIL import Image, ImageDraw, ImageOps
from rapidfuzz import fuzz

from relook.answering.browsing import Browser, doubts_about
from relook.document.elements import Element, Structured, words_in
from relook.document.layout import TRUSTED, Layout
from relook.errors import InputError
from relook.focus.scenes import NO_PAGE, Scene
from relook.geometry import Region
from relook.retrieval.library import Place

MIN_LIKENESS = 80  # of 100
THUMBNAILS, ACROSS, THUMBNAIL_SIDE, CAPTION_HEIGHT = 12, 4, 360, 30


class DocumentShelf(Browser):
    def scene(self, name: object) -> Scene:
        place, element = self.resolve(name)
        return self.scene_of(place, self._layout_of(place, element))

    def scene_of(self, place: Place, layout: Layout) -> Scene:
        return Scene(place.document.picture(place.page), layout, place.document.name, place.page)

    def thumbnails(self, name: object) -> Scene:
        """Draw that page and those that follow it, small, on one sheet."""
        first = self.library.places.index(self.resolve(name)[0])
        places, height = self.library.places[first : first + THUMBNAILS], THUMBNAIL_SIDE + CAPTION_HEIGHT
        sheet = Image.new("RGB", (ACROSS * THUMBNAIL_SIDE, -(-len(places) // ACROSS) * height), "lightgrey")
        for at, place in enumerate(places):
            x, y = at % ACROSS * THUMBNAIL_SIDE, at // ACROSS * height
            ImageDraw.Draw(sheet).text((x + 4, y + 2), self.name_of(place), "black", font_size=CAPTION_HEIGHT - 8)
            small = ImageOps.contain(place.document.picture(place.page), (THUMBNAIL_SIDE - 8, THUMBNAIL_SIDE - 8))
            sheet.paste(small, (x + 4, y + CAPTION_HEIGHT))
        return Scene(sheet, Layout(kind="other"), places[0].document.name, NO_PAGE)

    def layout(self, name: object) -> tuple[Layout, list[str]]:
        place, element = self.resolve(name)
        element = element or next(iter(place.document.structured_on(place.page)), None)
        if not element or not (layout := self._layout_of(place, element)).data:
            raise InputError(f"{name} is not a table or a chart whose values were read. Use read or look_at.")
        return layout, doubts_about(element)

    def locate(self, scene: Scene, words: str) -> Region:
        if scene.page == NO_PAGE:
            raise InputError("Thumbnails cannot be marked. Use look_at for the page.")
        place = next(p for p in self.library.places if (p.document.name, p.page) == (scene.file, scene.page))
        self.note(place, elements := place.document.elements_on(place.page))

        def likeness(element: Element) -> float:
            if self.name_of(place, element) == words.strip().lower():
                return 101
            text = words_in(element).casefold()
            return (fuzz.partial_ratio if len(text) > len(words) else fuzz.ratio)(words.casefold(), text)

        best = max(elements, key=likeness, default=None)
        if best is None or likeness(best) < MIN_LIKENESS:
            raise InputError(f"Page {place.page} has no such words. Copy them as they are printed.")
        return Region(words[:80], best.box_of(words).grown(3, 3) if best.kind == "text" else best.box)

    def _layout_of(self, place: Place, element: Element | None) -> Layout:
        element = element or next(iter(place.document.structured_on(place.page)), None)
        layout = element.layout(place.page) if isinstance(element, Structured) else None
        return layout if layout and layout.confidence >= TRUSTED else Layout(kind="other")
