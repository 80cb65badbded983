"""An annotator at the keyboard."""

BRIGHTNESS = """() => [...document.querySelectorAll(".picture video")].map((video) => {
    const pixel = document.createElement("canvas").getContext("2d");
    pixel.drawImage(video, video.videoWidth / 2, video.videoHeight * 0.75, 1, 1, 0, 0, 1, 1);
    return pixel.getImageData(0, 0, 1, 1).data[1];
})"""


def enter(page, link):
    """Opens the room for the first time in this browser, and dismisses the instructions."""
    page.goto(link)
    page.locator("#instructions").wait_for()
    page.keyboard.press("Enter")
    return page


def wait_until_allowed(page):
    page.locator("#ballot [aria-disabled=false]").first.wait_for()


def wait_until_saved(page):
    page.locator("#saving", has_text="All saved").wait_for()


def vote(page, key):
    wait_until_allowed(page)
    page.keyboard.press(key)
    wait_until_saved(page)


def brightness(page):
    """The grey levels of the left and right clips, as they are on the screen."""
    page.locator("[data-state=ready]").wait_for()
    return page.evaluate(BRIGHTNESS)
