"""`relook doctor`"""

import platform
from typing import Annotated

from typer import Exit, Option

from relook import __version__
from relook.cli.terminal import printable


def doctor(
    download: Annotated[
        bool, Option("--download", help="Fetch the models, for offline use: 1 GB, or 3.6 GB with [local].")
    ] = False,
    online: Annotated[bool, Option("--online", help="Also try to reach the providers and the model hub.")] = False,
) -> None:
    """Say what is installed, cached and reachable, and what to do next."""
    from relook.cli.checkup import check_all, download_all

    if download:
        download_all()
    print(f"relook {__version__}, Python {platform.python_version()}, {platform.system()} {platform.machine()}")
    is_broken = False
    for heading, checks in check_all(online=online):
        print(f"\n{heading}")
        for check in checks:
            print(printable(f"  {check.state:<7}{check.what}" + (f"\n{'':9}→ {check.advice}" if check.advice else "")))
            is_broken |= check.state == "broken"
    if is_broken:
        raise Exit(1)
