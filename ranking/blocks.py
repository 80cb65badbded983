"""The Davidson likelihood of many cells at once.

Davidson (1970), "On extending the Bradley-Terry model to accommodate ties in paired comparison
experiments". Cells that hold equally many models are stacked, so that one NumPy call serves them all
and a sparse cell costs only what its own models need.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ranking.comparisons import Floats, Ints
from ranking.keys import group_rows
from ranking.tally import Tally

BLOCK_ENTRIES = 2**15  # Matrix entries in one block: small enough for its arrays to stay in the CPU's cache.


@dataclass(frozen=True)
class Block:
    cells: Ints
    places: Ints  # (cells, size + 1): each cell's models in ascending order, then `n_models` for log η.
    judged: Floats  # |P| of each cell.
    # One entry for each pair. A cell's parameters are its models' skills, then log η.
    starts: Ints  # The first pair of each cell.
    rows: Ints  # In the tally.
    slot: Ints
    low: Ints  # Positions in the flattened (cells, size + 1) parameters.
    high: Ints
    upper: Ints  # Positions in the flattened Hessians.
    lower: Ints
    total: Floats
    margin: Floats
    ties: Floats

    @property
    def models(self) -> Ints:
        return self.places[:, :-1]


def make_blocks(tally: Tally) -> list[Block]:
    pairs = len(tally.cell)
    node_cell, node_model = np.tile(tally.cell, 2), np.concatenate([tally.low, tally.high])
    node, example = group_rows(node_cell, node_model)
    node_model = node_model[example]
    sizes = np.bincount(node_cell[example], minlength=tally.n_cells)
    counts = np.bincount(tally.cell, minlength=tally.n_cells)
    first_node, first_pair = np.cumsum(sizes) - sizes, np.cumsum(counts) - counts
    low, high = node[:pairs] - first_node[tally.cell], node[pairs:] - first_node[tally.cell]
    total, margin, ties = tally.total, tally.weights[:, 0] - tally.weights[:, 1], tally.weights[:, 2]

    def block(cells: Ints, size: int) -> Block:
        width, starts = size + 1, np.cumsum(counts[cells]) - counts[cells]
        slot = np.repeat(np.arange(len(cells)), counts[cells])
        rows = np.arange(len(slot)) + (first_pair[cells] - starts)[slot]
        a, b = slot * width + low[rows], slot * width + high[rows]
        models = node_model[first_node[cells, None] + np.arange(size)]
        judged = np.add.reduceat(tally.judged[rows], starts)
        places = np.column_stack([models, np.full(len(cells), tally.n_models)])
        positions = a, b, a * width + high[rows], b * width + low[rows]
        counted = total[rows], margin[rows], ties[rows]
        return Block(cells, places, judged, starts, rows, slot, *positions, *counted)

    blocks = []
    for size in np.flatnonzero(np.bincount(sizes[sizes > 0])).tolist():
        cells = np.flatnonzero(sizes == size)
        parts = min(len(cells), 1 + len(cells) * (size + 1) ** 2 // BLOCK_ENTRIES)
        blocks += [block(part, size) for part in np.array_split(cells, parts)]
    return blocks


def likelihood(block: Block, parameters: Floats) -> tuple[Floats, Floats, Floats]:
    """Each cell's negative log-likelihood, with its gradient and Hessian in (skills, log η)."""
    flat, log_tie = parameters.ravel(), parameters[:, -1]
    half_gap = (flat[block.low] - flat[block.high]) / 2
    norm, slopes = pair_slopes(block, half_gap, np.exp(log_tie)[block.slot])
    loss = np.add.reduceat(block.total * np.log(norm) - block.margin * half_gap, block.starts)
    return loss - np.add.reduceat(block.ties, block.starts) * log_tie, *assemble(block, slopes)


class Slopes(NamedTuple):
    """The derivatives of each pair's negative log-likelihood in its gap and its log η."""

    gap: Floats
    tie: Floats
    gap_gap: Floats
    gap_tie: Floats
    tie_tie: Floats


def pair_slopes(block: Block, half_gap: Floats, tie_weight: Floats) -> tuple[Floats, Slopes]:
    """Also gives the sum of the three outcomes' odds. The pairs are on the last axis."""
    win = np.exp(half_gap)
    lose = 1 / win
    norm = win + lose + tie_weight
    lead, tie = (win - lose) / norm, tie_weight / norm
    expected_ties = block.total * tie
    return norm, Slopes(
        (block.total * lead - block.margin) / 2,
        expected_ties - block.ties,
        block.total * (1 - tie - lead * lead) / 4,
        expected_ties * lead / -2,
        expected_ties * (1 - tie),
    )


def assemble(block: Block, slopes: Slopes) -> tuple[Floats, Floats]:
    """Each cell's gradient and Hessian."""
    cells, width = block.places.shape

    def by_model(values: Floats, high_sign: int) -> Floats:
        low, high = (np.bincount(side, values, cells * width) for side in (block.low, block.high))
        return (low + high_sign * high).reshape(cells, width).astype(np.float64, copy=False)

    gradient = by_model(slopes.gap, -1)
    gradient[:, -1] = np.add.reduceat(slopes.tie, block.starts)
    entries = np.zeros(cells * width * width)
    entries[block.upper] = entries[block.lower] = -slopes.gap_gap
    entries.reshape(cells, -1)[:, :: width + 1] = by_model(slopes.gap_gap, 1)
    hessian = entries.reshape(cells, width, width)
    hessian[:, -1, :] = hessian[:, :, -1] = by_model(slopes.gap_tie, -1)
    hessian[:, -1, -1] = np.add.reduceat(slopes.tie_tie, block.starts)
    return gradient, hessian


def outcome_probabilities(gap: Floats, tie_weight: float | Floats) -> Floats:
    """P(first is better), P(second is better) and P(tie) on a last axis, for skill gaps and η."""
    win = np.exp(np.asarray(gap) / 2)
    odds = np.stack([win, 1 / win, np.broadcast_to(tie_weight, win.shape)], axis=-1)
    return odds / odds.sum(axis=-1, keepdims=True)
