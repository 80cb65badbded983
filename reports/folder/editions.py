"""Which documents a report holds, and what their files are called."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from anyascii import anyascii
from django.utils.text import slugify

from ranking.errors import RankingError
from reports.data import NothingToShow, ProjectData
from reports.document import Document, Link
from reports.items import ITEMS, Item
from reports.options import Options
from reports.results import result

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Edition:
    item: Item
    document: Document
    label: str  # What tells it from the item's other editions.
    stem: str


@dataclass
class Editions:
    made: dict[Link, Edition] = field(default_factory=dict)
    missing: dict[str, str] = field(default_factory=dict)  # Why an item is not in the report, by its title.

    def find(self, link: Link) -> Edition | None:
        return self.made.get(_key(ITEMS[link.item], link.options))


class Stems:
    """File names that are safe everywhere, and distinct however alike the names behind them are."""

    def __init__(self) -> None:
        self.used = Counter[str]()

    def new(self, *words: str) -> str:
        stem = slugify(anyascii(" ".join(words)).replace("_", " "))[:70].strip("-")
        self.used[stem] += 1
        return stem if self.used[stem] == 1 else f"{stem}_{self.used[stem]}"


def _key(item: Item, options: Options) -> Link:
    return Link(item.name, options.only(item.takes).but(bootstrap=""))


def _label(item: Item, options: Options) -> str:
    source = options.study or "judges" * bool(options.judge) * item.either
    parts = [
        source,
        options.type.upper(),
        options.aspect,
        options.reference,
        options.model * (item.name == "model"),
    ]
    return ", ".join(filter(None, parts))


def make_editions(data: ProjectData, options: Options, progress: Progress) -> Editions:
    editions, stems = Editions(), Stems()
    for done, item in enumerate(ITEMS.values()):
        progress(done, 2 * len(ITEMS))
        wanted: list[Options] = []
        try:
            wanted += item.module.in_report(data, options)
        except (NothingToShow, RankingError) as error:
            editions.missing[item.title] = str(error)
        for chosen in wanted:
            try:
                document = result(data, item, chosen)
            except (NothingToShow, RankingError) as error:
                label = _label(item, chosen.only(item.takes))
                editions.missing[f"{item.title} ({label})" if label else item.title] = str(error)
            else:
                label = _label(item, document.options)
                editions.made[_key(item, document.options)] = Edition(
                    item, document, label, stems.new(item.name, label)
                )
    return editions
