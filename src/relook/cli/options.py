"""Options that several commands share."""

import inspect
import re
from collections.abc import Callable, Collection, Mapping
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option
from typer.core import TyperCommand

from relook.errors import InputError
from relook.settings import DEFAULT_MAX_SECONDS, DEFAULT_MAX_STEPS, DEFAULT_MAX_TOKENS, DEFAULT_MAX_TURNS

Command = Callable[..., None]
PageOption = Annotated[int | None, Option(metavar="N", help="The page to use, from 1. It is found if not given.")]


def _option(kind: Any, default: object, metavar: str | None, help: str, *flags: str) -> tuple[Any, object]:
    return Annotated[kind, Option(*flags, metavar=metavar, help=help)], default


_MODELS = """builtin (the default: no key, and nothing leaves the machine), openai:<name>, anthropic:<name>,
google:<name>, ollama:<name> or local:<hub id or folder>."""
_STRATEGIES = """focus edits a table or chart; seek uses tools and searches; auto chooses between them.
The baselines are plain (one look) and pipeline (the seek tools in a fixed order)."""
_SERVICES = "Search these instead: wikipedia, wikidata, searxng, brave, google-vision."
_ANSWERING = {
    "model": _option(str | None, None, "NAME", _MODELS),
    "strategy": _option(str, "auto", "NAME", _STRATEGIES),
    "kb": _option(Path | None, None, "DIR", "A knowledge base to search, made by relook kb add."),
    "web": _option(bool, False, None, "Search Wikipedia and Wikidata. Queries leave the machine.", "--web"),
    "web_services": _option(str | None, None, "A,B", _SERVICES),
    "min_confidence": _option(float | None, None, "0-1", "Less sure than this, builtin gives only a best guess."),
    "fallback": _option(str | None, None, "NAME", "A model for the questions that the first leaves unanswered."),
    "faithful": _option(bool, False, None, "focus: only the paper's edits; no zoom, table or cropping.", "--faithful"),
    "max_turns": _option(int, DEFAULT_MAX_TURNS, "N", "focus: after this many actions, the model must answer."),
    "graph": _option(Path | None, None, "FILE", "seek: a transition graph of your own."),
    "examples": _option(Path | None, None, "FILE", "seek: a pool of examples of your own."),
    "max_steps": _option(int, DEFAULT_MAX_STEPS, "N", "seek: the budget of actions."),
    "max_seconds": _option(float, DEFAULT_MAX_SECONDS, "N", "seek: the budget of time."),
    "max_tokens": _option(int, DEFAULT_MAX_TOKENS, "N", "seek: the budget of tokens, in and out."),
}
_LIMITS = {
    "concurrency": _option(int | None, None, "N", "Questions at once: 8 for a remote or fine-tuned model, else 1."),
    "rate": _option(float | None, None, "N", "At most this many requests a minute."),
    "max_cost": _option(float | None, None, "USD", "Stop before the results, with those of earlier runs, cost more."),
    "price": _option(str | None, None, "IN,OUT", "Dollars for a million tokens, for a model with no list price."),
    "ray": _option(str | None, None, "[ADDRESS]", "Run on the Ray cluster there, or on a new local one."),
    "workers": _option(int | None, None, "N", "Ray: how many workers. One a CPU by default, or one a GPU."),
}


class WithOptionalAddress(TyperCommand):
    """Lets `--ray` stand alone, which Typer's options cannot."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        def is_address(word: str) -> bool:
            return word in ("auto", "local") or (":" in word and not word.startswith("-") and not Path(word).exists())

        pairs = zip(args, [*args[1:], ""], strict=False)
        filled = ["--ray=local" if word == "--ray" and not is_address(after) else word for word, after in pairs]
        return super().parse_args(ctx, filled)


def answering(*, only: Collection[str] = _ANSWERING, without: Collection[str] = ()) -> Callable[[Command], Command]:
    """Give a command the flags that say how to answer. It gets them as `options`, an `Options`."""
    return _flags("options", {name: _ANSWERING[name] for name in only if name not in without}, _as_options)


def limited() -> Callable[[Command], Command]:
    """Give a command the flags for running many questions. It gets them as `limits`, a `Limits`."""
    return _flags("limits", _LIMITS, _as_limits)


def _as_options(chosen: dict[str, Any]) -> object:
    from relook.answering.options import Options

    if services := chosen.pop("web_services", None):
        chosen["web"] = services
    return Options(**chosen)


def _as_limits(chosen: dict[str, Any]) -> object:
    from relook.batch.limits import Limits

    if (price := chosen["price"]) is not None:
        if not re.fullmatch(r"\s*\d*\.?\d+\s*,\s*\d*\.?\d+\s*", price):
            raise InputError(f"--price is dollars for a million tokens in and out, such as 2.5,10, not '{price}'.")
        chosen["price"] = tuple(map(float, price.split(",")))
    return Limits(**chosen)


def _flags(
    bundle: str, flags: Mapping[str, tuple[Any, object]], pack: Callable[[dict[str, Any]], object]
) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_flags(**given: Any) -> None:
            packed = pack({name: given.pop(name) for name in flags})
            command(**given, **{bundle: packed})

        parameters = [parameter for name, parameter in inspect.signature(command).parameters.items() if name != bundle]
        parameters += [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=kind, default=default)
            for name, (kind, default) in flags.items()
        ]
        with_flags.__dict__["__signature__"] = inspect.Signature(parameters)
        with_flags.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        del with_flags.__wrapped__
        return with_flags

    return decorate
