"""Changing one's own password."""

from django.contrib.auth.views import PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.urls import path
from django.utils.translation import gettext_lazy as _


class ChangePassword(SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    template_name = "password.html"
    success_url = "/"
    success_message = _("Your password is changed.")


urlpatterns = [path("password/", ChangePassword.as_view(), name="password")]
