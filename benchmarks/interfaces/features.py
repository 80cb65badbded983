"""Each feature yields its interfaces, each with the work to time. What comes between them is not timed."""

from functools import partial

import vidjury
from accounts.projects import open_project
from annotation.keys import key_of
from annotation.people import invite
from benchmarks.interfaces.data import write_clips
from catalog.models import Clip, ImportState
from judging.judges import add_judge
from judging.ledger.calls import chunked
from reports.models import Build
from tests.support.site import Site, wait_until

PAGE, API, COMMAND, PYTHON = INTERFACES = "Page", "API", "Command", "Python"
VOTES_CAST, FILES_PER_REQUEST = 20, 100


def import_clips(lab):
    def upload(send, paths, project, files):
        send(paths[0], project, data={})
        row = project.clip_imports.get()
        pieces, finish, review, start = (f"imports/{row.pk}{path}" for path in paths[1:])

        def reach(state):
            wait_until(lambda: project.clip_imports.filter(state=state).exists(), 600)

        for batch in chunked(files, FILES_PER_REQUEST):
            names = {"path": [f"{file.parent.name}/{file.name}" for file in batch]}
            send(pieces, project, data=names, files=[("file", file.read_bytes()) for file in batch])
        send(finish, project, data={})
        reach(ImportState.READY)
        send(review, project)
        send(start, project, data={})
        reach(ImportState.DONE)

    ways = {
        PAGE: partial(upload, lab.page, ("imports/", "/pieces", "/pieces", "/", "/start")),
        API: partial(upload, lab.api, ("imports", "/files", "/finish", "/plan", "/start")),
        COMMAND: lambda project, files: lab.site.run("import", "clips", project.name, files[0].parents[1]),
    }
    for interface, work in ways.items():
        files = sorted(write_clips(lab.tasks, lab.folder / interface).glob("*/*"))
        yield interface, partial(work, project := open_project(interface), files)
        assert Clip.objects.filter(model__project=project).count() == len(files)


def import_votes(lab):
    files = {"file": ("votes.csv", lab.votes.read_bytes())}
    yield PAGE, lambda: lab.page("tables/", data={"kind": "votes", "name": "by page"}, files=files)
    yield API, lambda: lab.api("tables", data={"holds": "votes", "name": "by API"}, files=files)
    yield COMMAND, lambda: lab.site.run("import", "votes", "paper", lab.votes, "--as", "experts")


def create_study(lab):
    form = {"name": PAGE, "protocol": "raven", "sampling": "seeded", "min_watch": 1, "max_participants": 9}
    form |= {"gold_every": 0, "repeat_every": 0, "tasks_each": 0}
    form |= {"models": list(lab.project.video_models.values_list("pk", flat=True))}
    yield PAGE, lambda: (lab.page("studies/new/"), lab.page("studies/new/", data=form))
    yield API, lambda: lab.api("studies", json={"name": API})
    yield COMMAND, lambda: lab.site.run("study", "create", "paper", COMMAND)
    assert lab.project.studies.filter(name__in=INTERFACES).count() == 3


def vote(lab):
    def cast(client, first, address, pair_of):
        state = client.get(first).json()
        for number in range(VOTES_CAST):
            vote = {"assignment": pair_of(state)["assignment"], "choice": ("left", "right")[number % 2]}
            state = client.post(address, json=vote).json()

    steps = f"/vote/{key_of(invite(lab.study, PAGE))}/steps"
    yield PAGE, partial(cast, lab.client(), steps, steps, lambda state: state["pair"])
    client = lab.client(headers={"Authorization": f"Bearer {key_of(invite(lab.study, API))}"})
    yield API, partial(cast, client, "/api/v1/next", "/api/v1/votes", lambda state: state)


def study_board(lab):
    yield PAGE, lambda: lab.page(f"studies/{lab.study.pk}/board/")
    lab.forget()
    yield API, lambda: lab.api(f"studies/{lab.study.pk}/board")
    yield COMMAND, lambda: lab.site.run("study", "status", "paper", lab.study.name)


def export_votes(lab):
    yield PAGE, lambda: lab.page(f"studies/{lab.study.pk}/votes.csv")
    yield API, lambda: lab.api(f"studies/{lab.study.pk}/votes.csv")
    yield COMMAND, lambda: lab.site.run("export", "votes", "paper", "--study", lab.study.name)


def catalog_grid(lab):
    yield PAGE, lambda: lab.page("clips/")
    yield API, lambda: lab.api("clips")


def judge_plan(lab):
    judge = add_judge("planned", model="openai:gpt-4o")
    yield PAGE, lambda: lab.page(f"runs/new/?judge={judge.pk}").text.index('name="calls"')
    yield API, lambda: lab.api("plans", json={"judges": [judge.pk]})
    yield COMMAND, lambda: lab.site.run("judge", "plan", "paper", "--judge", judge.name)


def result(item, lab):
    yield PAGE, lambda: lab.page(f"results/{item}/?study=experts").text.index('class="result"')
    lab.forget()
    yield API, lambda: lab.api(f"results/{item}?study=experts")
    yield COMMAND, lambda: lab.site.run("results", item, "paper", "--study", "experts")


def on_files(name, lab):
    files = {"rank": [lab.verdicts], "agreement": [lab.votes], "compare": [lab.votes, lab.verdicts]}[name]
    options = {} if name == "agreement" else {"both_orders": True}
    yield COMMAND, lambda: lab.site.run(name, *files, *["--both-orders"] * len(options))
    yield PYTHON, partial(getattr(vidjury, name), *files, **options)


def report(lab):
    def built(send, path, **body):
        send(path, **body)
        builds = lab.project.report_builds
        wait_until(lambda: not builds.filter(state__in=("waiting", "running")).exists(), 600)
        assert builds.latest("pk").state == Build.State.DONE

    yield PAGE, partial(built, lab.page, "reports/", data={"study": "experts"})
    yield API, partial(built, lab.api, "reports", json={"options": {"study": "experts"}})
    yield COMMAND, lambda: lab.site.run("report", "paper", "--study=experts", "--out", lab.folder / "report")


def backup(lab):
    yield COMMAND, lambda: lab.site.run("backup", lab.folder / "backup.zip")


def restore(lab):
    yield COMMAND, lambda: Site(lab.folder / "restored").run("restore", lab.folder / "backup.zip")


SMALL_ONLY = {"Report": report}
FEATURES = {
    "Import clips": import_clips,
    "Import votes": import_votes,
    "Catalog grid": catalog_grid,
    "Create a study": create_study,
    f"Next and vote, {VOTES_CAST} times": vote,
    "Study board": study_board,
    "Export votes": export_votes,
    "Leaderboard": partial(result, "leaderboard"),
    "Judge leaderboard": partial(result, "judges"),
    "Agreement": partial(result, "agreement"),
    "Judge plan": judge_plan,
    "`rank` on verdicts": partial(on_files, "rank"),
    "`agreement` on votes": partial(on_files, "agreement"),
    "`compare` on both": partial(on_files, "compare"),
    "Backup": backup,
    "Restore": restore,
}
