"""The Elo scale: 400 points are odds of ten to one between the two decisive outcomes."""

import math

ELO_CENTRE = 1000.0
ELO_PER_UNIT = 400 / math.log(10)


def elo(score: float) -> float:
    return ELO_CENTRE + ELO_PER_UNIT * float(score)
