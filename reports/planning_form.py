"""The planner's questions, as the page and the API take them."""

from dataclasses import fields
from typing import Any

from django import forms
from django.http import QueryDict

from accounts.errors import UserError
from accounts.models import Project
from annotation.choosing import with_clips
from annotation.models import Vote
from annotation.studies import studies_of
from ranking.design.scenario import Scenario
from reports import sources
from reports.data import ProjectData
from reports.document import Document
from reports.options import Options

TIMED_VOTES = 1000


class PlannerForm(forms.Form):
    """What is left blank comes from the project and the pilot, or else is the paper's."""

    pilot = forms.ChoiceField(label="Pilot study", required=False)

    def __init__(self, project: Project, data: QueryDict) -> None:
        super().__init__(data)
        self.project, self.defaults = project, _defaults(project, data.get("pilot", ""))
        pilot: Any = self.fields.pop("pilot")
        for each in fields(Scenario):
            kind, (low, high, label) = (
                forms.IntegerField if each.type is int else forms.FloatField,
                each.metadata.values(),
            )
            self.fields[each.name] = kind(label=label, min_value=low, max_value=high, required=False)
            self.fields[each.name].widget.attrs["placeholder"] = f"{self.defaults[each.name]:g}"
        pilot.choices = [("", "none"), *studies_of(project).values_list("name", "name")]
        self.fields["pilot"] = pilot

    def document(self) -> Document:
        from ranking.design.rehearsal import spreads_of  # SciPy is slow to import.
        from reports.planning import plan_document

        for name, errors in self.errors.items():
            raise UserError(f"{self.fields[name].label}: {errors[0]}")
        given = {
            name: self.cleaned_data[name] for name in self.defaults if self.cleaned_data[name] is not None
        }
        spreads = None
        if name := self.cleaned_data["pilot"]:
            pilot = sources.people(ProjectData(self.project), Options(study=name))
            spreads = pilot.computed("spreads", lambda: spreads_of(pilot.votes))
        return plan_document(Scenario(**self.defaults | given), spreads)


def _defaults(project: Project, pilot: str) -> dict[str, Any]:
    found: dict[str, float] = {}
    if (models := with_clips(project.video_models.all()).count()) > 1:
        found = {"models": models, "tasks": with_clips(project.tasks.all()).count()}
    if study := next((study for study in studies_of(project) if study.name == pilot), None):
        timed = Vote.objects.filter(assignment__study=study, seconds__isnull=False).order_by("-pk")
        if seconds := sorted(filter(None, timed.values_list("seconds", flat=True)[:TIMED_VOTES])):
            found["seconds"] = round(seconds[len(seconds) // 2], 1)
    return {
        each.name: min(
            max(found.get(each.name, getattr(Scenario, each.name)), each.metadata["low"]),
            each.metadata["high"],
        )
        for each in fields(Scenario)
    }
