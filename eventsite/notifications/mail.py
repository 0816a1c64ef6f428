"""A notice as a plain-text e-mail."""

import smtplib

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from detection.core.errors import UserError, printable
from eventsite.models import Notice
from eventsite.notifications.content import Item, address

NOT_SET_UP = "e-mail is not set up; an admin must set EVENTSITE_SMTP_URL"


def send(notice: Notice, items: list[Item]) -> None:
    if not settings.EMAIL_HOST:
        raise UserError(NOT_SET_UP)
    subscription = notice.subscription
    with translation.override(subscription.language if subscription else settings.LANGUAGE_CODE):
        message = _worded(
            notice, items, to=subscription.address if subscription else notice.user.email
        )
    try:
        message.send()
    except (smtplib.SMTPException, OSError) as error:
        raise UserError(f"the mail server did not take it ({error})") from error


def _worded(notice: Notice, items: list[Item], *, to: str) -> EmailMessage:
    context = {
        "notice": notice,
        "items": items,
        "is_demo": settings.DEMO,
        "site": address("overview"),
        "subscriptions": address("subscriptions"),
    }
    tag = _("eventsite, simulated") if settings.DEMO else "eventsite"
    return EmailMessage(
        printable(f"[{tag}] {_subject(notice, items)}"),
        render_to_string("notices/mail.txt", context),
        to=[to],
        headers={
            "Message-ID": f"<{notice.id}@eventsite.invalid>",
            "Auto-Submitted": "auto-generated",  # RFC 3834: no out-of-office replies.
        },
    )


def _subject(notice: Notice, items: list[Item]) -> str:
    match notice.kind:
        case Notice.Kind.WARNING:
            return notice.warnings[0]
        case Notice.Kind.TEST:
            return _("A test notice")
        case Notice.Kind.DIGEST:
            count = len(items)
            return ngettext("%(count)d new story", "%(count)d new stories", count) % {
                "count": count
            }
    return items[0].lead.title
