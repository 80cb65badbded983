import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.operations.steps import exported, open_study
from tests.support.browser import OWNER, PASSWORD, create_owner
from tests.support.room import enter, vote
from tests.support.site import Site, free_port, wait_until

pytestmark = pytest.mark.slow
CONFIG = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off; client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path unused; uwsgi_temp_path unused; scgi_temp_path unused;
    server {{
        listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
        location /lab/ {{ proxy_pass {upstream}; }}
    }}
}}
"""


@contextmanager
def nginx(folder, port, upstream):
    if not shutil.which("nginx"):
        pytest.skip("nginx is not on PATH")
    certificate = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem"
    )
    subprocess.run(certificate.split(), cwd=folder, check=True, capture_output=True)
    (folder / "nginx.conf").write_text(CONFIG.format(port=port, upstream=upstream))
    with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_until((folder / "nginx.pid").exists)
            yield
        finally:
            process.kill()


@pytest.mark.parametrize("slash", ["", "/"], ids=["sub-path kept", "sub-path cut off"])
def test_one_setting_serves_login_voting_and_clips_under_a_sub_path(
    site, clips_folder, tmp_path, new_page, slash
):
    port = free_port()
    public = site.environment["VIDJURY_PUBLIC_URL"] = f"https://localhost:{port}/lab"
    invitation = open_study(site, clips_folder)
    site.serve()
    with nginx(tmp_path, port, site.url + slash):
        page, failed = new_page(ignore_https_errors=True), []
        page.on("response", lambda reply: reply.status >= 400 and failed.append(reply.url))
        enter(page, invitation["link"])
        for _ in range(3):
            vote(page, "ArrowLeft")

        create_owner(page, site.link)
        page.get_by_role("button", name="Sign out").click()
        page.goto(f"{public}/projects/1/results/")
        page.get_by_label("Username").fill(OWNER)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        expect(page.locator("section#models")).to_be_visible()
        page.get_by_role("link", name="Catalog").click()
        page.wait_for_load_state("networkidle")
    assert not failed
    assert all(cookie["secure"] and cookie["path"].startswith("/lab/") for cookie in page.context.cookies())
    assert len(exported(site).splitlines()) == 1 + 3


def test_the_deployment_check_is_clean_behind_tls(tmp_path):
    site = Site(tmp_path, [sys.executable, "-m", "django"], VIDJURY_PUBLIC_URL="https://localhost")
    checked = site.run("check", "--deploy", "--fail-level", "WARNING", "--settings", "vidjury.settings")
    assert "no issues" in checked.stdout
