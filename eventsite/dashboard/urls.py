from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import set_language

from eventsite.dashboard.views import event, overview

_VIEWS = ("collectors", "feeds", "filters", "overrule", "region", "stories", "subscriptions")

urlpatterns = [
    path("", overview.overview, name="overview"),
    path("events/<int:event_id>/", event.event_page, name="event"),
    path("events/<int:event_id>/label/", event.label, name="label"),
    path("language/", login_not_required(set_language), name="set_language"),
    *(path("", include(f"eventsite.dashboard.views.{name}")) for name in _VIEWS),
]
