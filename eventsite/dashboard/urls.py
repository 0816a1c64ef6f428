from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import set_language

_VIEWS = (
    *("overview", "event", "triage", "labelling", "counts", "evaluation", "downloads", "password"),
    *("collectors", "feeds", "filters", "overrule", "region", "stories", "subscriptions"),
    *("settings.set_up", "settings.uploads", "settings.jobs", "settings.keywords"),
    *("settings.areas", "settings.thresholds", "settings.people", "settings.tokens"),
)

urlpatterns = [
    path("language/", login_not_required(set_language), name="set_language"),
    *(path("", include(f"eventsite.dashboard.views.{name}")) for name in _VIEWS),
]
