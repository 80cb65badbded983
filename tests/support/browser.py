import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
OWNER, PASSWORD = "lab-owner", "seven plain words"
WINDOW = {"width": 1440, "height": 900}


def find_chromium():
    return os.environ.get("VIDJURY_CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=["--disable-quic"])
        yield browser
        browser.close()


def create_owner(page, link):
    page.goto(link)
    page.get_by_label("Username").fill(OWNER)
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Create the account").click()
    return page
