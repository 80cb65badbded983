"""A project with one of everything, and the values that fill in the product's URLs for it."""

import io

import polars as pl

from accounts.invitations import invite_member
from accounts.models import User
from accounts.tokens import create_token
from annotation.check_pairs import add_check_pair
from annotation.keys import key_of, open_key_of
from annotation.studies import change_study, create_study
from catalog.models import ClipImport
from catalog.storage import keep
from judging.judges import add_judge
from judging.models import Verdict
from judging.runs import run_judges
from reports.builds import Build
from reports.options import Options
from reports.publishing import publish
from reports.references import store_reference
from tests.support.catalog import fill_project, stored_video
from tests.support.studies import Voter


def furnish(project, owner):
    filled = fill_project(project, models=3, tasks=2, type="flt")
    study = create_study(project, "main", min_watch=0)
    change_study(study, open_link=True)
    voter = Voter(study)
    handle = voter.shown["left"].rpartition("/")[2]
    voter.finish()
    judge = add_judge("pixels", model="baseline:pixels")
    run = run_judges(project, [judge])
    invite_member(project, "researcher")
    ranking = pl.DataFrame({"model": list(filled.quality), "rank": [1.0, 2.0, 3.0], "score": None})
    colleague = User.objects.create_user(f"researcher-in-{project.pk}")
    video, task = stored_video(), filled.tasks[0]
    source = project.sources.create(name="wall.mp4", stored=video.original, duration=1, width=96, height=64)
    candidate = project.candidates.create(name="draft", type="kft", first_frame=task.brief.first_frame)
    generation = project.generations.create(candidate=candidate, sample=0, settings={}, video=video)
    keep(io.BytesIO(b"A report"), report := "reports/first.zip")
    return {
        "candidate_id": candidate.pk,
        "generation_id": generation.pk,
        "source_id": source.pk,
        "annotator_id": voter.annotator.pk,
        "brief_id": task.brief_id,
        "call_id": Verdict.objects.filter(project=project).first().pk,
        "clip_id": filled.clips[0].pk,
        "handle": handle,
        "import_id": ClipImport.objects.create(project=project).pk,
        "invitation_id": project.invitations.get().pk,
        "judge_id": judge.pk,
        "key": key_of(voter.annotator),
        "member_id": project.memberships.create(user=colleague, role="researcher").pk,
        "model_id": filled.models[0].pk,
        "open_key": open_key_of(study),
        "pair_id": add_check_pair(study, "gold", filled.clips[0].pk, filled.clips[1].pk).pk,
        "project_id": project.pk,
        "public_key": (publication := publish(project, "Walls", Options())).key,
        "publication_id": publication.pk,
        "reference_id": store_reference(project, "arena", ranking).pk,
        "report_id": Build.objects.create(project=project, options={}, state="done", file=report).pk,
        "run_id": run.pk,
        "study_id": study.pk,
        "task_id": task.pk,
        "token_id": create_token(owner, "spare")[0].pk,
    }
