"""The rule for any form that asks for a first and a last day."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _


class DayRangeForm(forms.Form):
    """A subclass has the date fields `since` and `until`."""

    def clean(self) -> dict[str, Any]:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and since > until:
            self.add_error("until", _("The last day is before the first."))
        return self.cleaned_data
