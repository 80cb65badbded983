from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse

from accounts.models import Project


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    Project.objects.exists()  # Fails if the database does.
    return JsonResponse({"status": "ok"})
