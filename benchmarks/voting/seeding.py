"""Invites annotators and stores simulated votes. It runs as a process of its own, in a site's data folder."""

import json
import random
import sys

from vidjury.cli.project import start_in


def multiply_votes(annotator_id: int, copies: list[int]) -> None:
    """Gives other annotators the same assignments and votes, which is far quicker than scheduling them."""
    from django.db import connection, transaction

    from annotation.models import Assignment, Vote

    def columns(table: type[Assignment | Vote], *skipped: str) -> list[str]:
        return [field.column for field in table._meta.concrete_fields if field.name not in skipped]

    asked = ", ".join(f'"{column}"' for column in columns(Assignment, "id", "annotator"))
    answered = ", ".join(f'"{column}"' for column in columns(Vote, "assignment"))
    with transaction.atomic(), connection.cursor() as cursor:
        for copy in copies:
            cursor.execute(
                f"INSERT INTO annotation_assignment (annotator_id, {asked}) "
                f"SELECT %s, {asked} FROM annotation_assignment WHERE annotator_id = %s",
                [copy, annotator_id],
            )
            cursor.execute(
                f"INSERT INTO annotation_vote (assignment_id, {answered}) SELECT copy.id, {answered} "
                "FROM annotation_assignment own JOIN annotation_vote ON assignment_id = own.id "
                "JOIN annotation_assignment copy ON copy.position = own.position "
                "WHERE copy.annotator_id = %s AND own.annotator_id = %s",
                [copy, annotator_id],
            )


def seed(project: str, study: str, names: list[str], voted: int, stored: int) -> dict[str, str]:
    opened = start_in(project)
    from annotation.people import invite, link_of
    from annotation.simulation import simulate_votes
    from annotation.studies import find_study

    found, chance = find_study(opened, study), random.Random(0)
    annotators = [invite(found, name) for name in names]
    if voted:
        for annotator in annotators:
            simulate_votes(annotator, lambda *pair: chance.choice(["left", "right"]), voted)
        multiply_votes(annotators[0].pk, [invite(found, f"copy-{n}").pk for n in range(stored // voted)])
    return {annotator.name: link_of(annotator) for annotator in annotators}


if __name__ == "__main__":
    print(json.dumps(seed(**json.loads(sys.argv[1]))))
