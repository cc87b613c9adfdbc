"""`relook serve` and `relook mcp`"""

import re
import socket
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from relook.cli.options import answering
from relook.errors import InputError, disk_errors
from relook.settings import data_folder

if TYPE_CHECKING:
    from relook.answering.options import Options

DEFAULT_PORT = 8400
MIN_TOKEN_LENGTH = 8


@answering(without=("model", "kb"))
def serve(
    options: "Options",
    host: Annotated[str, Option(metavar="ADDRESS", help="Any but loopback needs --token.")] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes any free one.")] = DEFAULT_PORT,
    model: Annotated[
        list[str] | None, Option(metavar="NAME", help="A model to offer; the first is the default. Repeat for more.")
    ] = None,
    kb: Annotated[list[Path] | None, Option(metavar="DIR", help="A knowledge base to offer. Repeat for more.")] = None,
    token: Annotated[str | None, Option(envvar="RELOOK_TOKEN", metavar="SECRET", help="Clients must send it.")] = None,
    allow_host: Annotated[list[str] | None, Option(metavar="NAME", help="Another name for this server.")] = None,
    data: Annotated[Path | None, Option(metavar="DIR", help="Where history and study recordings are kept.")] = None,
    workers: Annotated[int, Option(metavar="N", min=1, max=256, help="Requests worked on at once.")] = 4,
    queue: Annotated[int, Option(metavar="N", min=0, help="Requests that may wait; more get 429.")] = 64,
) -> None:
    """Serve the web page, the HTTP API and an OpenAI-compatible endpoint."""
    import uvicorn

    from relook.files.urls import is_loopback
    from relook.web.app import create_app
    from relook.web.jobs import Jobs
    from relook.web.service import Service

    if not token and (not is_loopback(host) or allow_host):
        raise InputError("Other machines could reach this server, so it needs a token. Set RELOOK_TOKEN or --token.")
    if token and not re.fullmatch(rf"[\w.~+/=-]{{{MIN_TOKEN_LENGTH},}}", token, re.ASCII):
        raise InputError(f"The token must be at least {MIN_TOKEN_LENGTH} letters, digits or marks among . ~ + / = - _")
    service = Service.offering(options, model or [], kb or [])
    names = [host, socket.gethostname(), *(allow_host or [])] if token else []
    app = create_app(service, Jobs(workers, queue), data or data_folder(), token, names)
    with disk_errors(f"Cannot listen on {host}, port {port}", "Choose another --port or --host."):
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    address = f"http://{shown}:{listener.getsockname()[1]}" + ("" if token else f"/?key={app.state.key}")
    print(f"relook is at {address}  (Ctrl-C stops it)", file=sys.stderr, flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3)).run([listener])


@answering()
def mcp(
    options: "Options",
    folders: Annotated[
        list[Path] | None, Argument(help="The only folders whose files may be read. The current one by default.")
    ] = None,
) -> None:
    """Give an assistant relook's tools, as an MCP server over stdio."""
    from relook.answering.asker import Asker
    from relook.mcp_server.folders import Folders
    from relook.mcp_server.server import create_server

    create_server(Folders.of(folders or []), Asker(options)).run("stdio")
