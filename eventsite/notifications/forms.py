"""The form that makes or changes a subscription."""

from typing import Any

from django import forms
from django.conf import settings
from django.core.validators import validate_email
from django.utils.translation import gettext_lazy as _

from detection.core.errors import UserError
from detection.core.geo.scope import look_up
from detection.models import EVERYWHERE, Area, KeywordGroup
from detection.models.source import AllowedHost
from detection.sources.gazetteer import world
from detection.sources.http import guard
from eventsite.dashboard.overview import levels
from eventsite.dashboard.submitting.edits import EditForm
from eventsite.models import Subscription

SEVERITIES = dict(
    zip(
        map(float, (0, *levels.STEPS)),
        (_("Any event"), _("Large and very large"), _("Very large only")),
        strict=True,
    )
)


class SubscriptionForm(EditForm, forms.ModelForm):  # type: ignore[type-arg]
    address = forms.CharField(max_length=2000, widget=forms.TextInput({"dir": "ltr"}))
    is_digest = forms.TypedChoiceField(
        label=_("When"), coerce=lambda text: text == "True", widget=forms.RadioSelect
    )
    min_severity = forms.TypedChoiceField(label=_("Size"), choices=SEVERITIES, coerce=float)
    areas = forms.MultipleChoiceField(
        label=_("Areas"), required=False, widget=forms.CheckboxSelectMultiple
    )
    place = forms.CharField(
        label=_("Another town, region or country"),
        help_text=_(
            "Such as “Scotland” or “Boston, England”. It takes in all that lies within it."
        ),
        required=False,
        max_length=200,
    )
    wants_nationwide = forms.BooleanField(
        label=_("Also rises that are everywhere at once"),
        help_text=_("Untick this to hear only of what is particular to the places that you chose."),
        required=False,
        label_suffix="",
    )
    groups = forms.MultipleChoiceField(
        label=_("Keyword groups"), required=False, widget=forms.CheckboxSelectMultiple
    )
    wants_topics = forms.BooleanField(
        label=_("Also events that no keyword foresaw"), required=False, label_suffix=""
    )

    class Meta:
        model = Subscription
        fields = (
            "address",
            "is_digest",
            "min_severity",
            "areas",
            "wants_nationwide",
            "groups",
            "wants_topics",
        )

    def __init__(self, data: Any, *, instance: Subscription) -> None:
        chosen = {"min_severity": float(instance.min_severity)}
        super().__init__(data, instance=instance, initial=chosen, label_suffix="")
        self.order_fields(["address", "is_digest", "min_severity", "areas", "place"])
        areas = Area.objects.current().values_list("name", flat=True)
        groups = KeywordGroup.objects.watched().values_list("name", flat=True)
        names = sorted({*areas, *instance.areas} - {EVERYWHERE}, key=str.casefold)
        self._offer("areas", {EVERYWHERE: _("Everywhere")} | {n: n for n in names})
        self._offer("groups", {n: n for n in sorted({*groups, *instance.groups}, key=str.casefold)})
        morning = _("One digest each morning, at %(hour)02d:00") % {"hour": settings.DIGEST_HOUR}
        self._offer("is_digest", {False: _("At once"), True: morning})
        is_mail = instance.channel == Subscription.Channel.EMAIL
        self.fields["address"].label = _("E-mail address") if is_mail else _("Web address")
        if instance.channel == Subscription.Channel.ATOM:
            del self.fields["address"], self.fields["is_digest"]

    def _offer(self, name: str, choices: dict[Any, Any]) -> None:
        self.fields[name].choices = choices  # type: ignore[attr-defined]

    def clean_place(self) -> str:
        if not (typed := self.cleaned_data["place"]):
            return ""
        try:
            return world().label(look_up(typed, world()))
        except UserError as error:
            raise forms.ValidationError(str(error)) from error

    def clean(self) -> dict[str, Any]:
        """A place joins the areas, under its full name."""
        areas, place = self.cleaned_data.get("areas", []), self.cleaned_data.get("place")
        if place and place not in areas:
            self.cleaned_data["areas"] = [*areas, place]
        return self.cleaned_data

    def clean_address(self) -> str:
        address: str = self.cleaned_data["address"]
        if self.instance.channel == Subscription.Channel.EMAIL:
            validate_email(address)
            return address
        try:
            guard.check(address, AllowedHost.names())
        except UserError as error:
            raise forms.ValidationError(str(error)) from error
        return address
