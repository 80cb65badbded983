"""A running server with a simulated project, and the ways in. Import this after Django has started."""

import httpx2
from django.test import Client

from accounts.models import User
from accounts.projects import open_project
from accounts.tokens import create_token
from benchmarks.interfaces import data
from catalog.revision import changing
from tests.support.site import answers, wait_until


def _refuse_errors(response):
    assert not response.is_error, (response.url, response.read()[-2000:])


class Lab:
    def __init__(self, site, folder, tasks):
        self.site, self.folder, self.tasks = site, folder, tasks
        scene, self.study = data.fill(tasks)
        self.project, (self.votes, self.verdicts) = scene.project, data.write_tables(scene, folder)
        owner, client, csrf = User.objects.create_superuser("owner"), Client(), "c" * 32
        client.force_login(owner)
        cookies = {"vidjury_session": client.cookies["vidjury_session"].value, "vidjury_csrf": csrf}
        self.browser = self.client(cookies=cookies, headers={"X-CSRFToken": csrf}, follow_redirects=True)
        self.script = self.client(headers={"Authorization": f"Bearer {create_token(owner, 'benchmark')[1]}"})
        self.server = site.start("serve", "--port", site.port)
        wait_until(lambda: answers(f"{site.url}/healthz"))
        # The server loads its libraries and templates on the first visit.
        self.page("results/make-up/", open_project("empty"))

    def client(self, **options):
        hooks = {"response": [_refuse_errors]}
        options |= {"base_url": self.site.url, "timeout": None, "trust_env": False, "event_hooks": hooks}
        return self.site.enter_context(httpx2.Client(**options))

    def page(self, path, project=None, **body):
        address = f"/projects/{(project or self.project).pk}/{path}"
        return self.browser.request("POST" if body else "GET", address, **body)

    def api(self, path, project=None, **body):
        address = f"/api/v1/projects/{(project or self.project).pk}/{path}"
        return self.script.request("POST" if body else "GET", address, **body)

    def forget(self):
        """Makes the server drop what it has read and worked out, as a change to the catalog does."""
        with changing(self.project.pk):
            pass
