from dataclasses import replace
from typing import Any

from django import forms

from accounts.errors import UserError
from accounts.models import Project, User
from catalog.aspects.finding import guidelines_of, title_of
from catalog.models import Sampling
from judging.designs import DESIGNS, Scope
from judging.finding import judges_of
from judging.judges import LONGEST_INSTRUCTIONS
from judging.ledger.runs import DEFAULT_CONCURRENCY, Terms
from judging.models import Mode
from judging.providers.endpoint import REASONING
from ranking.design.goal import AIM_CHOICES, Goal
from ranking.errors import RankingError

DESIGN_LABELS = {
    "full": "full: every pair",
    "anchors": "anchors: add new models",
    "adaptive": "adaptive: what teaches most",
}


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
    frames = forms.IntegerField(
        label="Frames of each video",
        required=False,
        help_text="Empty for 8; 16 for ratings; 12 for four-way.",
    )
    aspects = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="In the modes that ask about aspects. With none ticked, all 15 built-in ones.",
    )
    short_guidelines = forms.BooleanField(label="Ask each aspect without its description", required=False)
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

    def __init__(self, project: Project, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        aspects: Any = self.fields["aspects"]
        own = self.initial["aspects"] if isinstance(self.initial.get("aspects"), list) else []
        aspects.choices = [(key, title_of(key)) for key in dict.fromkeys([*guidelines_of(project), *own])]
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
    design = forms.ChoiceField(
        choices=[(name, DESIGN_LABELS.get(name, name)) for name in DESIGNS], required=False
    )
    anchors = forms.IntegerField(label="Anchors from each tier", required=False, min_value=1)
    aim = forms.ChoiceField(label="Aim at", choices=AIM_CHOICES, required=False)
    top = forms.IntegerField(label="How many are the top", required=False, min_value=1)
    aim_model = forms.TypedChoiceField(label="The one model", coerce=int, empty_value=None, required=False)
    precision = _number(
        "Stop at ± this many Elo", "The reach of the 95% intervals. Empty: when more calls would help little."
    )
    first_tasks = forms.IntegerField(label="Only the first … tasks", required=False, min_value=1)
    concurrency = forms.IntegerField(label="Calls at once", required=False, min_value=1)
    batch = forms.BooleanField(label="Use batch APIs: half price, within a day", required=False)
    retry_failed = forms.BooleanField(label="Ask failed calls again", required=False)

    def __init__(self, project: Project, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        judge: Any = self.fields["judge"]
        judge.queryset = judges_of(project).filter(project=None)
        aimed: Any = self.fields["aim_model"]
        aimed.choices = [("", "–"), *project.video_models.filter(hidden=False).values_list("pk", "name")]
        for name, default in {"concurrency": DEFAULT_CONCURRENCY, "anchors": 1, "top": Goal.top}.items():
            self.fields[name].widget.attrs["placeholder"] = default

    def scope(self) -> Scope:
        """The fields of the other designs are hidden, and do not count."""
        data = self.cleaned_data
        scope = Scope(data["design"] or "full", first_tasks=data["first_tasks"])
        if scope.design == "adaptive":
            aim = data["aim"] or Goal.aim, data["top"] or Goal.top, data["aim_model"]
            try:
                return replace(scope, goal=Goal(*aim, data["precision"]))
            except RankingError as error:
                raise UserError(str(error)) from None
        return replace(scope, anchors=data["anchors"] or 1) if scope.design == "anchors" else scope

    def terms(self) -> Terms:
        data = self.cleaned_data
        concurrency = data["concurrency"] or DEFAULT_CONCURRENCY
        return Terms(data["budget"], concurrency, data["batch"], data["retry_failed"], background=True)
