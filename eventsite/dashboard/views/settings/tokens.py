"""Issuing and revoking API tokens."""

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from eventsite.models.token import MAX_NAME_CHARACTERS, Token


class TokenForm(forms.Form):
    user = forms.ModelChoiceField(
        User.objects.filter(is_active=True).order_by("username"),
        label=gettext_lazy("Person"),
        help_text=gettext_lazy("The token may do whatever this person may."),
    )
    name = forms.CharField(max_length=MAX_NAME_CHARACTERS, label=gettext_lazy("What it is for"))


@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    form, issued = TokenForm(request.POST if request.method == "POST" else None), None
    if form.is_valid():
        form, issued = TokenForm(), Token.issue(**form.cleaned_data)
    live = Token.objects.live().select_related("user").order_by("-id")
    context = {"form": form, "issued": issued, "tokens": live}
    return render(request, "settings/tokens.html", context, status=400 if form.errors else 200)


@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    Token.objects.filter(id=token_id).revoke(now=timezone.now())
    messages.success(request, _("The token no longer works."))
    return redirect("tokens")
