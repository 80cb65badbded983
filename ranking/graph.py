"""Which models the votes link. Only a pair with some weight is a link."""

import numpy as np

from ranking.comparisons import Ints, Mask
from ranking.keys import group_rows
from ranking.tally import Tally


def linked_groups(tally: Tally) -> list[Ints]:
    """The sets of models that can share a scale, largest first. A model with no link is in none."""
    links = tally.total > 0
    low, high = tally.low[links], tally.high[links]
    _, distinct = group_rows(low, high)
    labels = _components(tally.n_models, low[distinct], high[distinct])
    groups = [np.flatnonzero(labels == label) for label in np.flatnonzero(np.bincount(labels) > 1)]
    return sorted(groups, key=len, reverse=True)


def cell_graphs(tally: Tally) -> tuple[Ints, Mask]:
    """How many models each cell holds, and whether its own votes link them all."""
    cell = np.tile(tally.cell, 2)
    node, example = group_rows(cell, np.concatenate([tally.low, tally.high]))
    low, high = node.reshape(2, -1)[:, tally.total > 0]
    roots = _components(len(example), low, high) == np.arange(len(example))
    sizes = np.bincount(cell[example], minlength=tally.n_cells)
    return sizes, np.bincount(cell[example][roots], minlength=tally.n_cells) <= 1


def _components(nodes: int, a: Ints, b: Ints) -> Ints:
    """The lowest node of each node's component. SciPy's version takes longer to import than this to run."""
    labels = np.arange(nodes)
    while (apart := labels[a] != labels[b]).any():
        a, b = labels[a[apart]], labels[b[apart]]
        np.minimum.at(labels, np.maximum(a, b), np.minimum(a, b))
        while ((parents := labels[labels]) != labels).any():
            labels = parents
    return labels
