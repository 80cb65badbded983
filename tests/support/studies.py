"""An annotator who votes through the API, and what only the server knows about their pairs."""

from rest_framework.test import APIClient

from annotation.keys import key_of
from annotation.people import invite


class Voter:
    def __init__(self, study, name="expert-1"):
        self.annotator = invite(study, name)
        self.client = APIClient(headers={"Authorization": f"Bearer {key_of(self.annotator)}"})
        self.shown = self.next()

    def next(self):
        response = self.client.get("/api/v1/next")
        assert response.status_code == 200, response.content
        self.shown = response.json()
        return self.shown

    def post(self, path, assignment, **body):
        response = self.client.post(f"/api/v1/{path}", {"assignment": assignment, **body})
        if response.status_code == 200:
            self.shown = response.json()
        return response

    def vote(self, choice=None, **more):
        """By default, for the model whose name comes first. Gives the id that was answered."""
        assignment = self.shown["assignment"]
        response = self.post("votes", assignment, choice=choice or self.better_side(), **more)
        assert response.status_code == 200, response.content
        return assignment

    @property
    def row(self):
        return self.annotator.assignments.select_related("left_model", "right_model").latest("position")

    def better_side(self):
        row = self.row
        return "left" if row.left_model.name < row.right_model.name else "right"

    def finish(self, choice=None):
        votes = 0
        while not self.shown.get("done"):
            self.vote(choice)
            votes += 1
        return votes
