"""What every page knows: the installation, the person's role, and where they may go."""

from dataclasses import dataclass

from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django_htmx.middleware import HtmxDetails

from eventsite.accounts.roles import Role, role_of
from eventsite.dashboard.submitting import drafts


class HtmxRequest(HttpRequest):
    """The type of a request that django-htmx's middleware has seen."""

    htmx: HtmxDetails


@dataclass(frozen=True)
class Link:
    path: str
    name: str
    is_current: bool


def installation(request: HttpRequest) -> dict[str, object]:
    user = getattr(request, "user", None)
    role = role_of(user) if isinstance(user, User) else 0
    sections = {"/": _("Events"), "/briefing/": _("Briefing"), "/counts/": _("Counts")}
    if role >= Role.ANNOTATOR:
        sections |= {"/label/": _("Label"), "/filters/": _("Filters")}
        sections |= {"/evaluation/": _("Evaluation")}
    if role >= Role.ADMIN:
        sections["/settings/"] = _("Settings")
    setting_pages = {
        "/settings/": _("Set-up"),
        "/settings/posts/": _("Upload posts"),
        "/settings/counts/": _("Upload counts"),
        "/settings/imports/": _("Imports"),
        "/settings/collectors/": _("Live collectors"),
        "/settings/keywords/": _("Keyword groups"),
        "/settings/areas/": _("Areas"),
        "/settings/region/": _("Region"),
        "/settings/feeds/": _("News feeds"),
        "/settings/trusted/": _("Trusted sources"),
        "/settings/thresholds/": _("Thresholds"),
        "/settings/people/": _("People"),
        "/settings/tokens/": _("API tokens"),
    }
    account = {
        "/subscriptions/": _("Notices"),
        "/password/": _("Change password"),
        "/tokens/": _("Your API tokens"),
        "/api/v1/docs/": _("The API’s documentation"),
    }
    return {
        "is_demo": settings.DEMO,
        "time_zone": settings.TIME_ZONE,
        "draft_key": drafts.key_of(user) if isinstance(user, User) else "",
        "can_annotate": role >= Role.ANNOTATOR,
        "is_admin": role >= Role.ADMIN,
        "sections": _links(sections, request.path),
        "settings_links": _links(setting_pages, request.path),
        "account_links": _links(account, request.path),
    }


def _links(names: dict[str, str], here: str) -> list[Link]:
    here = "/" if here.startswith(("/events/", "/stories/")) else here
    above = (path for path in names if path == here or (path != "/" and here.startswith(path)))
    current = max(above, key=len, default=None)
    return [Link(path, name, path == current) for path, name in names.items()]
