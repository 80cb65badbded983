import stat
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from tests.support.browser import create_owner
from tests.support.site import Site


def test_first_start_makes_a_private_folder_and_a_one_time_owner_link(tmp_path, new_page):
    with Site(tmp_path / "home") as site:
        server = site.serve()
        assert stat.S_IMODE((site.home / "secret").stat().st_mode) == 0o600
        page = new_page()
        create_owner(page, site.link)
        page.get_by_label("Name").fill("<b>first</b>")
        page.get_by_role("button", name="Create").click()
        expect(page.locator("h1")).to_have_text("<b>first</b>")
        with pytest.raises(urllib.error.HTTPError, match="404"):
            urllib.request.urlopen(site.link)

        server.terminate()
        server.wait()
        site.serve()
        assert site.link == f"{site.url}/"
        page.reload()
        expect(page.locator("h1")).to_have_text("<b>first</b>")


def test_pages_are_served_with_a_strict_policy(owner_page, project):
    reply = owner_page.goto(f"/projects/{project.pk}/settings/")
    assert "default-src 'self'" in reply.headers["content-security-policy"]
    assert "unsafe" not in reply.headers["content-security-policy"]
    assert owner_page.evaluate("getComputedStyle(document.body).marginTop") == "0px"
