from importlib import import_module

from django.contrib.auth.decorators import login_not_required
from django.urls import URLPattern, path
from django.views.i18n import set_language

from eventsite.accounts.roles import Role, requires


def _pages(*modules: str, least: Role | None = None) -> list[URLPattern]:
    """Return the routes of these modules of views, refused to anyone below the `least` role."""
    routes = []
    for name in modules:
        for route in import_module(f"eventsite.dashboard.views.{name}").urlpatterns:
            view = requires(least)(route.callback) if least else route.callback
            routes.append(URLPattern(route.pattern, view, route.default_args, route.name))
    return routes


urlpatterns = [
    path("language/", login_not_required(set_language), name="set_language"),
    *_pages("overview", "event", "counts", "downloads", "password", "subscriptions"),
    *_pages("filters", "stories"),  # Their views need different roles, and each names its own.
    *_pages("triage", "labelling", "evaluation", least=Role.ANNOTATOR),
    *_pages("collectors", "feeds", "region", "settings.set_up", "settings.jobs", least=Role.ADMIN),
    *_pages("settings.uploads", "settings.keywords", "settings.areas", least=Role.ADMIN),
    *_pages("settings.thresholds", "settings.people", "settings.tokens", least=Role.ADMIN),
]
