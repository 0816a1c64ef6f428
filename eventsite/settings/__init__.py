"""Django settings. Loading them starts nothing and writes nothing."""

import os
from datetime import timedelta
from pathlib import Path
from typing import Any

import dj_database_url
from django.http.request import split_domain_port
from django.utils.functional import lazy

from detection.core import shipped
from detection.core.errors import UserError
from eventsite.embedded import layout
from eventsite.settings import environment, geolibraries

HOME = environment.home()
METHOD = environment.method()
# The demo has a database, a queue and cookies of its own, so it never mixes with real data.
DEMO = environment.is_demo()
_NAME = "eventsite_demo" if DEMO else "eventsite"

SECRET_KEY = environment.given_secret_key() or lazy(environment.secret_key, str)()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *environment.words("EVENTSITE_ALLOWED_HOSTS")]
SITE_URL = "http://127.0.0.1:8000"
if _url := environment.site_url():
    SITE_URL = f"{_url.scheme}://{_url.netloc}"
    ALLOWED_HOSTS.append(split_domain_port(_url.netloc)[0])
    CSRF_TRUSTED_ORIGINS = [SITE_URL]

# An https address means production, behind a proxy that ends TLS.
HTTPS = SITE_URL.startswith("https:") and not DEMO
TRUSTED_PROXY = os.environ.get("EVENTSITE_TRUSTED_PROXY") or "127.0.0.1"
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = HTTPS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
SECURE_REDIRECT_EXEMPT = ["^healthz$"]

SESSION_COOKIE_NAME = f"{_NAME}_session"
CSRF_COOKIE_NAME = f"{_NAME}_csrf"
CSRF_FAILURE_VIEW = "eventsite.dashboard.submitting.way_back.csrf_failure"
LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "overview"
LOGOUT_REDIRECT_URL = "sign_in"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
# By name and address together: a stranger cannot lock a person out, nor one person an office.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "locked_out.html"
AXES_ENABLE_RETRY_AFTER_HEADER = True
AXES_DISABLE_ACCESS_LOG = True
AXES_VERBOSE = False

_mail = environment.mail_server()
EMAIL_HOST, EMAIL_PORT = _mail.host, _mail.port
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _mail.user, _mail.password
EMAIL_USE_TLS, EMAIL_USE_SSL = _mail.starttls, _mail.tls
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = os.environ.get("EVENTSITE_MAIL_FROM") or (
    f"eventsite@{_url.hostname if _url else 'localhost'}"
)
DIGEST_HOUR = environment.whole_number("EVENTSITE_DIGEST_HOUR", 7, least=0, most=23)

TIME_ZONE = environment.time_zone()
LANGUAGE_CODE = "en-gb"
LANGUAGES = [("en-gb", "English"), ("ar", "العربية"), ("es", "Español"), ("fr", "Français")]
LOCALE_PATHS = [Path(__file__).parents[1] / "locale"]
FORMAT_MODULE_PATH = "eventsite.locale"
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
    "axes",
    "django_htmx",
    "drf_spectacular_sidecar",
    "leaflet",
    "detection",
    "summaries",
    "eventsite",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "eventsite.monitoring.request_log.record_requests",
    "eventsite.server.busy.LimitLockWaits",
    "eventsite.dashboard.submitting.repeats.answer_once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "eventsite.dashboard.submitting.drafts.confirm_saved",
    "eventsite.dashboard.submitting.way_back.WayBack",
    "django_htmx.middleware.HtmxMiddleware",
    "eventsite.dashboard.policy.content_security_policy",
    "eventsite.dashboard.policy.keep_out_of_caches",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "eventsite.urls"

# In a wheel, templates and static files are inside the package; in a checkout, beside it.
_PACKAGE = Path(__file__).parents[1]
_ASSETS = _PACKAGE if (_PACKAGE / "templates").exists() else _PACKAGE.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "eventsite.dashboard.context.installation",
            ]
        },
    }
]
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "eventsite.server.uploads.NamelessFileHandler",
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static", shipped.COUNTRIES.parent]
WHITENOISE_USE_FINDERS = True
TILE_URL = os.environ.get("EVENTSITE_TILE_URL", "https://tile.openstreetmap.org/{z}/{x}/{y}.png")

API_REQUESTS_A_MINUTE = environment.whole_number(
    "EVENTSITE_API_REQUESTS_A_MINUTE", 3000, least=1, most=10**6
)
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "eventsite.api.authentication.HashedTokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "eventsite.api.schema.Schema",
    "EXCEPTION_HANDLER": "eventsite.api.errors.answer",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "eventsite",
    "VERSION": "1",
    "DESCRIPTION": "Local events found in social-media posts. Send `Authorization: Token ...`.",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": [],
    "AUTHENTICATION_WHITELIST": ["eventsite.api.authentication.HashedTokenAuthentication"],
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
}

_log_format = environment.choice("EVENTSITE_LOG_FORMAT", "plain", "json")
_log_level = environment.choice("EVENTSITE_LOG_LEVEL", "warning", "info", "error")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
        "json": {"()": "eventsite.monitoring.logs.JsonFormatter"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": _log_format}},
    "root": {"handlers": ["stderr"], "level": _log_level.upper()},
    "loggers": {
        # Its lines hold whole addresses, and so the secrets of webhooks.
        "httpx": {"level": "WARNING"},
        "axes": {"level": "WARNING" if _log_level == "info" else "ERROR"},
        "django": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
