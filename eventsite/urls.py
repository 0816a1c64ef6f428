from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path

from eventsite.accounts import entry_links
from eventsite.dashboard.views import health, sign_in

urlpatterns = [
    path("", include("eventsite.dashboard.urls")),
    path("sign-in/", LoginView.as_view(template_name="sign_in.html"), name="sign_in"),
    path("sign-out/", login_not_required(LogoutView.as_view()), name="sign_out"),
    path("first-admin/<token>/", sign_in.first_admin, name=entry_links.FIRST_ADMIN),
    path("demo/<token>/", sign_in.demo, name=entry_links.DEMO_SIGN_IN),
    path("healthz", health.healthz, name="healthz"),
    path("metrics", health.Metrics.as_view(), name="metrics"),
    path("api/v1/", include("eventsite.api.urls")),
]
handler400 = "eventsite.server.busy.bad_request"
handler404 = "eventsite.api.errors.not_found"
handler500 = "eventsite.server.busy.server_error"
