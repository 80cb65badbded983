from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import project_view
from accounts.errors import UserError
from accounts.models import Project
from accounts.names import MAX_NAME_LENGTH
from catalog.files.mapping import column_pairs, label_pairs
from vidjury.uploads.importing import Kind, Upload, import_table

KINDS = {
    Kind.VOTES: "People's votes, as a closed study",
    Kind.VERDICTS: "A judge's verdicts on pairs",
    Kind.SCORES: "A scorer's scores for single clips",
    Kind.REFERENCE: "A reference ranking, such as an arena's",
}
NEXT_PAGE = {Kind.VOTES: "annotation:studies", Kind.REFERENCE: "reports:references"}


def _lines(label: str, placeholder: str, help_text: str) -> forms.CharField:
    widget = forms.Textarea({"rows": 3, "placeholder": placeholder, "spellcheck": "false"})
    return forms.CharField(label=label, required=False, max_length=10_000, widget=widget, help_text=help_text)


class UploadForm(forms.Form):
    kind = forms.ChoiceField(label="The file holds", choices=list(KINDS.items()), widget=forms.RadioSelect)
    file = forms.FileField(
        help_text="CSV, TSV, xlsx, JSON, JSON Lines or Parquet, or a zip of RAVEN's verdicts."
    )
    name = forms.CharField(
        max_length=MAX_NAME_LENGTH, help_text="What to call the study, judge or reference."
    )
    ratings = forms.BooleanField(
        required=False, label="Scores only: they rate aspects from 0 to 1, as in UVE"
    )
    both_orders = forms.BooleanField(
        label="Verdicts only: each pair was judged in both orders", required=False
    )
    columns = _lines(
        "Columns",
        "model_a=system_1\nwinner=pick",
        "Only if your headers differ. One on each line, as ours=yours.",
    )
    labels = _lines(
        "Winner labels", "1=model_a\n0=tie", "Only if your labels differ. One on each line, as yours=ours."
    )

    def upload(self) -> Upload:
        data = self.cleaned_data
        columns, labels = column_pairs(data["columns"].splitlines()), label_pairs(data["labels"].splitlines())
        return Upload(
            Kind(data["kind"]),
            data["file"],
            data["name"],
            columns,
            labels,
            data["both_orders"],
            data["ratings"],
        )


@project_view()
def upload_table(request: HttpRequest, project: Project) -> HttpResponse:
    if request.method != "POST":
        form = UploadForm(initial={"kind": request.GET.get("kind", Kind.VOTES)})
    elif (form := UploadForm(request.POST, request.FILES)).is_valid():
        try:
            receipt = import_table(project, form.upload())
        except UserError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, receipt.summary)
            for note in receipt.notes:
                messages.warning(request, note)
            return redirect(NEXT_PAGE.get(receipt.kind, "judging:judges"), project.pk)
    context = {"project": project, "form": form}
    return render(request, "uploads/table.html", context, status=400 if form.is_bound else 200)
