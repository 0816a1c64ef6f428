"""A collector's settings, as a form."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from detection.models.source import Source
from detection.pipelines.live import setup

_NOT_FOR = {
    "bluesky": ("token", "hashtags", "query", "monthly_cap_usd", "usd_per_post"),
    "mastodon": ("query", "monthly_cap_usd", "usd_per_post"),
    "x": ("url", "hashtags"),
    "api": ("url", "token", "hashtags", "query", "monthly_cap_usd", "usd_per_post"),
}
_URL_HINTS = {
    "bluesky": _("Leave it empty for Bluesky's own Jetstream."),
    "mastodon": _("The instance, such as mastodon.social."),
}


class Lines(forms.CharField):
    """A list, with one entry on each line or between separators."""

    def __init__(self, separators: str, rows: int = 3, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows, "dir": "auto"})
        super().__init__(required=False, widget=widget, **options)
        self._breaks = str.maketrans(dict.fromkeys(separators, "\n"))

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return str(super().clean(value)).translate(self._breaks).splitlines()


class CollectorForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=40)
    url = forms.CharField(label=_("Address"), required=False, max_length=500)
    token = forms.CharField(
        label=_("Token"),
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text=_("It is never shown again. Leave it empty to keep one that is saved."),
    )
    keywords = Lines(",،", label=_("Keywords"), help_text=_("Words or phrases, one a line."))
    watched_keywords = forms.BooleanField(
        label=_("Add the words of the keyword groups that are watched now"), required=False
    )
    places = Lines(";", label=_("Places"), help_text=_("Towns, regions or countries, one a line."))
    languages = Lines(", ", 2, label=_("Languages"), help_text=_("Codes such as en or ar."))
    hashtags = Lines(
        ",، ", label=_("Hashtags"), help_text=_("Without any, the whole public timeline is read.")
    )
    query = forms.CharField(
        label=_("Search"),
        required=False,
        help_text=_("In X's own syntax. Leave it empty to have one made from the scope."),
    )
    monthly_cap_usd = forms.FloatField(label=_("The most to spend in a month, in US dollars"))
    usd_per_post = forms.FloatField(label=_("What X charges you for a post, in US dollars"))
    disk_cap_mb = forms.IntegerField(label=_("Disk cap, in MB"))

    def __init__(self, source: Source, data: Any = None) -> None:
        shown = {name: getattr(source, name) for name in setup.SETTINGS if name != "token"}
        super().__init__(data, initial={"name": source.name, **shown}, label_suffix="")
        self.fields["name"].disabled = source.id is not None
        self.fields["url"].help_text = _URL_HINTS.get(source.kind, "")
        for name in _NOT_FOR[source.kind]:
            del self.fields[name]

    def settings(self) -> dict[str, Any]:
        given = {name: value for name, value in self.cleaned_data.items() if name in setup.SETTINGS}
        if self.cleaned_data["watched_keywords"]:
            given["keywords"] += setup.watched_keywords()
        return {name: value for name, value in given.items() if value or name != "token"}
