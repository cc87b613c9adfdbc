"""time_reader.py relook|peer WARM_UP PICTURE...: print the seconds from each file to its cells, and the peak memory."""

import json
import resource
import sys
import time


def peer():
    from img2table.document import Image
    from img2table.ocr import RapidOCR

    ocr = RapidOCR()
    return lambda path: Image(path).extract_tables(ocr=ocr, borderless_tables=True)


def relook():
    from relook import read_layout

    return read_layout


if __name__ == "__main__":
    read, seconds = {"peer": peer, "relook": relook}[sys.argv[1]](), []
    for path in sys.argv[2:]:
        started = time.perf_counter()
        read(path)
        seconds.append(time.perf_counter() - started)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(json.dumps([seconds[1:], peak]))
