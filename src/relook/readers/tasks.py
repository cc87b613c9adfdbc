"""What a worker can be asked to do with a file. `python -m relook.readers.tasks` is a worker."""

import gc
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from relook.document.elements import Table, words_in
from relook.document.page import Page, PageText
from relook.errors import InputError, RelookError
from relook.geometry import Box
from relook.picture import File


class OpenFile:
    """Each public method is a task."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._font_verdicts: dict[bytes, bool] = {}

    def count(self) -> int:
        return len(self._pdf)

    def texts(self, numbers: Sequence[int]) -> list[PageText]:
        from relook.readers.pdf.shown import ShownPage

        def text(number: int) -> PageText:
            try:
                return self._on_sheet(number, lambda sheet: ShownPage.of(sheet).text())  # type: ignore[no-any-return]
            except InputError:
                return PageText()

        return list(map(text, numbers))

    def page(self, number: int, only_tables: bool) -> Page:
        if self._file.is_pdf:
            from relook.readers.pdf.page import read_pdf_page

            verdicts = self._font_verdicts
            return self._on_sheet(number, lambda sheet: read_pdf_page(sheet, number, verdicts, only_tables=only_tables))  # type: ignore[no-any-return]
        from relook.readers.pictures import read_picture
        from relook.readers.warping import Warp

        pixels = self.pixels(number)
        frame = Box(0, 0, pixels.shape[1], pixels.shape[0])
        found = read_picture(pixels, only_tables=only_tables, is_page=self._file.count_frames() > 1)
        elements = tuple(Warp(np.eye(3), frame).element(element, number) for element in found)
        printed = PageText(text="\n".join(map(words_in, elements)))
        return Page(number=number, width=frame.width, height=frame.height, elements=elements, printed=printed)

    def pixels(self, number: int) -> Any:
        if self._file.is_pdf:
            return self._on_sheet(number, lambda sheet: sheet.draw())
        return np.asarray(self._file.frame(number))

    def table(self, number: int, box: Box) -> Table | None:
        from relook.readers.pdf.page import read_pdf_table
        from relook.readers.pictures import read_table_in
        from relook.readers.warping import Warp

        found = self._on_sheet(number, lambda sheet: read_pdf_table(sheet, box)) if self._file.is_pdf else None
        found = found or read_table_in(self.pixels(number), box)
        return found and Warp(np.eye(3), found.box).element(found, number)

    @cached_property
    def _pdf(self) -> Any:
        from relook.readers.pdf.sheet import PdfFile, explained

        with explained(self._file.name):
            return PdfFile(self._file.data)

    def _on_sheet(self, number: int, work: Callable[[Any], Any]) -> Any:
        from relook.readers.pdf.sheet import explained

        with explained("It"), self._pdf.sheet(number) as sheet:
            return work(sheet)

    def close(self) -> None:
        if "_pdf" in vars(self):
            self._pdf.close()


def serve() -> None:
    """Until the pipe closes. A request is a file, if it is new, a task's name, and its arguments."""
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing which a library prints is taken for a reply
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, args=(os.getppid(),), daemon=True).start()
    gc.set_threshold(50_000)  # a page makes many small tuples, and hardly any cycles
    opened: OpenFile | None = None
    while requests.peek(1):  # type: ignore[union-attr]
        file, name, arguments = pickle.load(requests)
        if file is not None:
            if opened:
                opened.close()
            opened = OpenFile(file)
        try:
            reply = getattr(opened, name)(*arguments)
        except Exception as error:
            if os.environ.get("RELOOK_DEBUG") and not isinstance(error, RelookError):
                sys.excepthook(type(error), error, error.__traceback__)
            reply = error if isinstance(error, RelookError) else RelookError(f"{type(error).__name__}: {error}")
        pickle.dump((reply, _peak_megabytes()), replies, pickle.HIGHEST_PROTOCOL)
        replies.flush()
        del file, reply


def _peak_megabytes() -> float:
    """0 where the system does not say."""
    with suppress(OSError, IndexError):
        return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
    return 0


def _end_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


if __name__ == "__main__":
    serve()
    os._exit(0)
