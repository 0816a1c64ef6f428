"""The names that the upload forms give to options, for messages that are shown on a page."""

import re

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

LABELS = {
    "encoding": _("Encoding"),
    "date-order": _("Order of dates"),
    "axes": _("Longitude and latitude"),
    "column": _("Columns"),
    "weeks": _("Numbering of weeks"),
    "source": _("Source"),
    "layer": _("Layer"),
    "crs": _("Projection"),
    "name-field": _("The field that holds each area’s name"),
}
_VALUE = (
    r"""\w+=(?:"[^"]*"|'[^']*'|\S*)|dmy|mdy|iso|mmwr|swapped|as-named|cp1252|utf-16|EPSG:[0-9]+"""
    r"|(?<=--source )[\w.-]+"
)
_OPTIONS = re.compile(rf"--({'|'.join(LABELS)})(?: ({_VALUE}))?(?: (?:or )?--\1 (?:{_VALUE}))*")


def on_page(message: str) -> str:
    """Return a reader's message with the form's fields in place of a command's options."""

    def field(found: re.Match[str]) -> str:
        name = gettext("the field “%(name)s”") % {"name": LABELS[found[1]]}
        is_to_be_typed = found[1] in ("crs", "source") and found[2] not in (None, "NAME")
        return f"{name} ({found[2]})" if is_to_be_typed else name

    return _OPTIONS.sub(field, message)
