from django.urls import include, path

from eventsite.dashboard.views import event, overview

_VIEWS = ("collectors", "feeds", "filters", "overrule", "region", "stories", "subscriptions")

urlpatterns = [
    path("", overview.overview, name="overview"),
    path("events/<int:event_id>/", event.event_page, name="event"),
    path("events/<int:event_id>/label/", event.label, name="label"),
    *(path("", include(f"eventsite.dashboard.views.{name}")) for name in _VIEWS),
]
