"""From options to the study or judges that they mean, with defaults for what they leave open."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from annotation.models import Study
from catalog.files.names import word_key
from judging.models import Judge
from ranking.aspects import measures_amount
from ranking.comparisons import Comparisons
from ranking.errors import RankingError
from ranking.methods import Bootstrap, Method, choose
from reports.data import ProjectData, named
from reports.options import Options
from reports.selection import Selection


def people(data: ProjectData, options: Options) -> Selection:
    study = data.study(options.study)
    return _select(
        data, options.but(study=study.name, judge=()), study, (), data.of_study(study).votes.aspects
    )


def judges(data: ProjectData, options: Options, chosen: Sequence[Judge] = ()) -> Selection:
    """These judges, or else those of the options, or else the default jury."""
    chosen, aspects = tuple(chosen or data.jury(options.judge)), set[str]()
    for answers in (data.of_judge(judge).answers for judge in chosen):
        aspects |= (
            set(answers.aspects) if isinstance(answers, Comparisons) else {"", *answers["aspect"].unique()}
        )
    if all(judge.rates for judge in chosen) and all(map(measures_amount, aspects - {""})) and any(aspects):
        aspects.discard("")  # Amounts have no overall score.
    options = options.but(study="", judge=tuple(judge.name for judge in chosen))
    return _select(data, options, None, chosen, sorted(aspects))


def either(data: ProjectData, options: Options) -> Selection:
    by_judges = options.judge or (not options.study and data.judges and not data.first_study)
    return judges(data, options) if by_judges else people(data, options)


def beside(human: Selection, chosen: Sequence[Judge]) -> Selection:
    """These judges on the same slice and aspect as people."""
    options = human.options.but(study="", judge=tuple(judge.name for judge in chosen))
    return Selection(human.data, options, None, tuple(chosen), ())


def each_study(data: ProjectData, options: Options) -> Iterator[Selection]:
    """For a report: the named study or else all that have votes, once for each aspect."""
    for study in [data.study(options.study)] if options.study else data.studies.values():
        if len(data.of_study(study).votes):
            yield from _each_aspect(people(data, options.but(study=study.name)))


def each_source(data: ProjectData, options: Options) -> Iterator[Selection]:
    yield from each_study(data, options)
    if data.judges:
        yield from _each_aspect(judges(data, options, data.jury(options.judge, alike=True)))


def first_aspect(aspects: Sequence[str]) -> str:
    """The overall question if it was asked, and an amount only if there is nothing else."""
    return min(aspects, key=lambda name: (measures_amount(name), name), default="")


def _each_aspect(selection: Selection) -> list[Selection]:
    several = len(selection.aspects) > 1
    each = [selection.but(aspect=aspect) for aspect in selection.aspects] if several else [selection]
    return list(map(_with_intervals, each))


def _with_intervals(selection: Selection) -> Selection:
    """A source that the pair bootstrap does not suit keeps its place in a report, with the default ones."""
    with suppress(RankingError):
        if selection.options.bootstrap != Bootstrap.PAIRS or selection.board:
            return selection
    return selection.but(bootstrap="")


def _select(
    data: ProjectData,
    options: Options,
    study: Study | None,
    chosen: tuple[Judge, ...],
    aspects: Sequence[str],
) -> Selection:
    if options.aspect:
        spelt = [name for name in aspects if word_key(name) == word_key(options.aspect)]
        aspect = spelt[0] if spelt else named(options.aspect, list(filter(None, aspects)), "aspect")
    else:
        aspect = first_aspect(aspects)
    method = choose(Method, options.method or Method.POOLED).value
    return Selection(data, options.but(aspect=aspect, method=method), study, chosen, tuple(aspects))
