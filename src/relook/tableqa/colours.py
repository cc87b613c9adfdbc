"""A colour as people name it in a question about a chart."""

import colorsys
from collections.abc import Sequence

# Each name's upper bound on the colour wheel, in degrees.
_HUES = (
    (12, "red"),
    (19, "red orange"),
    (38, "orange"),
    (48, "yellow orange gold"),
    (68, "yellow"),
    (165, "green"),
    (190, "teal green blue"),
    (255, "blue"),
    (300, "purple violet"),
    (335, "pink purple"),
    (361, "red"),
)
# Under this spread between the strongest and the weakest channel, no hue is seen.
MIN_CHROMA = 0.09
# Bounds on lightness, from 0 to 1.
BLACK, DARK, BROWN, LIGHT, WHITE = 0.2, 0.33, 0.38, 0.62, 0.95


def colour_name(colour: str) -> str:
    """Return the usual name of `#rrggbb`."""
    usual, shade = _names(colour)[0], _shade(_lightness(colour))
    return f"{shade} {usual}".strip() if usual in ("blue", "green") else usual


def colour_aliases(colours: Sequence[str]) -> list[str]:
    """Every word that may be used for each colour of a chart. Of two blues, one is the light and one the dark."""
    aliases = []
    for colour in colours:
        names, lightness = _names(colour), _lightness(colour)
        kin = [_lightness(other) for other in colours if other != colour and set(names) & set(_names(other))]
        contrast = "light" if kin and lightness > max(kin) else "dark" if kin and lightness < min(kin) else ""
        aliases.append(" ".join([contrast or _shade(lightness), *names]).strip())
    return aliases


def _names(colour: str) -> list[str]:
    channels = _channels(colour)
    hue, lightness, _ = colorsys.rgb_to_hls(*channels)
    chroma, shade = max(channels) - min(channels), _shade(lightness)
    if chroma < MIN_CHROMA:
        return ["black"] if lightness < BLACK else ["white"] if lightness > WHITE else ["gray", "grey"]
    names = next(names for bound, names in _HUES if hue * 360 < bound).split()
    if names[0] in ("orange", "yellow") and lightness < BROWN:
        names.insert(0, "brown")
    if names[0] == "blue" and shade == "dark":
        names += ["navy", "black"] if lightness < BLACK else ["navy"]
    if names[0] == "red" and shade:
        names = ["pink", *names] if shade == "light" else [*names, "brown"]
    return [*names, "gray", "grey"] if chroma < 2 * MIN_CHROMA and lightness > BLACK else names


def _channels(colour: str) -> list[float]:
    return [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]


def _lightness(colour: str) -> float:
    return colorsys.rgb_to_hls(*_channels(colour))[1]


def _shade(lightness: float) -> str:
    return "dark" if lightness < DARK else "light" if lightness > LIGHT else ""
