"""Django settings. Every choice that an operator has is a VIDJURY_* environment variable."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from vidjury.home import open_home, read_secret
from vidjury.version import __version__

env = environ.Env()
PACKAGE = Path(__file__).resolve().parent
# A wheel carries static/ and templates/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

HOME = open_home()
SECRET_KEY = env.str("VIDJURY_SECRET_KEY", "") or read_secret(HOME)
DEBUG = env.bool("VIDJURY_DEBUG", False)

PUBLIC_URL = env.str("VIDJURY_PUBLIC_URL", "").rstrip("/")
_public = urlsplit(PUBLIC_URL)
if PUBLIC_URL and (_public.scheme not in ("http", "https") or not _public.hostname):
    raise ImproperlyConfigured(f"VIDJURY_PUBLIC_URL must start with https:// or http://, not {PUBLIC_URL!r}.")
PUBLIC_ORIGIN = f"{_public.scheme}://{_public.netloc}" if PUBLIC_URL else ""
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [_public.hostname])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_ORIGIN] if PUBLIC_URL else []
FORCE_SCRIPT_NAME = _public.path or None
SESSION_COOKIE_NAME = "vidjury_session"
CSRF_COOKIE_NAME = "vidjury_csrf"
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = f"{_public.path}/"
if _public.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _public.netloc
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
    # HSTS for subdomains and preloading would bind other sites of the lab's domain.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "drf_spectacular",
    "huey.contrib.djhuey",
    "rest_framework",
    "accounts",
    "catalog",
    "annotation",
    "judging",
    "curation",
    "reports",
    "vidjury",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "vidjury.middleware.content_security_policy",
    "vidjury.middleware.refuse_nul",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "vidjury.middleware.ErrorPages",
]
ROOT_URLCONF = "vidjury.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.static", "django.contrib.humanize.templatetags.humanize"],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

_database: dict[str, Any] = {"ENGINE": "vidjury.sqlite", "NAME": str(HOME / "vidjury.sqlite3")}
HUEY: dict[str, Any] = {"name": "vidjury", "results": False, "immediate": False}
if DATABASE_URL := env.str("VIDJURY_DATABASE_URL", ""):
    if urlsplit(DATABASE_URL).scheme not in ("postgres", "postgresql"):
        raise ImproperlyConfigured("VIDJURY_DATABASE_URL must start with postgresql://. Unset it for SQLite.")
    _database = {**env.db_url_config(DATABASE_URL), "CONN_HEALTH_CHECKS": True}
    HUEY |= {"huey_class": "huey.PostgresHuey", "dsn": DATABASE_URL, "create_tables": False}
else:
    HUEY |= {"huey_class": "huey.SqliteHuey", "filename": str(HOME / "queue.sqlite3")}
DATABASES = {"default": {**_database, "CONN_MAX_AGE": None}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_ROOT = HOME / "files"
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if _bucket := env.str("VIDJURY_S3_BUCKET", ""):
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {"bucket_name": _bucket, "endpoint_url": env.str("VIDJURY_S3_ENDPOINT", None)},
    }
STATIC_URL = f"{_public.path}/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

FILE_UPLOAD_TEMP_DIR = str(HOME / "tmp")
MAX_UPLOAD_BYTES = env.int("VIDJURY_MAX_UPLOAD_GB", 20) * 2**30
DATA_UPLOAD_MAX_NUMBER_FIELDS = 50_000  # A form may tick every task of a large benchmark.

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "accounts:login"
LOGIN_REDIRECT_URL = "accounts:projects"
USE_I18N = False
TIME_ZONE = "UTC"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["accounts.api.authentication.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["accounts.api.parsing.TypedJSONParser"],
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_PAGINATION_CLASS": "accounts.api.paging.Paging",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "vidjury.failures.api_failure",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "VidJury",
    "VERSION": __version__,
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "POSTPROCESSING_HOOKS": ["drf_spectacular.hooks.postprocess_schema_enums", "vidjury.schema.add_refusals"],
}
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Django logs the path of each refused request, and a path can hold an invitation's secret.
    "loggers": {"django": {"level": "ERROR"}},
}
