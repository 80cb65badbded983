"""What a researcher and an annotator do to a real site, by its commands and its API."""

import io

import av
import httpx2


def open_study(site, clips_folder):
    """The invitation to a study of the folder's clips."""
    site.run("import", "clips", "lab", clips_folder)
    site.run("study", "create", "lab", "main", "--protocol", "all-pairs", "--min-watch", 0)
    return site.json("study", "invite", "lab", "main", "expert-1")


def leaderboard(site):
    return site.json("leaderboard", "lab", "--study", "main")


def exported(site):
    return site.run("export", "votes", "lab", "--study", "main").stdout


class Annotator(httpx2.Client):
    def __init__(self, site, token):
        headers = {"Authorization": f"Bearer {token}"}
        super().__init__(base_url=site.url, headers=headers, trust_env=False, timeout=60)

    def brightness(self, url):
        with av.open(io.BytesIO(self.get(url).raise_for_status().content)) as video:
            return next(video.decode(video=0)).to_ndarray(format="gray")[32:].mean()

    def ballot(self):
        """A vote for the brighter clip of the next pair, or None at the end."""
        pair = self.get("/api/v1/next").raise_for_status().json()
        if pair.get("done"):
            return None
        choice = max(("left", "right"), key=lambda side: self.brightness(pair[side]))
        return {"assignment": pair["assignment"], "choice": choice}

    def vote(self, limit=None):
        cast = 0
        while cast != limit and (ballot := self.ballot()):
            self.post("/api/v1/votes", json=ballot).raise_for_status()
            cast += 1
        return cast
