from accounts.models import User
from accounts.projects import create_project
from catalog.briefs import save_task
from catalog.clips import set_excluded
from catalog.models import Clip
from tests.support.catalog import fill_project


def places(project):
    clips = Clip.objects.filter(task__project=project, task__hidden=False)
    return sorted(clips.values_list("task__name", "model__name", "sample"))


def test_a_merged_tasks_usable_clips_become_further_samples(project, owner_client):
    filled = fill_project(project, models=2, tasks=2, distinct=True)
    set_excluded(filled.clips[3], True, "cut short", "project-owner")
    owner_client.post(f"/projects/{project.pk}/tasks/{filled.tasks[1].pk}/merge", {"into": "TASK-000"})
    assert places(project) == [
        ("task-000", "model-00", 0),
        ("task-000", "model-00", 1),
        ("task-000", "model-01", 0),
    ]
    assert filled.tasks[1].clips.count() == 2


def test_a_task_is_not_merged_into_itself_or_another_type(project, api):
    task = fill_project(project, models=2, tasks=1).tasks[0]
    fill_project(project, models=2, tasks=1, type="kft")
    path = f"/api/v1/projects/{project.pk}/tasks/{task.pk}/merge"
    assert "no other task" in api.post(path, {"into": "task-000"}).data["detail"]
    assert "of type kft" in api.post(path, {"into": "task-001"}).data["detail"]


def test_a_merged_project_adds_what_the_other_lacks_once(project, owner, api):
    fill_project(project, models=2, tasks=2)
    fill_project(other := create_project("other", owner), models=2, tasks=1)
    for _ in range(2):
        assert api.post(f"/api/v1/projects/{project.pk}/merge", {"into": "other"}).status_code == 204
    assert places(other) == places(project)
    assert other.tasks.get(name="task-001").brief.prompt == "A grey wall, take 001"
    project.refresh_from_db()
    assert project.hidden


def test_one_name_for_two_prompts_merges_nothing(project, owner, owner_client):
    fill_project(project, models=2, tasks=2)
    save_task(other := create_project("other", owner), "task-001", prompt="Something else")
    assert "another prompt" in owner_client.post(f"/projects/{project.pk}/merge", {"into": "other"}).text
    assert other.tasks.count() == 1


def test_nothing_is_merged_into_a_strangers_project(project, api):
    create_project("theirs", User.objects.create_user("outsider"))
    assert api.post(f"/api/v1/projects/{project.pk}/merge", {"into": "theirs"}).status_code == 400
