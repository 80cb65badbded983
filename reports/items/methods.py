"""A methods paragraph for a paper, from the project's own settings and counts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from annotation.models import Protocol, Study
from catalog.models import TaskType
from judging.models import Judge, Mode
from judging.results import designs_of
from ranking.agreement import reliability
from ranking.errors import RankingError
from ranking.methods import Method
from ranking.phrases import counted, listed
from ranking.scheduling.constants import read_constants
from reports import sources
from reports.data import NothingToShow, ProjectData
from reports.document import Document, Kind, Text, show
from reports.options import Options
from reports.selection import Selection

PER_TASK = "a Davidson model of each task"
ESTIMATORS = {
    Method.POOLED: (
        "one hierarchical Davidson model, in which a model's skill on a task is its level plus a deviation"
    ),
    Method.FLAT: "one Davidson model of all comparisons",
    Method.RAVEN: f"{PER_TASK}, taking each model's mean over tasks less its standard deviation",
    Method.CONSENSUS: f"{PER_TASK} and annotator, averaged over annotators and then over tasks",
    Method.BRADLEY_TERRY: (
        "a Bradley–Terry model of each task with ties split, taking the mean less the deviation"
    ),
    Method.FULL_TRUST: f"{PER_TASK} with every verdict at full weight, taking the mean less the deviation",
    Method.CONFIDENT_ONLY: f"{PER_TASK} from confident verdicts only, taking the mean less the deviation",
}


def in_report(data: ProjectData, options: Options) -> list[Options]:
    return [options]


def build(data: ProjectData, options: Options) -> Document:
    chosen = [
        one
        for one in sources.each_source(data, options)
        if one.options.aspect == sources.first_aspect(one.aspects)
    ]
    if not chosen:
        raise NothingToShow("There are no votes or verdicts to describe yet.")
    texts = [Text("Benchmark", _benchmark(data))] * bool(data.tasks)
    for one in chosen:
        sentences = _people(one, one.study) if one.study else _judges(one, one.judges)
        title = f"People: {one.study.name}" if one.study else "Judges"
        texts.append(Text(title, " ".join([*sentences, *_scoring(one), *one.notes])))
    return Document(
        "Methods",
        options,
        "Written from this project's settings and counts, to edit into a paper.",
        blocks=texts,
    )


def _benchmark(data: ProjectData) -> str:
    types = Counter(task.type for task in data.tasks.values())
    parts = [f"{types[kind]:,} {str(label).lower()}" for kind, label in TaskType.choices if kind in types]
    return (
        f"The benchmark has {counted(len(data.tasks), 'task')} "
        f"({', '.join(parts)}). It was evaluated with VidJury."
    )


def _people(chosen: Selection, study: Study) -> Iterator[str]:
    votes = chosen.votes
    answered, raters = int(votes.answered.sum()), sum(map(bool, votes.raters))
    who = counted(raters, f"{'simulated ' * study.simulated}annotator") if raters else "Unnamed annotators"
    tasks = f" and {counted(len(votes.tasks), 'task')}" if votes.names_tasks else ""
    yield f"{who} cast {counted(answered, 'vote')} on {counted(len(votes.models), 'model')}{tasks}."
    if study.imported:
        yield "The votes were collected elsewhere and imported."
    else:
        answers = "either video, both good or both bad" if study.four_choices else "either video or a tie"
        yield f"Each pair was shown blind, on random sides, and the answer was {answers}."
    if study.protocol == Protocol.RAVEN:
        c = read_constants(study.constants)
        yield (
            "Following RAVEN-Eval, all annotators began each task with the "
            f"same {c.cold_start_rounds} round-robin "
            f"rounds, after which TrueSkill (μ = {c.mu:g}, σ = {c.sigma:.3g}, "
            f"β = {c.beta:.3g}) chose each one's next "
            "pair. A task ended when the last three rankings, refitted "
            f"every {c.refit_every} votes, agreed above "
            f"SRCC {c.stop_srcc:g} with a mean σ of at most {c.stop_sigma:g}, or when no pair was left."
        )
    elif votes.thin:
        yield (
            "All annotators shared one posterior, and each was dealt the pairs expected to narrow it most, "
            "but for a few random ones that two annotators both saw."
        )
    elif not study.imported:
        yield f"Pairs were chosen by the protocol {study.protocol}."
    if excluded := study.annotators.filter(excluded=True).count():
        yield f"The votes of {counted(excluded, 'further annotator')} were excluded."
    if (found := reliability(votes)).alpha is None:
        yield "Krippendorff's α is undefined for these votes."
    else:
        alpha, low, high = (show(value, Kind.RATIO) for value in (found.alpha, found.ci_low, found.ci_high))
        kind = "random, shared" if votes.thin else "cold-start" if votes.cold_start.any() else "shared"
        units = counted(found.units, f"{kind} pair")
        yield f"Krippendorff's nominal α was {alpha} (95% interval {low} to {high}) over {units}."


def _judges(chosen: Selection, judges: Sequence[Judge]) -> Iterator[str]:
    answered = sum(chosen.data.of_judge(judge).tally.answered for judge in judges)
    noun = "score" if chosen.gives_scores else "verdict"
    yield f"{counted(len(judges), 'judge')} gave {counted(answered, noun)}: {'; '.join(map(_judge, judges))}."
    if any(not judge.is_imported for judge in judges):
        yield "No judge that was run here was told the models' names."
    if chosen.gives_scores:
        return
    if chosen.votes.thin:
        yield "Pairs and judges were chosen in rounds, for what they were expected to teach per dollar."
    if "anchors" in designs_of(chosen.data.project, judges):
        yield "Models that came later were added through anchors from each tier, as in RAVEN-Eval."
    if judges[0].both_orders:
        yield "A judge saw each of its pairs in both orders. A verdict is confident when the two agree."
        if not chosen.is_fitted_thinly:
            yield (
                "Any other counts half for each video. "
                "A pair is weighted by the share of its judges that are confident."
            )


def _judge(judge: Judge) -> str:
    if judge.is_imported or judge.is_baseline:
        return f"{judge.name} ({'imported' if judge.is_imported else 'a baseline that measures the pixels'})"
    seen = "the video itself" if judge.native_video else f"{judge.frames} frames of each video"
    seen += f" at up to {judge.frame_size} pixels" if judge.frame_size else ""
    asked = "no rubric" if judge.mode == Mode.NO_RUBRIC else "with the rubric"
    if judge.aspects:
        length = "short" if judge.short_guidelines else "full"
        asked = f"{counted(len(judge.aspects), 'aspect')} as in UVE, mode {judge.mode}, {length} guidelines"
    settings = [judge.model_id, seen, asked]
    settings += [f"reasoning effort {judge.reasoning}"]
    settings += [] if judge.temperature is None else [f"temperature {judge.temperature:g}"]
    return f"{judge.name} ({listed(settings)})"


def _scoring(chosen: Selection) -> Iterator[str]:
    with suppress(RankingError):
        board = chosen.board
        yield f"Models were scored by {ESTIMATORS[board.method]} ({board.method}), on the Elo scale."
        if chosen.is_fitted_thinly:
            rater, scale = ("annotator", "all pairs") if chosen.study else ("judge", "a full run")
            yield (
                f"The fit integrated over each task's and {rater}'s deviations by expectation propagation, "
                f"on the scale of {scale}."
            )
        yield from (board.interval_note, *board.notes)
