import pytest
from playwright.sync_api import expect

from annotation.keys import key_of
from annotation.people import change_annotator
from annotation.studies import change_study
from tests.support.catalog import draw_video
from tests.support.room import brightness, enter, vote, wait_until_allowed, wait_until_saved

STEPS = "**/steps"
ARE_FETCHED = "(urls) => urls.every((url) => performance.getEntriesByName(new URL(url, location)).length)"


def vote_unsaved(page, key, count):
    wait_until_allowed(page)
    page.keyboard.press(key)
    expect(page.locator("#saving")).to_contain_text(f"{count} answer")


def choices(votes):
    return [cast.choice for cast in votes]


def test_votes_cast_offline_are_shown_as_unsaved_and_delivered(client, seat, visit, stored):
    annotator = seat()
    page = visit(annotator)
    upcoming = client.get(f"{annotator.path}steps").json()["upcoming"]["left"]["clips"]
    page.wait_for_function(ARE_FETCHED, arg=[clip["url"] for clip in upcoming])
    page.context.set_offline(True)
    vote_unsaved(page, "ArrowLeft", 1)
    vote_unsaved(page, "ArrowDown", 2)
    expect(page.locator("#trouble")).to_contain_text("kept in this browser")
    assert stored(annotator) == []
    page.context.set_offline(False)
    wait_until_saved(page)
    assert choices(stored(annotator)) == ["left", "tie"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "fault",
    [
        lambda route: route.abort(),
        lambda route: route.fulfill(status=200, body="<h1>Sign in to the Wi-Fi</h1>"),
        lambda route: route.fulfill(status=403, json={"detail": "The proxy's login has expired."}),
        lambda route: route.fetch() and route.abort(),
    ],
    ids=["no network", "captive portal", "proxy login", "reply lost"],
)
def test_waiting_votes_outlast_the_page_and_its_cookies_and_count_once(seat, visit, stored, fault):
    annotator = seat()
    page = visit(annotator)
    wait_until_allowed(page)
    page.route(STEPS, fault)
    vote_unsaved(page, "ArrowLeft", 1)
    vote_unsaved(page, "ArrowRight", 2)
    context = page.context
    page.unroute_all(behavior="ignoreErrors")
    page.close()
    context.clear_cookies()
    tabs = [context.new_page() for _ in range(2)]
    for tab in tabs:
        tab.goto(annotator.path, wait_until="commit")
    for tab in tabs:
        expect(tab.locator("#progress-text")).to_contain_text("2 answered")
        expect(tab.locator("#refusals")).to_be_hidden()
    assert choices(stored(annotator)) == ["left", "right"]


@pytest.mark.slow
def test_an_undo_waits_its_turn_behind_an_unsaved_vote(seat, visit, stored):
    annotator = seat()
    page = visit(annotator)
    first = brightness(page)
    page.route(STEPS, lambda route: route.abort())
    vote_unsaved(page, "ArrowLeft", 1)
    page.keyboard.press("u")
    assert brightness(page) == first
    page.unroute(STEPS)
    vote(page, "ArrowRight")
    assert choices(stored(annotator)) == ["right"]


@pytest.mark.slow
def test_a_second_tab_follows_the_first(seat, visit):
    page = visit(annotator := seat())
    wait_until_allowed(page)
    other = page.context.new_page()
    other.goto(annotator.path)
    vote(other, "ArrowLeft")
    expect(page.locator("#progress-text")).to_contain_text("1 answered")
    assert brightness(page) == brightness(other)


@pytest.mark.slow
def test_a_vote_overtaken_on_another_device_is_shown_until_dismissed(seat, visit, stored):
    annotator = seat()
    laptop, phone = visit(annotator), visit(annotator, has_touch=True)
    wait_until_allowed(laptop)
    phone.get_by_role("button", name="Tie").tap()
    wait_until_saved(phone)
    vote(laptop, "ArrowLeft")
    laptop.reload()
    expect(laptop.locator("#refusals")).to_contain_text(
        "“A is better” was not counted. This pair already has"
    )
    laptop.get_by_role("button", name="Dismiss").click()
    expect(laptop.locator("#refusals")).to_be_hidden()
    assert brightness(laptop) == brightness(phone)
    assert choices(stored(annotator)) == ["tie"]


@pytest.mark.slow
def test_a_new_link_delivers_what_a_withdrawn_one_could_not(seat, visit, stored):
    annotator = seat()
    page = visit(annotator)
    wait_until_allowed(page)
    change_annotator(annotator, revoked=True)
    vote_unsaved(page, "ArrowLeft", 1)
    expect(page.locator("#trouble")).to_contain_text("no longer works")
    change_annotator(annotator, revoked=False)
    page.goto(f"/vote/{key_of(annotator)}/")
    wait_until_saved(page)
    assert choices(stored(annotator)) == ["left"]


@pytest.mark.slow
def test_a_pause_keeps_the_vote_on_the_screen_and_the_room_opens_again(seat, visit, stored):
    annotator = seat()
    page = visit(annotator)
    wait_until_allowed(page)
    change_study(annotator.study, status="paused")
    vote(page, "ArrowLeft")
    expect(page.get_by_role("heading", name="The study is paused")).to_be_visible()
    change_study(annotator.study, status="open")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    vote(page, "ArrowRight")
    assert choices(stored(annotator)) == ["left", "right"]


@pytest.mark.slow
def test_voting_works_where_the_browser_refuses_storage(seat, live, new_page, stored):
    annotator, page = seat(), new_page(base_url=live)
    page.add_init_script(
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('denied'); }})"
    )
    wait_until_allowed(enter(page, annotator.path))
    page.route(STEPS, lambda route: route.abort())
    vote_unsaved(page, "ArrowLeft", 1)
    expect(page.locator("#trouble")).to_contain_text("only while this page stays open")
    page.unroute(STEPS)
    wait_until_saved(page)
    assert choices(stored(annotator)) == ["left"]


@pytest.mark.slow
def test_a_vote_outlasts_a_killed_server(site, new_page, tmp_path):
    for model in range(3):
        draw_video(tmp_path / "clips" / f"model-{model}" / "wall.mp4", model / 2)
    site.run("import", "clips", "trial", tmp_path / "clips")
    site.run("study", "create", "trial", "blind")
    key = site.json("study", "invite", "trial", "blind", "expert-1")["token"]
    server = site.serve()
    page = enter(new_page(), f"{site.url}/vote/{key}/")
    wait_until_allowed(page)
    server.kill()
    server.wait()
    vote_unsaved(page, "ArrowDown", 1)
    site.serve()
    wait_until_saved(page)
    vote(page, "ArrowDown")
    assert site.run("export", "votes", "trial", "--study", "blind").stdout.count(",tie") == 2
