"""A leaderboard frozen at a link that needs no account."""

import secrets
from dataclasses import replace

from django.http import HttpRequest
from django.urls import reverse

from accounts.links import absolute_link
from accounts.models import Project
from accounts.names import clean_name
from reports.data import ProjectData
from reports.document import Figure, Table
from reports.formats.data import document_json
from reports.formats.html import Places, document_html
from reports.items import ITEMS
from reports.models import Publication
from reports.options import Options
from reports.results import result

# Named one by one, so that nothing added to the leaderboard becomes public unseen. Task names may be prompts.
PUBLIC_BLOCKS = ("models", "intervals", "win-rates")


def public_link(publication: Publication, request: HttpRequest | None = None) -> str:
    return absolute_link(reverse("reports:public", args=[publication.key]), request)


def publish(project: Project, title: str, options: Options) -> Publication:
    from reports.charts.files import figure_file

    title, whole = (
        clean_name(title, "leaderboard"),
        result(ProjectData(project), ITEMS["leaderboard"], options),
    )
    blocks = [
        block for block in whole.blocks if isinstance(block, Table | Figure) and block.name in PUBLIC_BLOCKS
    ]
    document = replace(whole, title=title, blocks=blocks)
    return Publication.objects.create(
        project=project,
        key=secrets.token_hex(16),
        title=title,
        html=document_html(document, Places()),
        document=document_json(document),
        figures={figure.name: figure_file(figure, "svg", dark=True).decode() for figure in document.figures},
    )
