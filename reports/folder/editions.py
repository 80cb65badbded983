"""Which documents a report holds, and what their files are called."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from anyascii import anyascii
from django.utils.text import slugify

from ranking.errors import RankingError
from reports.data import NothingToShow, ProjectData
from reports.document import Document, Link
from reports.items import ITEMS, Item
from reports.options import Options
from reports.results import result

NO_PAIR_BOOTSTRAP = "This design and method do not allow them, so the report gives the default intervals."


@dataclass(frozen=True)
class Edition:
    item: Item
    document: Document
    label: str  # What tells it from the item's other editions.
    stem: str


class Stems:
    """File names that are safe everywhere, and distinct however alike the names behind them are."""

    def __init__(self) -> None:
        self.used = Counter[str]()

    def new(self, *words: str) -> str:
        stem = slugify(anyascii(" ".join(words)).replace("_", " "))[:70].strip("-")
        self.used[stem] += 1
        return stem if self.used[stem] == 1 else f"{stem}_{self.used[stem]}"


@dataclass
class Editions:
    made: dict[Link, Edition] = field(default_factory=dict)
    missing: dict[str, str] = field(default_factory=dict)  # Why an item is not in the report, by its title.
    stems: Stems = field(default_factory=Stems)

    def find(self, link: Link) -> Edition | None:
        return self.made.get(_key(ITEMS[link.item], link.options))

    def add(self, data: ProjectData, item: Item, options: Options) -> Iterator[Edition]:
        wanted: list[Options] = []
        with self._excusing(item.title):
            wanted += item.module.in_report(data, options)
        for chosen in wanted:
            label = _label(item, chosen.only(item.takes))
            with self._excusing(f"{item.title} ({label})" if label else item.title):
                document = result(data, item, chosen)
                edition = Edition(item, document, label, self.stems.new(item.name, label))
                self.made[_key(item, document.options)] = edition
                if item.name == "leaderboard" and chosen.bootstrap != options.bootstrap:
                    self.missing[f"Intervals by pairs ({label})"] = NO_PAIR_BOOTSTRAP
                yield edition

    @contextmanager
    def _excusing(self, title: str) -> Iterator[None]:
        try:
            yield
        except (NothingToShow, RankingError) as error:
            self.missing[title] = str(error)


def _key(item: Item, options: Options) -> Link:
    return Link(item.name, options.only(item.takes).but(bootstrap=""))


def _label(item: Item, options: Options) -> str:
    source = options.study or "judges" * bool(options.judge) * item.either
    if item.name == "profile" and options.judge:  # A report has one for each judge.
        source = options.judge[0]
    details = ", ".join(filter(None, [options.type.upper(), options.aspect, options.reference]))
    return options.model or (f"{source} ({details})" if source and details else source or details)
