from typing import Any

from django import forms
from django.http import QueryDict

from catalog.files.layouts.matching import MAX_SAMPLE
from catalog.files.layouts.terms import Layout
from catalog.models import TaskType, VideoModel

WORK_IT_OUT = ("", "Work it out")


class TaskForm(forms.Form):
    name = forms.CharField()
    type = forms.ChoiceField(choices=TaskType.choices)
    prompt = forms.CharField(required=False, widget=forms.Textarea({"rows": 3}))
    rubric = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 6}),
        help_text="What a good clip must show. Without one, the prompt is the criterion.",
    )
    tags = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="One on each line, as name = value. Results can be sliced by them.",
    )
    first_frame = forms.FileField(required=False, help_text="For the two types that start from a picture.")
    last_frame = forms.FileField(required=False)

    def clean_tags(self) -> dict[str, str]:
        tags = {}
        for line in filter(str.strip, self.cleaned_data["tags"].splitlines()):
            name, equals, value = line.partition("=")
            if not (equals and name.strip()):
                raise forms.ValidationError(f"Write “{line}” as name = value.")
            tags[name.strip()] = value.strip()
        return tags


class OtherModel(forms.ModelChoiceField):
    def label_from_instance(self, model: Any) -> str:
        return str(model.name)


class ModelForm(forms.Form):
    name = forms.CharField()
    hidden = forms.BooleanField(
        required=False, help_text="Leaves it out of studies, runs and results. Nothing is lost."
    )

    def __init__(self, model: VideoModel, data: QueryDict | None) -> None:
        initial = {"name": model.name, "hidden": model.hidden, "merged_into": model.merged_into_id}
        super().__init__(data, initial=initial)
        self.fields["merged_into"] = OtherModel(
            model.project.video_models.filter(merged_into=None).exclude(pk=model.pk).order_by("name"),
            required=False,
            empty_label="Itself",
            label="Counts as",
            help_text="Merges its clips and votes into another model. Choosing Itself undoes that.",
        )


class ImportOptionsForm(forms.Form):
    prompts = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple, label="Prompts")
    layout = forms.ChoiceField(
        required=False, choices=[WORK_IT_OUT, *((way.value, way.value) for way in Layout)]
    )
    index_base = forms.ChoiceField(
        required=False,
        choices=[WORK_IT_OUT, ("0", "0"), ("1", "1")],
        label="The first prompt's file is number",
    )
    samples = forms.ChoiceField(
        required=False,
        choices=[WORK_IT_OUT, ("yes", "Yes"), ("no", "No")],
        label="With no prompts, a name's last number counts samples",
    )
    model = forms.CharField(required=False, label="One model made every clip", help_text="Its name.")
    pattern = forms.CharField(
        required=False,
        max_length=500,
        help_text="For any other layout, as in **/{task}/{model}_seed{sample}.mp4",
    )
    manifest = forms.ChoiceField(required=False, help_text="A table of video_path, model and task.")
    columns = forms.CharField(
        required=False,
        label="Columns of the prompts",
        help_text="If they have other names, as in task=uid; prompt=query.",
    )

    def __init__(self, tables: list[str], *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        choices = [(name, name) for name in tables]
        self.fields["prompts"].choices = choices  # type: ignore[attr-defined]
        self.fields["manifest"].choices = [("", "None"), *choices]  # type: ignore[attr-defined]

    def clean_columns(self) -> list[str]:
        return [pair.strip() for pair in self.cleaned_data["columns"].split(";") if pair.strip()]


class FixForm(forms.Form):
    file = forms.CharField(strip=False)
    model = forms.CharField(required=False)
    task = forms.CharField(required=False, max_length=500)
    sample = forms.IntegerField(min_value=0, max_value=MAX_SAMPLE)
