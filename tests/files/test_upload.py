import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation.models import Vote


def file():
    return SimpleUploadedFile("week 1.csv", b"one;two;winner\nx;y;<b>\n")


def test_the_page_names_the_fault_and_takes_a_mapping(owner_client, project):
    page = reverse("uploads:table", args=[project.pk])
    fields = {"kind": "votes", "name": "lab", "columns": "model_a=one\r\nmodel_b=two"}
    refused = owner_client.post(page, {**fields, "file": file()})
    assert refused.status_code == 400
    assert "week 1.csv, row 2: the winner &#x27;&lt;b&gt;&#x27;" in refused.text
    done = owner_client.post(page, {**fields, "file": file(), "labels": "<b>=model_b"}, follow=True)
    assert "Imported the study" in done.text
    assert Vote.objects.get().choice == "right"


def test_the_api_imports_once(api, project):
    def post(**fields):
        body = {"holds": "votes", "name": "lab", "file": file(), "columns": ["model_a=one", "model_b=two"]}
        return api.post(f"/api/v1/projects/{project.pk}/tables", body | fields, format="multipart")

    assert "week 1.csv, row 2" in post().json()["detail"]
    first, again = post(labels=["<b>=tie"]), post(labels=["<b>=tie"])
    assert (first.status_code, again.status_code) == (201, 200)
    assert first.json()["ids"] == again.json()["ids"] == [project.studies.get().pk]
    assert Vote.objects.get().choice == "tie"


@pytest.mark.parametrize("kind", ["verdicts", "scores", "reference"])
def test_the_page_leads_to_what_was_imported(owner_client, project, kind):
    text = b"task,model,score,model_a,model_b,winner\nt,x,1,x,y,tie\nt,y,2,y,x,tie\n"
    fields = {"kind": kind, "name": "from outside", "file": SimpleUploadedFile("f.csv", text)}
    page = owner_client.post(reverse("uploads:table", args=[project.pk]), fields, follow=True)
    assert page.status_code == 200
    assert page.text.count("from outside") > 1
