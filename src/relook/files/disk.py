"""Write a file whole or not at all, so that a kill or a full disk does not cost the one that was there."""

import json
from pathlib import Path
from uuid import uuid4


def write_whole(path: Path, content: str | bytes, mode: int = 0o666) -> None:
    """Text is written as UTF-8. `mode` is that of a new file; one that is replaced keeps its own."""
    draft = path.with_name(f".{path.name}.{uuid4().hex[:8]}.part")
    try:
        draft.touch(path.stat().st_mode if path.exists() else mode)
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_json(path: Path, content: object) -> None:
    write_whole(path, json.dumps(content, indent=2) + "\n")
