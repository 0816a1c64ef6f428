"""Django settings. Loading them starts nothing and writes nothing."""

import os
from pathlib import Path
from typing import Any

import dj_database_url
from django.utils.functional import lazy

from detection.core.errors import UserError
from eventsite import environment, geolibraries
from eventsite.embedded import layout

HOME = environment.home()
METHOD = environment.method()
# The demo has a database, a queue and cookies of its own, so it never mixes with real data.
DEMO = environment.is_demo()
_NAME = "eventsite_demo" if DEMO else "eventsite"

SECRET_KEY = lazy(environment.secret_key, str)()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *environment.words("EVENTSITE_ALLOWED_HOSTS")]
SESSION_COOKIE_NAME = f"{_NAME}_session"
CSRF_COOKIE_NAME = f"{_NAME}_csrf"
LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "overview"
LOGOUT_REDIRECT_URL = "sign_in"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]

TIME_ZONE = environment.time_zone()
LANGUAGE_CODE = "en-gb"
LANGUAGES = [("en-gb", "English"), ("ar", "العربية")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LANGUAGE_COOKIE_SAMESITE = "Lax"

EMBEDDED_DATABASE = not os.environ.get("DATABASE_URL")
_database: dict[str, Any] = {
    "NAME": layout.DATABASE,
    "USER": layout.ROLE,
    "HOST": str(layout.socket_folder(HOME)),
    "PORT": layout.PORT,
}
if not EMBEDDED_DATABASE:
    try:
        _database = dict(dj_database_url.parse(os.environ["DATABASE_URL"]))
    except ValueError as error:
        raise UserError("DATABASE_URL: expected postgres://USER:PASSWORD@HOST/NAME") from error
    if "postg" not in _database["ENGINE"] or not _database["NAME"]:
        raise UserError("DATABASE_URL: expected postgres://USER:PASSWORD@HOST/NAME")
DATABASES = {
    "default": _database
    | {
        "ENGINE": "django.contrib.gis.db.backends.postgis",
        "NAME": _database["NAME"] + ("_demo" if DEMO else ""),
        "CONN_MAX_AGE": 600,
        "CONN_HEALTH_CHECKS": True,
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
GDAL_LIBRARY_PATH = geolibraries.GDAL
GEOS_LIBRARY_PATH = geolibraries.GEOS

EMBEDDED_BROKER = not os.environ.get("CELERY_BROKER_URL")
CELERY_BROKER_URL = os.environ.get("CELERY_BROKER_URL") or layout.broker_url(HOME)
CELERY_TASK_DEFAULT_QUEUE = _NAME

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "django.contrib.gis",
    "django.contrib.postgres",
    "django_htmx",
    "leaflet",
    "detection",
    "summaries",
    "eventsite",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "eventsite.dashboard.policy.content_security_policy",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "eventsite.urls"

# In a wheel, templates and static files are inside the package; in a checkout, beside it.
_PACKAGE = Path(__file__).parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").exists() else _PACKAGE.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "eventsite.dashboard.context.installation",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
TILE_URL = os.environ.get("EVENTSITE_TILE_URL", "https://tile.openstreetmap.org/{z}/{x}/{y}.png")

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "eventsite.api.authentication.HashedTokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "eventsite",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
