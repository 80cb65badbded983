"""From the words in a winner column to outcomes. An unknown word is never a tie."""

from collections.abc import Mapping

import polars as pl

from accounts.errors import UserError
from catalog.files.names import name_key, word_key
from catalog.files.table import Table

# In the order of `ranking.comparisons.Outcome`.
WINNERS = ("model_a", "model_b", "tie", "both_good", "both_bad", "unanswered")
BY_NAME = "name"
ANY_OTHER = "*"

SPELLINGS = {
    "model_a": "a, left, first, leftvote, a is better, left is better, a>b, [[a>b]], better, 更好",
    "model_b": "b, right, second, rightvote, b is better, right is better, b>a, [[b>a]], worse, 更差",
    "tie": "draw, equal, same, tievote, a=b, [[a=b]], similar, comparable, 相近, 相似",
    "both_good": "same good, a=b=good, [[a=b=good]], tie (bothgood)",
    "both_bad": "same bad, a=b=bad, [[a=b=bad]], tie (bothbad), bothbad_vote",
    "unanswered": "skip, skipped",
}
USUAL = {word_key(word): winner for winner, words in SPELLINGS.items() for word in words.split(", ")}


def resolve_winners(table: Table, frame: pl.DataFrame, labels: Mapping[str, str]) -> pl.DataFrame:
    """Replace each label with one of WINNERS. A label may also be the name of one of its row's models."""
    certain = {word_key(winner): winner for winner in WINNERS} | _checked(labels)
    words = frame["winner"].unique().to_list()
    sure = {word: certain[key] for word in words if (key := word_key(word)) in certain}
    usual = {word: USUAL[key] for word in words if (key := word_key(word)) in USUAL and word not in sure}
    models = {name_key(model): model for side in WINNERS[:2] for model in frame[side].unique()}
    names = {
        w: models[name_key(w)] for w in words if name_key(w) in models and sure.get(w, BY_NAME) == BY_NAME
    }

    def translate(words: dict[str, str]) -> pl.Expr:
        return pl.col("winner").replace_strict(words, default=None, return_dtype=pl.String)

    meaning = translate({word: winner for word, winner in (sure | usual).items() if winner != BY_NAME})
    if names:
        named = translate(names)
        side = pl.coalesce(pl.when(named == pl.col(column)).then(pl.lit(column)) for column in WINNERS[:2])
        meaning = _names_or_sides(table, frame, side, meaning, translate(usual))
    frame = frame.with_columns(meaning=meaning.fill_null(pl.lit(certain.get(ANY_OTHER), pl.String)))
    table.refuse(frame, pl.col("meaning").is_null(), lambda row: _unknown(row["winner"]))
    return frame.with_columns(winner="meaning").drop("meaning")


def _names_or_sides(
    table: Table, frame: pl.DataFrame, named: pl.Expr, word: pl.Expr, usual: pl.Expr
) -> pl.Expr:
    """With models called A and B, the label `A` could be a name or a side. The other rows must tell."""
    only_names, only_sides = frame.select(
        names=(named.is_not_null() & word.is_null()).any(),
        sides=(named.is_null() & usual.is_in(WINNERS[:2])).any(),
    ).row(0)
    if only_names == only_sides:
        table.refuse(
            frame,
            named != word,
            lambda row: (
                f"the winner {row['winner']!r} could be a model's name or a side. Say which, with "
                f"--label '{row['winner']}={BY_NAME}' or "
                f"--label '{row['winner']}={USUAL[word_key(row['winner'])]}'."
            ),
        )
    return pl.coalesce(word, named) if only_sides else pl.coalesce(named, word)


def _checked(labels: Mapping[str, str]) -> dict[str, str]:
    meanings = {word_key(winner): winner for winner in (*WINNERS, BY_NAME)}
    checked = {}
    for label, meaning in labels.items():
        if word_key(meaning) not in meanings:
            raise UserError(f"The label {label!r} cannot mean {meaning!r}. Choose from {', '.join(WINNERS)}.")
        checked[word_key(str(label))] = meanings[word_key(meaning)]
    if checked.get(ANY_OTHER, "unanswered") != "unanswered":
        raise UserError(
            f"The label {ANY_OTHER!r} stands for every unknown one, and can only mean unanswered."
        )
    return checked


def _unknown(label: str) -> str:
    if not label:
        return "winner is empty. Fill it in, or count such rows as unanswered with --label =unanswered."
    return (
        f"the winner {label[:80]!r} is not a known label, nor one of the row's models. Use "
        f"{', '.join(WINNERS[:5])}, or say what it means, as in --label '{label[:80]}=model_a'."
    )
