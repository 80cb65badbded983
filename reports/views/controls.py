"""The menu, and the form that chooses a result's options."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from django.urls import reverse

from accounts.models import Project
from ranking.methods import Bootstrap, Method
from reports.data import ProjectData
from reports.items import ITEMS, VOTES, Item
from reports.options import Options
from reports.slicing import tag_values, type_slices

MOST_TAG_CHOICES = 100
NUMBER_LABELS = {"budget": "Budget, $ per 1,000 pairs", "at_least": "Rated at least", "at_most": "At most"}


@dataclass(frozen=True)
class Entry:
    title: str
    url: str
    current: bool
    section: str = ""


@dataclass(frozen=True)
class Control:
    name: str
    label: str
    chosen: Sequence[str]
    choices: Sequence[tuple[str, str]] = ()
    kind: str = "one"


def item_url(project: Project, name: str, options: Options) -> str:
    item = ITEMS[name]
    if item.either and options.study:
        options = options.but(judge=())
    return reverse("reports:item", args=[project.pk, name]) + options.only(item.takes).query()


def menu(project: Project, current: str, options: Options) -> list[Entry]:
    """Links that keep the study and the slice. Judges are kept only where they mean the same."""
    one_source = current in ITEMS and ITEMS[current].either

    def kept(item: Item) -> Options:
        """An aspect is one source's own, and another may not have it."""
        same_source = "study" in item.takes if options.study else one_source and item.either
        judges = options.judge if item.either == one_source else ()
        return options.only(VOTES).but(judge=judges, aspect=options.aspect * same_source)

    entries = [
        Entry(
            item.title,
            item_url(project, item.name, kept(item)),
            item.name == current,
            item.section,
        )
        for item in ITEMS.values()
        if item.section
    ]
    share = reverse("reports:share", args=[project.pk])
    planner = Entry("Planner", reverse("reports:planner", args=[project.pk]), current == "planner", "Plan")
    return [*entries, planner, Entry("Report and publish", share, current == "share", "Share")]


def sources(data: ProjectData, item: Item, options: Options) -> list[Entry]:
    """A tab for each study, and one for the judges."""
    if not item.either:
        return []
    options = options.but(aspect="", page=1)
    chosen = [(name, options.but(study=name), name == options.study) for name in data.studies]
    if data.judges:
        jury = options.judge or tuple(judge.name for judge in data.jury(()))
        chosen.append(("Judges", options.but(study="", judge=jury), bool(options.judge)))
    return [Entry(title, item_url(data.project, item.name, to), current) for title, to, current in chosen]


def controls(
    data: ProjectData, item: Item, options: Options, choices: Mapping[str, Sequence[str]]
) -> Iterator[Control]:
    """`choices` are the document's. A blank among them stands for all."""
    offered: dict[str, Sequence[str]] = {
        "study": [] if item.either else list(data.studies),
        "method": list(Method),
        "bootstrap": list(Bootstrap),
        "type": ["", *(part.type for part in type_slices(data.tasks, data.tasks))],
        **choices,
    }
    for name in item.takes if data.studies or data.judges else ():
        value = getattr(options, name)
        if name == "tag":
            yield from _tag_controls(data, options)
        elif name in NUMBER_LABELS:
            yield Control(name, NUMBER_LABELS[name], ["" if value is None else f"{value:g}"], kind="number")
        elif name == "judge" and len(data.judges) > 1 and not (item.either and options.study):
            yield Control(name, "Judges", value, [(judge, judge) for judge in data.judges], "several")
        elif len(offered.get(name, ())) > 1:
            labels = [(choice, choice or "all") for choice in offered[name]]
            yield Control(name, "Intervals by" if name == "bootstrap" else name.capitalize(), [value], labels)
        elif value and name != "page":
            for one in value if name == "judge" else [value]:
                yield Control(name, "", [one], kind="hidden")


def _tag_controls(data: ProjectData, options: Options) -> Iterator[Control]:
    for name, values in tag_values(data.tasks).items():
        choices = [("", "all"), *((f"{name}={value}", value) for value in values)]
        chosen = [tag for tag in options.tag if tag.startswith(f"{name}=")]
        if chosen or len(values) <= MOST_TAG_CHOICES:
            yield from (Control("tag", name, [one], choices) for one in chosen or [""])
