"""Listing the sources whose word is enough for an outbreak."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from detection.core.errors import UserError, printable
from detection.models import TrustedSource
from detection.pipelines.review import trusted_sources


class SourceForm(forms.Form):
    address = forms.CharField(
        label=gettext_lazy("Website or account"),
        help_text=gettext_lazy(
            "A website such as who.int, or @ and an author as your posts give it."
        ),
    )
    name = forms.CharField(label=gettext_lazy("Name"), required=False)
    link = forms.CharField(label=gettext_lazy("Link"), required=False)
    kind = forms.ChoiceField(
        label=gettext_lazy("Kind of source"), choices=TrustedSource.Kind.choices
    )


def trusted_sources_page(request: HttpRequest) -> HttpResponse:
    is_adding = request.method == "POST" and "remove" not in request.POST
    form = SourceForm(request.POST if is_adding else None)
    if request.method == "POST" and (form.is_valid() or not is_adding):
        try:
            if is_adding:
                trusted_sources.trust(**form.cleaned_data)
            else:
                trusted_sources.distrust(printable(str(request.POST["remove"])))
        except UserError as error:
            messages.error(request, str(error))
        else:
            messages.success(request, _("Saved."))
            return redirect("trusted_sources")
    context = {"form": form, "sources": TrustedSource.objects.order_by("name", "address")}
    status = 400 if request.method == "POST" else 200
    return render(request, "settings/trusted.html", context, status=status)
