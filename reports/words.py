"""The most frequent words of some prompts."""

import re
from collections import Counter
from collections.abc import Iterable

STOP_WORDS = frozenset(
    """a about above across after again against all along also an and any are around as at be been before
    behind being below between both but by can do does down during each for from has have he her here him his
    how if in into is it its itself more most must no nor not of off on once one only onto or other our
    out over own she should so some such than that the their them then there these they this those
    through throughout to too toward towards under until up upon very was we were what when where
    which while who whose will with within without you your""".split()  # noqa: SIM905
)
# Chinese and Japanese have no spaces, so each two neighbouring characters count as a word.
WORD = re.compile(r"(?=([\u3040-\u30ff\u3400-\u9fff]{2}))|([^\W\d_\u3040-\u30ff\u3400-\u9fff]{2,})")


def frequent_words(prompts: Iterable[str], most: int) -> list[tuple[str, int]]:
    """A plural counts with its singular, where that occurs too."""
    words = (pair or word for prompt in prompts for pair, word in WORD.findall(prompt.casefold()))
    spelt, counts = Counter(word for word in words if word not in STOP_WORDS), Counter[str]()
    for word, count in spelt.items():
        stems = word.removesuffix("s"), re.sub("(?<=[sxh])es$", "", word), re.sub("ies$", "y", word)
        counts[min((stem for stem in stems if stem in spelt), key=len, default=word)] += count
    return sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))[:most]
