"""Gather linked things into groups."""

from collections.abc import Iterable, Sequence


def groups_of(members: Iterable[int], links: Iterable[Sequence[int]]) -> list[list[int]]:
    """Return the groups in the order of their first members. A link to one that is not a member is ignored."""
    leaders = {member: member for member in members}

    def leader(member: int) -> int:
        while leaders[member] != member:
            leaders[member] = leaders[leaders[member]]
            member = leaders[member]
        return member

    for one, other in links:
        if one in leaders and other in leaders:
            leaders[leader(one)] = leader(other)
    groups: dict[int, list[int]] = {}
    for member in leaders:
        groups.setdefault(leader(member), []).append(member)
    return list(groups.values())
