"""Issuing and revoking API tokens."""

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from eventsite.accounts.roles import person
from eventsite.models.token import MAX_NAME_CHARACTERS, Token, TokenQuerySet


class OwnTokenForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_CHARACTERS, label=gettext_lazy("What it is for"))


class TokenForm(OwnTokenForm):
    user = forms.ModelChoiceField(
        User.objects.filter(is_active=True).order_by("username"),
        label=gettext_lazy("Person"),
        help_text=gettext_lazy("The token may do whatever this person may."),
    )
    field_order = ["user", "name"]


@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    """Everyone's, for an admin."""
    return _page(request, "settings/tokens.html", TokenForm, Token.objects.all())


@never_cache
def own_tokens(request: HttpRequest) -> HttpResponse:
    own = Token.objects.filter(user=person(request))
    return _page(request, "tokens/own.html", OwnTokenForm, own)


@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    _revoke(request, get_object_or_404(Token, id=token_id))
    return redirect("tokens")


@require_POST
def revoke_own(request: HttpRequest, token_id: int) -> HttpResponse:
    _revoke(request, get_object_or_404(Token, id=token_id, user=person(request)))
    return redirect("own_tokens")


def _page(
    request: HttpRequest, template: str, form_class: type[forms.Form], listed: TokenQuerySet
) -> HttpResponse:
    form, issued = form_class(request.POST if request.method == "POST" else None), None
    if form.is_valid():
        user = form.cleaned_data.get("user", person(request))
        form, issued = form_class(), Token.issue(user, form.cleaned_data["name"])
    live = listed.live().select_related("user").order_by("-id")
    context = {"form": form, "issued": issued, "tokens": live}
    return render(request, template, context, status=400 if form.errors else 200)


def _revoke(request: HttpRequest, token: Token) -> None:
    Token.objects.filter(id=token.id).revoke(now=timezone.now())
    messages.success(request, _("The token no longer works."))
