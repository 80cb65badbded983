"""How API requests prove who makes them."""

from django.http import HttpRequest
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from starlette.requests import HTTPConnection

from accounts.models import User
from accounts.tokens import user_of_token


def bearer_secret(request: HttpRequest | Request | HTTPConnection) -> str:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    return str(secret).strip() if scheme.lower() == "bearer" else ""


class BearerToken(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        if not (secret := bearer_secret(request)):
            return None
        if not (user := user_of_token(secret)):
            raise AuthenticationFailed("This token is unknown or has been revoked.")
        return user, None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerTokenScheme(OpenApiAuthenticationExtension):
    target_class = BearerToken
    name = "researcherToken"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
