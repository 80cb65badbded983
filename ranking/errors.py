class RankingError(ValueError):
    """The comparisons cannot give the result that was asked for. The message is written for the user."""
