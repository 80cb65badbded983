from dataclasses import fields
from typing import Any

from django import forms
from django.utils.text import Truncator

from accounts.models import Project
from annotation.choosing import choose_tasks, project_tags, with_clips
from annotation.models import CheckPair, Protocol, Study
from annotation.protocols import OPENERS
from annotation.studies import FIXED, MAX_WATCH, SETTINGS, has_votes
from catalog.aspects.finding import guidelines_of, title_of
from ranking.scheduling.constants import Constants, read_constants

PROTOCOLS = {
    Protocol.RAVEN: "raven: the most informative pair next, until each ranking settles",
    Protocol.EFFICIENT: "efficient: all annotators share the work, and stop at a precision or a budget",
    Protocol.ALL_PAIRS: "all-pairs: every annotator sees every pair",
}


class Ticks(forms.ModelMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def label_from_instance(self, obj: Any) -> str:
        return Truncator(obj.name).chars(120)


class StudyForm(forms.ModelForm):
    """The settings of a study that exists. It only reads what was typed: `change_study` stores it."""

    protocol = forms.ChoiceField(choices=[(name, PROTOCOLS[Protocol(name)]) for name in OPENERS])
    tasks = Ticks(None)
    models = Ticks(None)
    aspects = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Each is asked in turn while a pair plays on. The first steers the choice of pairs.",
    )
    min_watch = forms.FloatField(
        label="Minimum watch time, in seconds",
        min_value=0,
        max_value=MAX_WATCH,
        help_text="No vote comes sooner.",
    )
    completion_url = forms.URLField(label="Completion link", required=False, assume_scheme="https")
    open_link = forms.BooleanField(
        label="Anyone with the open link may join",
        required=False,
        help_text="It asks for a participant id, or reads Prolific's. Turning it off revokes the link.",
    )

    class Meta:
        model = Study
        fields = [name for name in SETTINGS if name != "constants"]  # Each constant has its own field.
        widgets = {"instructions": forms.Textarea({"rows": 4})}
        labels = {
            "aim": "Aim at",
            "top": "How many are the top",
            "aim_model": "The one model",
            "precision": "Stop at ± this many Elo",
            "vote_budget": "Stop at this many votes",
            "sampling": "Where a model has several clips for a task",
            "four_choices": "Four choices: “both good” and “both bad” in place of “tie”",
            "gold_every": "Votes per gold pair",
            "repeat_every": "Votes per repeat",
            "tasks_each": "Tasks per annotator",
            "max_participants": "Most participants",
        }
        help_texts = {
            "precision": "How far the 95% intervals may reach, on average over the models aimed at.",
            "vote_budget": "With neither, it stops when more votes from those invited would help little.",
            "instructions": "Shown before the first pair. Name no model here.",
            "gold_every": "Choose the pairs under Checks. Each annotator sees each one once.",
            "repeat_every": "An earlier pair comes again with its sides swapped. 0 turns this off.",
            "tasks_each": "Tasks are dealt out in turn. 0 gives everyone every task.",
            "completion_code": "Shown to an annotator who has finished.",
        }

    def __init__(self, project: Project, data: Any, study: Study | None = None) -> None:
        study = study or Study(project=project)
        super().__init__(data, instance=study, initial={"open_link": bool(study.open_nonce)})
        self.project = project
        keys = dict.fromkeys([*study.aspects, *guidelines_of(project)])  # Saving keeps the study's order.
        self.fields["aspects"].choices = [(key, title_of(key)) for key in keys]  # type: ignore[attr-defined]
        offered: dict[str, Any] = {"tasks": project.tasks, "models": project.video_models}
        for name, rows in offered.items():
            field = self.fields[name]
            assert isinstance(field, Ticks)
            field.queryset = rows.filter(clips__replaced=False).distinct().order_by("name")
        aimed: Any = self.fields["aim_model"]
        aimed.queryset = project.video_models.filter(clips__replaced=False).distinct().order_by("name")
        aimed.label_from_instance = Ticks(None).label_from_instance
        self.fields["aim"].required = self.fields["top"].required = False
        self.initial["tasks"] = list(study.tasks.all()) if study.pk else []
        self.initial["models"] = list(
            study.video_models.all() if study.pk else with_clips(project.video_models.all())
        )
        current, self.begun = read_constants(study.constants), bool(study.pk and has_votes(study))
        for constant in fields(Constants):
            kind = forms.IntegerField if constant.type is int else forms.FloatField
            self.fields[constant.name] = kind(
                label=constant.metadata["label"],
                initial=getattr(current, constant.name),
                min_value=constant.metadata["low"],
                max_value=constant.metadata["high"],
                required=False,
                disabled=self.begun,
            )
        for name in set(FIXED) & set(self.fields):
            self.fields[name].disabled = self.begun

    def clean_aim(self) -> str:
        return self.cleaned_data["aim"] or self.initial["aim"]

    def clean_top(self) -> int:
        return self.initial["top"] if self.cleaned_data["top"] is None else self.cleaned_data["top"]

    def constants(self) -> list[forms.BoundField]:
        return [self[constant.name] for constant in fields(Constants)]

    def settings(self) -> dict[str, Any]:
        settings = {
            name: self.cleaned_data[name] for name in (*self.Meta.fields, "tasks", "models", "open_link")
        }
        if not self.begun:
            typed = {constant: self.cleaned_data[constant.name] for constant in fields(Constants)}
            settings["constants"] = {
                c.name: value for c, value in typed.items() if value not in (None, c.default)
            }
        return settings


class NewStudyForm(StudyForm):
    tasks = Ticks(None, required=False, label="Only these tasks")
    tags = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple,
        required=False,
        label="Only tasks with these tags",
        help_text="Values of one tag are alternatives; different tags must all hold.",
    )
    sample = forms.IntegerField(
        min_value=1,
        required=False,
        label="Draw a sample of this many",
        help_text="It keeps the mix of task types, of S, D and K, and of reasoning tasks.",
    )

    def __init__(self, project: Project, data: Any) -> None:
        super().__init__(project, data)
        self.fields["tags"].choices = [(tag, tag) for tag in project_tags(project)]  # type: ignore[attr-defined]

    def settings(self) -> dict[str, Any]:
        chosen = (self.cleaned_data[name] for name in ("tasks", "tags", "sample"))
        return super().settings() | {"tasks": choose_tasks(self.project, *chosen)}


class InviteForm(forms.Form):
    names = forms.CharField(max_length=20_000, label="Names, with commas between")


class CheckPairForm(forms.Form):
    kind = forms.ChoiceField(choices=CheckPair.Kind.choices, label="Use as")
    better = forms.IntegerField(error_messages={"required": "Mark the better clip."})
    worse = forms.IntegerField(error_messages={"required": "Mark the worse clip."})
    tie = forms.BooleanField(required=False, label="The right answer is a tie")
    explanation = forms.CharField(
        widget=forms.Textarea({"rows": 2}),
        required=False,
        help_text="Shown after a practice vote. Sides are random: describe the clips, and name no model.",
    )
