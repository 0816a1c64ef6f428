"""Refusing an edit of something that has changed since its page was opened, and merging the two."""

from http import HTTPStatus
from typing import Any

from django import forms
from django.core import signing
from django.http import QueryDict
from django.utils.text import Truncator
from django.utils.translation import gettext as _

SEEN = "seen"
_SIGNING_SALT = "what a form showed"
_SHOWN_CHARACTERS = 300

# Each field's value as a browser sends it: its lines, its ticked boxes, or one text.
Values = dict[str, list[str]]


class EditForm(forms.Form):
    """A form that changes something stored, whose `initial` is what is stored now.

    A hidden field carries what the page showed. If that has changed, the form is not valid. It then
    holds both people's changes and names the other's, so that sending it again loses neither.
    """

    seen = forms.CharField(widget=forms.HiddenInput, required=False)
    is_stale = False

    @property
    def status(self) -> HTTPStatus:
        if not self.errors:
            return HTTPStatus.OK
        return HTTPStatus.CONFLICT if self.is_stale else HTTPStatus.BAD_REQUEST

    def get_initial_for_field(self, field: forms.Field, field_name: str) -> Any:
        if field_name != SEEN:
            return super().get_initial_for_field(field, field_name)
        return signing.Signer(salt=_SIGNING_SALT).sign_object(self._stored(), compress=True)

    def full_clean(self) -> None:
        remarks = self._merge() if self.is_bound and self.data.get(SEEN) else {}
        super().full_clean()
        if self.is_bound:
            self.cleaned_data.pop(SEEN, None)
        if self.is_stale:
            refusal = _(
                "Not saved: this has changed since you opened the page. "
                "The form now holds that change and yours. Check it, and save again."
            )
            self.add_error(None, refusal)
            for name, remark in remarks.items():
                self.add_error(name, remark)

    def _merge(self) -> dict[str, str]:
        """Put both people's changes in `data`, and return what to say of each of the other's."""
        stored = self._stored()
        try:
            seen: Values = signing.Signer(salt=_SIGNING_SALT).unsign_object(self.data[SEEN])
        except signing.BadSignature:  # The site has a new key, so nothing is known to be current.
            seen = {}
        sent = {name: _as_sent(self.fields[name], self[name].data) for name in stored}
        changed = [name for name in stored if stored[name] != seen.get(name)]
        if all(sent[name] == stored[name] for name in changed):
            return {}
        data, remarks = QueryDict(mutable=True), {}
        data.update(self.data)
        for name in changed:
            field, before = self.fields[name], seen.get(name, [])
            if _is_list(field):
                merged = _merged(before, stored[name], sent[name])
                remarks[name] = _list_remark(before, stored[name])
            else:
                merged = stored[name] if sent[name] == before else sent[name]
                remarks[name] = _remark(field, stored[name])
            is_text = isinstance(field.widget, forms.Textarea)
            data.setlist(name, ["\n".join(merged)] if is_text else merged)
        data[SEEN] = self[SEEN].initial
        self.data, self.is_stale = data, True
        self.fields[SEEN].widget.attrs["data-merged"] = True  # For `drafts.js`.
        return remarks

    def _stored(self) -> Values:
        return {
            name: _as_sent(field, field.prepare_value(self.get_initial_for_field(field, name)))
            for name, field in self.fields.items()
            if not (field.disabled or name == SEEN or isinstance(field.widget, forms.PasswordInput))
        }


def _as_sent(field: forms.Field, value: Any) -> list[str]:
    if isinstance(field.widget, forms.CheckboxInput):
        return ["on"] if value else []
    if isinstance(value, list):
        return sorted(map(str, value))
    text = "" if value is None else str(value)
    lines = text.splitlines() if _is_list(field) else [text]
    return [line.strip() for line in lines if line.strip()]


def _is_list(field: forms.Field) -> bool:
    return isinstance(field.widget, forms.Textarea) or isinstance(field, forms.MultipleChoiceField)


def _merged(before: list[str], theirs: list[str], mine: list[str]) -> list[str]:
    """Return my entries, less those that they removed, and then those that they added."""
    removed, added = set(before) - set(theirs), set(theirs) - set(before) - set(mine)
    return [entry for entry in mine if entry not in removed] + [e for e in theirs if e in added]


def _list_remark(before: list[str], after: list[str]) -> str:
    added = [f"+ {entry}" for entry in sorted(set(after) - set(before))]
    removed = [f"− {entry}" for entry in sorted(set(before) - set(after))]
    return _meanwhile(", ".join(added + removed or after))


def _remark(field: forms.Field, value: list[str]) -> str:
    if isinstance(field.widget, forms.CheckboxInput):
        return _meanwhile(_("Yes") if value else _("No"))
    names = {str(choice): str(name) for choice, name in getattr(field, "choices", ())}
    text = "".join(value)
    return _meanwhile(names.get(text, text) or "–")


def _meanwhile(value: str) -> str:
    return _("Saved meanwhile: %(value)s") % {"value": Truncator(value).chars(_SHOWN_CHARACTERS)}
