"""Put things into groups: neighbours into chains, linked things into sets, boxes into areas, and matches into pairs."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from relook.geometry import Box

One = TypeVar("One")
Other = TypeVar("Other")


def chains_of(items: Iterable[One], joins: Callable[[list[One], One], bool]) -> list[list[One]]:
    """Split a sequence. `joins` says whether an item belongs to the chain that ends just before it."""
    chains: list[list[One]] = []
    for item in items:
        if chains and joins(chains[-1], item):
            chains[-1].append(item)
        else:
            chains.append([item])
    return chains


def merged(boxes: Iterable[tuple[Box, bool]], share: float) -> list[Box]:
    """Join each box to the first area that it overlaps by this share. A flag says if it may start a new area."""
    areas: list[Box] = []
    for box, may_start in boxes:
        if met := next((area for area in areas if area.overlaps(box, share)), None):
            areas[areas.index(met)] = Box.around([met, box])
        elif may_start:
            areas.append(box)
    return areas


def cheapest_first(offers: Iterable[tuple[float, One, Other]]) -> dict[One, Other]:
    """Match things one to one. Each offer is a cost and a pair, and is taken if both of the pair are still free."""
    pairs: dict[One, Other] = {}
    taken: set[Other] = set()
    for _, one, other in sorted(offers, key=lambda offer: offer[0]):
        if one not in pairs and other not in taken:
            pairs[one] = other
            taken.add(other)
    return pairs


def groups_of(count: int, links: Iterable[Sequence[int]]) -> list[list[int]]:
    """Group the numbers below `count` by the links between them. The groups are in the order of their first members."""
    leaders = list(range(count))

    def leader(member: int) -> int:
        while leaders[member] != member:
            leaders[member] = leaders[leaders[member]]
            member = leaders[member]
        return member

    for one, other in links:
        leaders[leader(one)] = leader(other)
    groups: dict[int, list[int]] = {}
    for member in range(count):
        groups.setdefault(leader(member), []).append(member)
    return list(groups.values())
