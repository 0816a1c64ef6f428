"""A collector's settings, as a form."""

from typing import Any, NamedTuple

from django import forms
from django.utils.html import escape
from django.utils.translation import gettext_lazy as _

from detection.core.errors import UserError
from detection.models.source import Source
from detection.pipelines.live import setup
from detection.pipelines.places import region
from detection.pipelines.places.namesakes import Namesake, namesakes
from eventsite.dashboard.submitting.edits import EditForm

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


class Question(NamedTuple):
    """Which of several places a typed name means."""

    key: str
    typed: str
    offered: list[Namesake]
    chosen: str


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


class CollectorForm(EditForm):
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
    follows_region = forms.BooleanField(
        label=_("Add the region’s places, and follow its changes"), required=False
    )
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
        shown |= {"places": setup.full_places(source), "follows_region": bool(source.region)}
        super().__init__(data, initial={"name": source.name, **shown}, label_suffix="")
        followed = "; ".join(region.snapshot())
        self.fields["follows_region"].help_text = escape(followed or _("No region is set."))
        self.questions: list[Question] = []
        self.fields["name"].disabled = source.id is not None
        self.fields["url"].help_text = _URL_HINTS.get(source.kind, "")
        for name in _NOT_FOR[source.kind]:
            del self.fields[name]

    def clean_places(self) -> list[str]:
        """Ask which place is meant by each name that several share, and take the answers."""
        typed = dict.fromkeys(filter(None, map(str.strip, self.cleaned_data["places"])))
        try:
            places = [self._meant_by(name) for name in typed]
        except UserError as error:
            raise forms.ValidationError(str(error)) from error
        if "" in places:
            raise forms.ValidationError(_("Several places have this name. Choose one, and save."))
        return places

    def _meant_by(self, name: str) -> str:
        """Return the place's full name, or nothing while the question is unanswered."""
        offered = namesakes(name)
        if len(offered) == 1:
            return offered[0].full_name
        key, names = f"meant_by_{name}", [place.full_name for place in offered]
        answer = str(self.data.get(key, ""))
        self.questions.append(Question(key, name, offered, answer if answer in names else names[0]))
        return answer if answer in names else ""

    def settings(self) -> dict[str, Any]:
        names = (*setup.SETTINGS, "follows_region")
        given = {name: value for name, value in self.cleaned_data.items() if name in names}
        if self.cleaned_data["watched_keywords"]:
            given["keywords"] += setup.watched_keywords()
        return {name: value for name, value in given.items() if value or name != "token"}
