from django.urls import path
from django.views.generic import RedirectView, TemplateView
from drf_spectacular.views import SpectacularAPIView

from eventsite.api import (
    areas,
    briefing,
    changes,
    counts,
    event_posts,
    events,
    keyword_groups,
    labels,
    posts,
    series,
    status,
    stories,
)

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="api-docs"), name="api"),
    path("events/", events.EventList.as_view(), name="api-events"),
    path("events/<int:id>/", events.EventDetail.as_view(), name="api-event"),
    path("events/<int:id>/label/", labels.OwnLabel.as_view(), name="api-label"),
    path("events/<int:id>/posts/", event_posts.EventPostList.as_view(), name="api-event-posts"),
    path("events/<int:id>/places/", events.EventPlaces.as_view(), name="api-event-places"),
    path("alarms/", events.AlarmList.as_view(), name="api-alarms"),
    path("stories/", stories.StoryList.as_view(), name="api-stories"),
    path("stories/<int:id>/", stories.StoryDetail.as_view(), name="api-story"),
    path("briefing/", briefing.BriefingDetail.as_view(), name="api-briefing"),
    path("changes/", changes.ChangeList.as_view(), name="api-changes"),
    path("labels/", labels.LabelList.as_view(), name="api-labels"),
    path("areas/", areas.AreaList.as_view(), name="api-areas"),
    path("areas/<int:id>/", areas.AreaDetail.as_view(), name="api-area"),
    path("keyword-groups/", keyword_groups.KeywordGroupList.as_view(), name="api-keyword-groups"),
    path("series/", series.Series.as_view(), name="api-series"),
    path("counts/", counts.Counts.as_view(), name="api-counts"),
    path("counts/<int:id>/", counts.CountsDetail.as_view(), name="api-counts-detail"),
    path("status/", status.Status.as_view(), name="api-status"),
    path("posts/", posts.PostIntake.as_view(), name="api-posts"),
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("docs/", TemplateView.as_view(template_name="api/docs.html"), name="api-docs"),
]
