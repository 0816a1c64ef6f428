from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView
from rest_framework.routers import SimpleRouter

from eventsite import accounts
from eventsite.api.views import EventViewSet
from eventsite.dashboard.views import event, health, overview, sign_in

api = SimpleRouter()
api.register("events", EventViewSet, basename="api-event")

urlpatterns = [
    path("", overview.overview, name="overview"),
    path("events/<int:event_id>/", event.event_page, name="event"),
    path("events/<int:event_id>/label/", event.label, name="label"),
    path("sign-in/", LoginView.as_view(template_name="sign_in.html"), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("first-admin/<token>/", sign_in.first_admin, name=accounts.FIRST_ADMIN),
    path("demo/<token>/", sign_in.demo, name=accounts.DEMO_SIGN_IN),
    path("healthz", health.healthz),
    path("api/v1/", include(api.urls)),
    path("api/v1/schema/", SpectacularAPIView.as_view()),
]
