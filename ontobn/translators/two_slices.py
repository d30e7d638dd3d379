"""A file's own kind of dynamic network, as nodes called `X_0` and `X_t`."""

from collections.abc import Sequence
from dataclasses import replace

from ontobn.translators.drafts import Draft


def in_slice(node: Draft, time: str, *, parents: Sequence[str] | None = None) -> Draft:
    """A node's copy in slice `0` or `t`. Unless `parents` are given, they are those of the same slice."""
    return replace(
        node,
        id=f"{node.id}_{time}",
        label=f"{node.label or node.id} [{time}]",
        parents=[f"{parent}_{time}" for parent in node.parents] if parents is None else parents,
        properties={},
    )


def side_by_side(first: Sequence[Draft], later: Sequence[Draft]) -> None:
    """Move the later slice to the right of the first, since copies share their positions."""
    across = [node.position[0] for node in (*first, *later) if node.position]
    shift = max(across, default=0) - min(across, default=0) + 200
    for node in later:
        if node.position:
            node.position = node.position[0] + shift, node.position[1]
