"""Times one peer on one file, in the peers' own environment: peers.py PEER FILE. Prints JSON.

Every peer starts from a DataFrame of names in memory, and its best warm run counts.
"""

import json
import sys
import time

import numpy as np
import pandas as pd

BOOTSTRAP_ROUNDS = 200


def evalica_fits(votes):
    import evalica

    names = {"model_a": evalica.Winner.X, "model_b": evalica.Winner.Y, "tie": evalica.Winner.Draw}
    votes = votes.assign(winner=votes["winner"].map(names))
    fits = [evalica.newman(task.model_a, task.model_b, task.winner) for _, task in votes.groupby("task")]
    return np.log(fits[0].scores.sort_index().to_numpy())


def arena_rank_board(votes):
    from arena_rank.models.bradley_terry import BradleyTerry
    from arena_rank.utils.data_utils import PairDataset

    dataset = PairDataset.from_pandas(votes)
    result = BradleyTerry(n_competitors=dataset.n_competitors).compute_ratings_and_cis(dataset)
    np.asarray(result["rating_upper"])  # JAX computes on demand.
    return np.asarray(result["ratings"])


def choix_board(votes):
    """choix has neither ties nor intervals: a tie is half a win, and the counts are resampled."""
    import choix

    codes, models = pd.factorize(pd.concat([votes.model_a, votes.model_b]), sort=True)
    outcome = pd.Categorical(votes.winner, ["model_a", "model_b", "tie"]).codes
    size, (a, b) = len(models), codes.reshape(2, -1)
    counts = np.bincount((a * size + b) * 3 + outcome, minlength=size * size * 3)

    def fit(counts, start=None):
        first, second, ties = np.moveaxis(counts.reshape(size, size, 3), 2, 0)
        return choix.ilsr_pairwise_dense(first + second.T + (ties + ties.T) / 2, initial_params=start)

    scores, rng = fit(counts), np.random.default_rng(0)
    rounds = [fit(rng.multinomial(len(votes), counts / len(votes)), scores) for _ in range(BOOTSTRAP_ROUNDS)]
    np.quantile(rounds, [0.025, 0.975], axis=0)
    return scores


if __name__ == "__main__":
    work = {"evalica": evalica_fits, "arena-rank": arena_rank_board, "choix": choix_board}[sys.argv[1]]
    frame, seconds = pd.read_csv(sys.argv[2]), []
    scores = work(frame)
    for _ in range(3):
        start = time.perf_counter()
        work(frame)
        seconds.append(time.perf_counter() - start)
    print(json.dumps({"seconds": min(seconds), "scores": scores.tolist()}))
