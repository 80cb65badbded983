from django.contrib.auth.views import LogoutView
from django.urls import include, path

from accounts.views import account, projects, sign_in

app_name = "accounts"
settings = [
    path("", projects.project_settings, name="settings"),
    path("rename/", projects.rename, name="rename"),
    path("hide/", projects.hide, name="hide"),
    path("delete/", projects.delete, name="delete"),
    path("invitations/", projects.invite, name="invite"),
    path("invitations/<int:invitation_id>/revoke/", projects.revoke_invitation, name="revoke-invitation"),
    path("members/<int:member_id>/", projects.change_member, name="member"),
]
urlpatterns = [
    path("", projects.projects, name="projects"),
    path("login/", sign_in.Login.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("welcome/<slug:secret>/", sign_in.invitation, name="invitation"),
    path("account/", account.account, name="account"),
    path("account/password/", account.password, name="password"),
    path("account/tokens/<int:token_id>/revoke/", account.revoke_token, name="revoke-token"),
    path("projects/<int:project_id>/settings/", include(settings)),
]
