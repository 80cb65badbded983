from typing import Any

from django import forms

from accounts.models import Project, User
from catalog.models import Sampling
from judging.designs import DESIGNS, Scope
from judging.finding import judges_of
from judging.judges import LONGEST_INSTRUCTIONS
from judging.ledger.runs import DEFAULT_CONCURRENCY, Terms
from judging.models import Mode
from judging.providers.endpoint import REASONING


def _number(label: str, help_text: str = "") -> forms.FloatField:
    return forms.FloatField(label=label, help_text=help_text, required=False, min_value=0)


class JudgeForm(forms.Form):
    name = forms.CharField(max_length=200)
    model = forms.CharField(
        help_text="openai:, anthropic:, gemini: or openrouter: and the model's name. Keys come from the "
        "server's environment. baseline:pixels needs none."
    )
    base_url = forms.CharField(
        label="Base URL", required=False, help_text="With openai:, any server that speaks Chat Completions."
    )
    mode = forms.ChoiceField(choices=Mode.choices)
    frames = forms.IntegerField(label="Frames of each video", initial=8)
    frame_size = forms.IntegerField(label="Longer side, px", required=False, help_text="Empty for native.")
    sampling = forms.ChoiceField(label="Where a model has several samples", choices=Sampling.choices)
    reasoning = forms.ChoiceField(choices=[(each, each) for each in REASONING])
    temperature = _number("Temperature", "Empty for 0.")
    rationale = forms.BooleanField(label="Ask for a short rationale", required=False)
    native_video = forms.BooleanField(label="Send whole videos in place of frames", required=False)
    instructions = forms.CharField(
        label="Instructions",
        required=False,
        max_length=LONGEST_INSTRUCTIONS,
        widget=forms.Textarea({"rows": 18}),
        help_text="Empty for the mode's built-in ones. The task, the videos and the question follow them.",
    )
    price_input = _number("Input")
    price_output = _number("Output")
    price_cached = _number("Cached input")
    requests_per_minute = forms.IntegerField(required=False)
    tokens_per_minute = forms.IntegerField(required=False)

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not user.is_superuser:
            del self.fields["base_url"]


class NamedChoices(forms.ModelMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def label_from_instance(self, obj: Any) -> str:
        return obj.name


class BudgetForm(forms.Form):
    budget = _number("Budget, $")


class PlanForm(BudgetForm):
    judge = NamedChoices(None, label="Judges", error_messages={"required": "Choose at least one judge."})
    design = forms.ChoiceField(choices=lambda: [(name, name) for name in DESIGNS], required=False)
    first_tasks = forms.IntegerField(label="Only the first … tasks", required=False, min_value=1)
    concurrency = forms.IntegerField(label="Calls at once", required=False, min_value=1)
    batch = forms.BooleanField(label="Use batch APIs: half price, within a day", required=False)
    retry_failed = forms.BooleanField(label="Ask failed calls again", required=False)

    def __init__(self, project: Project, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        judge: Any = self.fields["judge"]
        judge.queryset = judges_of(project).filter(project=None)
        self.fields["concurrency"].widget.attrs["placeholder"] = DEFAULT_CONCURRENCY

    def scope(self) -> Scope:
        return Scope(self.cleaned_data["design"] or "full", first_tasks=self.cleaned_data["first_tasks"])

    def terms(self) -> Terms:
        data = self.cleaned_data
        concurrency = data["concurrency"] or DEFAULT_CONCURRENCY
        return Terms(data["budget"], concurrency, data["batch"], data["retry_failed"], background=True)
