"""The forms of an event's page."""

from typing import Any, Self

from django import forms
from django.contrib.auth.models import User
from django.core.paginator import Page, Paginator
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from detection.models import Event, Label, Triage
from detection.pipelines.events.posts import PostRows, ids_holding
from detection.pipelines.review import labels
from eventsite.accounts.roles import annotators
from eventsite.dashboard.submitting.edits import EditForm
from eventsite.events.search import search_field, search_words

MAX_COMMENT_CHARACTERS = 5_000
# One button, and one key, gives a verdict with its size or reason.
CHOICES = {
    "event:major": _("Major event"),
    "event:minor": _("Minor event"),
    **{f"not_event:{value}": name for value, name in Label.Reason.choices},
    "unsure:": _("I cannot tell"),
}

POSTS_A_PAGE = 10
# A search stops at so many posts, until the reader pages that far.
COUNTED_AT_A_TIME = 1_000


class LabelForm(EditForm):
    version: int  # Of the label that it was filled from.
    choice = forms.ChoiceField(choices=CHOICES, label=_("Verdict"))
    explanation = forms.CharField(max_length=500, required=False, label=_("What happened?"))
    source = forms.CharField(max_length=500, required=False, label=_("A source that verifies it"))
    posts_fit = forms.ChoiceField(
        choices=Label.Fit.choices, required=False, label=_("Do the top posts match it?")
    )
    better_posts = forms.ChoiceField(
        choices=Label.Better.choices, required=False, label=_("Which top posts are better?")
    )

    @classmethod
    def of(cls, event: Event, user: User, data: Any = None) -> Self:
        """Return the form, filled with this person's label if they have given one."""
        version, given = labels.version(event, user.id), {}
        if label := event.labels.filter(user=user).first():
            given = {name: getattr(label, name) for name in labels.ANSWERS}
            given["choice"] = f"{label.verdict}:{label.size or label.reason}"
        form = cls(data, initial=given)
        form.version = version
        return form

    def buttons(self) -> list[tuple[object, list[tuple[int, str, object]]]]:
        """Return each verdict, with the key, value and name of its buttons."""
        keyed = [(key, value, name) for key, (value, name) in enumerate(CHOICES.items(), 1)]
        return [
            (verdict.label, [button for button in keyed if button[1].startswith(f"{verdict}:")])
            for verdict in Label.Verdict
        ]

    def questions(self) -> list[tuple[forms.BoundField, list[tuple[str, str, object]]]]:
        """Return each question about the top posts, with the key, value and name of its answers."""
        return [
            (self[name], [(key, *answer) for key, answer in zip(keys, answers, strict=True)])
            for name, keys, answers in (
                ("posts_fit", "FPN", Label.Fit.choices),
                ("better_posts", "SGX", Label.Better.choices),
            )
        ]

    def notes(self) -> list[tuple[forms.BoundField, str]]:
        return [(self["explanation"], "E"), (self["source"], "V")]

    def answers(self) -> dict[str, str]:
        verdict, detail = self.cleaned_data["choice"].split(":")
        return self.cleaned_data | {
            "verdict": verdict,
            "size" if verdict == Label.Verdict.EVENT else "reason": detail,
        }


class TriageForm(EditForm):
    version: int  # Of the state and owner that it was filled from.
    state = forms.ChoiceField(choices=Triage.State.choices, label=_("State"))
    owner = forms.ModelChoiceField(
        User.objects.none(), required=False, empty_label=_("Nobody"), label=_("Owner")
    )

    @classmethod
    def of(cls, event: Event, data: Any = None) -> Self:
        triage = Triage.objects.filter(event=event).first() or Triage()
        now = {"state": triage.state, "owner": triage.owner_id}
        form = cls(data, initial=now, auto_id="triage_%s")
        form.version = triage.version
        owners = User.objects.filter(Q(id__in=annotators()) | Q(id=triage.owner_id or 0))
        form.fields["owner"].queryset = owners.order_by("username")  # type: ignore[attr-defined]
        return form


class CommentForm(forms.Form):
    text = forms.CharField(max_length=MAX_COMMENT_CHARACTERS, label=_("Comment"))


class PostSearch(forms.Form):
    q = search_field()
    show = forms.ChoiceField(
        choices={"": _("All"), "kept": _("Counted"), "dropped": _("Dropped by the filter")},
        required=False,
        label=_("Show"),
    )

    def results(self, posts: PostRows, number: str) -> dict[str, Any]:
        """Return a `page` of the posts that fit, and `more_than` if they were not all counted."""
        if not self.is_valid():
            return {"page": Paginator([], POSTS_A_PAGE).get_page(1)}
        if show := self.cleaned_data["show"]:
            posts = posts.filter(kept=show == "kept")
        if not (words := search_words(self.cleaned_data["q"])):
            return {"page": Paginator(posts, POSTS_A_PAGE).get_page(number)}
        reached = int(number[:9]) * POSTS_A_PAGE if number.isdecimal() else 0
        most = (reached // COUNTED_AT_A_TIME + 1) * COUNTED_AT_A_TIME
        ids = ids_holding(posts, words, most + 1)
        page: Page[Any] = Paginator(ids[:most], POSTS_A_PAGE).get_page(number)
        page.object_list = posts.filter(post_id__in=page.object_list)
        return {"page": page, "more_than": most if len(ids) > most else None}
