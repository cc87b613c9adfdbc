"""The user's defaults, from the environment and the config file."""

import os
import tomllib
from pathlib import Path

from relook.errors import InputError
from relook.text.charsets import encoding_of

BUILTIN = "builtin"
STRATEGIES = ("auto", "focus", "seek", "plain", "pipeline")
DEFAULT_WEB_SERVICES = ("wikipedia", "wikidata")
DEFAULT_MAX_TURNS = 5
DEFAULT_MAX_STEPS, DEFAULT_MAX_SECONDS, DEFAULT_MAX_TOKENS = 20, 180.0, 100_000


def variable_value(variable: str) -> str:
    # Quotes survive from `set X="..."` on Windows and from Docker's env files.
    return os.environ.get(variable, "").strip().strip("\"'").strip()


def key_in(variable: str) -> str:
    """It is empty if the variable is not set."""
    if not ((key := variable_value(variable)).isascii() and key.isprintable()):
        raise InputError(f"{variable} holds a line break or another character that no key has. Copy the key again.")
    return key


def config_path() -> Path:
    if named := os.environ.get("RELOOK_CONFIG"):
        return Path(named)
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path("~/.config").expanduser()) / "relook" / "config.toml"


def cache_folder() -> Path | None:
    """None when the user has turned the cache on disk off."""
    if named := os.environ.get("RELOOK_CACHE"):
        return None if named.lower() == "off" else Path(named)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path("~/.cache").expanduser()) / "relook"


def data_folder() -> Path:
    """This folder holds what the user made and would miss: the page's history, and study recordings."""
    return Path(os.environ.get("XDG_DATA_HOME") or Path("~/.local/share").expanduser()) / "relook"


def default_model() -> str:
    if named := os.environ.get("RELOOK_MODEL", "").strip():
        return named
    path = config_path()
    try:
        saved = path.read_bytes()
        model = tomllib.loads(saved.decode(encoding_of(saved)).lstrip("\ufeff")).get("model", BUILTIN)
    except FileNotFoundError:
        return BUILTIN
    except (OSError, ValueError) as error:
        raise InputError(f'{path} cannot be read: {error}. It should hold a line like model = "builtin".') from None
    if not isinstance(model, str):
        raise InputError(f'In {path}, model must be text, like model = "builtin".')
    return model
