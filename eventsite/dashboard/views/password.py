"""Changing one's own password."""

from django.contrib import messages
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import PasswordChangeView
from django.http import HttpResponse
from django.urls import path
from django.utils.translation import gettext_lazy as _


class ChangePassword(PasswordChangeView):
    template_name = "password.html"
    success_url = "/"

    def form_valid(self, form: PasswordChangeForm) -> HttpResponse:
        messages.success(self.request, _("Your password is changed."))
        return super().form_valid(form)


urlpatterns = [path("password/", ChangePassword.as_view(), name="password")]
