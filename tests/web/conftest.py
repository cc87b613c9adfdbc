import socket
import threading
import time

import httpx2
import pytest
import uvicorn

from relook.answering.options import Options
from relook.models import Completion
from relook.web.app import create_app
from relook.web.jobs import Jobs
from relook.web.service import Service


class Held:
    """A model that edits once, and then waits to be let go."""

    name = "held"

    def __init__(self):
        self.go, self.calls = threading.Event(), 0

    def complete(self, messages):
        self.calls += 1
        if self.calls > 1:
            self.go.wait(60)
        code = f'display(focus_on_columns_with_highlight(image_1, ["Wins"], columns_bbox))  # {self.calls}'
        return Completion(f"THOUGHT: Look at the wins.\nACTION:\n```python\n{code}\n```")

    def shrink_factor(self, width, height):
        return 1


@pytest.fixture
def held():
    model = Held()
    yield model
    model.go.set()


@pytest.fixture
def until():
    def until(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    return until


@pytest.fixture
def serve(tmp_path):
    """Starts a real server on loopback, and returns a client of it."""
    started = []

    def serve(*models, bases=(), token=None, workers=4, queue=64, **options):
        service = Service.offering(Options(**options), models, bases)
        app = create_app(service, Jobs(workers, queue), tmp_path / "data", token)
        listener = socket.create_server(("127.0.0.1", 0))
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        client = httpx2.Client(base_url=f"http://127.0.0.1:{listener.getsockname()[1]}", timeout=120, trust_env=False)
        client.page_address = "/" if token else f"/?key={app.state.key}"
        client.get(client.page_address)  # as a browser does, for the cookie
        started.append((server, thread, client))
        return client

    yield serve
    for server, thread, client in started:
        client.close()
        server.should_exit = True
        thread.join()


@pytest.fixture
def teams(examples):
    return {"image": ("teams.png", (examples / "teams.png").read_bytes())}
