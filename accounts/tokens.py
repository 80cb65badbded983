"""Secrets that are shown once and stored as digests."""

import hashlib
import secrets

from accounts.models import Token, User
from accounts.names import clean_name


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def create_token(user: User, name: str) -> tuple[Token, str]:
    secret = f"vj_{new_secret()}"
    return user.tokens.create(name=clean_name(name, "token"), digest=digest_of(secret)), secret


def user_of_token(secret: str) -> User | None:
    return User.objects.filter(tokens__digest=digest_of(secret), is_active=True).first()
