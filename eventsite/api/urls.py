from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView
from rest_framework.routers import SimpleRouter

from eventsite.api.views import EventViewSet

router = SimpleRouter()
router.register("events", EventViewSet, basename="api-event")

urlpatterns = [
    path("", include(router.urls)),
    path("", include("eventsite.api.posts")),
    path("schema/", SpectacularAPIView.as_view()),
]
