from typing import Any

from django import forms

from curation.orders import LONGEST_THEME, Options
from curation.steps import RECIPES
from judging.ledger.runs import Terms

DEFAULTS = Options()
GENERATOR = "openrouter:VENDOR/MODEL, or a name from generators.toml."


class ListField(forms.CharField):
    def clean(self, value: Any) -> list[str]:
        return [part.strip() for part in super().clean(value).split(",") if part.strip()]


def _suggesting(datalist: str) -> forms.TextInput:
    return forms.TextInput({"list": datalist, "autocomplete": "off"})


class OrderForm(forms.Form):
    """Shows only the options that its recipe reads."""

    lmm = forms.CharField(
        label="LMM",
        required=False,
        widget=_suggesting("judges"),
        help_text="PROVIDER:MODEL, or a judge's name.",
    )
    theme = forms.CharField(required=False, max_length=LONGEST_THEME, help_text="Optional.")
    count = forms.IntegerField(
        label="Size of the pool", initial=DEFAULTS.count, help_text="The level filter keeps half."
    )
    type = forms.ChoiceField(
        required=False, choices=[("", "Each in turn"), ("kft", "Keyframe"), ("flt", "First and last frame")]
    )
    reasoning = forms.FloatField(label="Share of reasoning tasks", initial=DEFAULTS.reasoning)
    strong = forms.CharField(label="Strong solver", widget=_suggesting("generators"), help_text=GENERATOR)
    weak = forms.CharField(label="Weak solver", widget=_suggesting("generators"))
    models = ListField(widget=_suggesting("generators"), help_text=f"With commas between them: {GENERATOR}")
    samples = forms.IntegerField(initial=DEFAULTS.samples, help_text="Of each task, by each model.")
    aspect_ratios = ListField(required=False, help_text="To draw from. By default 16:9, 9:16.")
    resolutions = ListField(required=False, help_text="By default 720p, 1080p.")
    durations = ListField(required=False, help_text="In seconds. By default 5, 6, 8.")
    tasks = ListField(required=False, help_text="Names, with commas between them. By default all.")
    budget = forms.FloatField(required=False, min_value=0, help_text="US dollars.")
    retry_failed = forms.BooleanField(required=False, label="Try again what failed before")
    resubmit = forms.BooleanField(required=False, label="Send unconfirmed jobs again, and risk paying twice")

    def __init__(self, recipe: str, data: Any) -> None:
        super().__init__(data)
        options = RECIPES[recipe].options
        terms = ["budget", "retry_failed"] if {"lmm", "models"} & set(options) else []
        self.fields = {name: field for name, field in self.fields.items() if name in options + terms}

    def clean_durations(self) -> list[int]:
        return [forms.IntegerField().clean(each) for each in self.cleaned_data["durations"]]

    def terms(self) -> Terms:
        data = self.cleaned_data
        return Terms(data.get("budget"), retry_failed=data.get("retry_failed", False), background=True)


class CandidateForm(forms.Form):
    prompt = forms.CharField(widget=forms.Textarea({"rows": 6}))
    outcome = forms.CharField(
        label="Hidden outcome",
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="For a reasoning task. It goes into the rubric, and never to a generator.",
    )
    rubric = forms.CharField(required=False, widget=forms.Textarea({"rows": 12}))

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for field in self.fields.values():  # An untouched text must not undo what a step wrote meanwhile.
            field.show_hidden_initial = True


class SourceForm(forms.Form):
    file = forms.FileField(label="Video")
    origin = forms.CharField(max_length=2_000, help_text="Its maker or its address.")
    licence = forms.CharField(max_length=2_000, help_text="Such as CC BY 4.0.")


class BundleForm(forms.Form):
    file = forms.FileField(label="Bundle")
