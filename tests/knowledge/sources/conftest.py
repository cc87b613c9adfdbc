import pytest
from PIL import Image

from relook.knowledge.sources import KnowledgeEntry, Skipped, read_entries


@pytest.fixture
def write(tmp_path):
    """Write a file under the test's folder: a picture, unless its content is given."""

    def write(name, content=None):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            Image.new("RGB", (8, 8), "red").save(path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read():
    """The entries of a source, and what was skipped."""

    def read(source):
        found = list(read_entries(source))
        return [item for item in found if isinstance(item, KnowledgeEntry)], [
            item for item in found if isinstance(item, Skipped)
        ]

    return read
