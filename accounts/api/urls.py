from django.urls import path

from accounts.api import projects, tokens

app_name = "accounts-api"
urlpatterns = [
    path("tokens", tokens.Tokens.as_view()),
    path("tokens/<int:token_id>", tokens.OneToken.as_view()),
    path("projects", projects.Projects.as_view()),
    path("projects/<int:project_id>", projects.OneProject.as_view()),
    path("projects/<int:project_id>/members", projects.Members.as_view()),
    path("projects/<int:project_id>/members/<int:member_id>", projects.OneMember.as_view()),
    path("projects/<int:project_id>/invitations", projects.MemberInvitations.as_view()),
]
