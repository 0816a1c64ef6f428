"""A notice as a plain-text e-mail. A digest also has its briefing attached, to print."""

import smtplib

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _

from detection.core.errors import UserError, printable
from eventsite.briefing import document
from eventsite.briefing.contents import Briefing
from eventsite.models import Notice
from eventsite.notifications.content import Item, address

NOT_SET_UP = "e-mail is not set up; an admin must set EVENTSITE_SMTP_URL"


def send(notice: Notice, items: list[Item], briefing: Briefing | None) -> None:
    if not settings.EMAIL_HOST:
        raise UserError(NOT_SET_UP)
    subscription = notice.subscription
    with translation.override(subscription.language if subscription else settings.LANGUAGE_CODE):
        message = _worded(
            notice, items, briefing, to=subscription.address if subscription else notice.user.email
        )
    try:
        message.send()
    except (smtplib.SMTPException, OSError) as error:
        raise UserError(f"the mail server did not take it ({error})") from error


def try_server(to: str | None) -> None:
    """Connect, sign in and name the sender. Send a test message only if given an address."""
    if not settings.EMAIL_HOST:
        raise UserError(NOT_SET_UP)
    try:
        with EmailBackend() as backend:
            if to:
                body = f"Mail from {settings.SITE_URL} reaches this address."
                backend.send_messages([EmailMessage("[eventsite] A test", body, to=[to])])
            elif isinstance(server := backend.connection, smtplib.SMTP):
                server.ehlo_or_helo_if_needed()
                code, answer = server.mail(settings.DEFAULT_FROM_EMAIL)
                if code != 250:
                    raise smtplib.SMTPSenderRefused(code, answer, settings.DEFAULT_FROM_EMAIL)
    except (smtplib.SMTPException, OSError, ValueError) as error:
        raise UserError(f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}: {error}") from error


def _worded(
    notice: Notice, items: list[Item], briefing: Briefing | None, *, to: str
) -> EmailMessage:
    context = {
        "notice": notice,
        "items": items,
        "briefing": briefing,
        "root": settings.SITE_URL,
        "is_demo": settings.DEMO,
        "site": address("overview"),
        "subscriptions": address("subscriptions"),
    }
    tag = _("eventsite, simulated") if settings.DEMO else "eventsite"
    subject = f"{_('Briefing')}: {briefing.tally}" if briefing else _subject(notice, items)
    message = EmailMessage(
        printable(f"[{tag}] {subject}"),
        render_to_string("notices/mail.txt", context),
        to=[to],
        headers={
            "Message-ID": f"<{notice.id}@eventsite.invalid>",
            "Auto-Submitted": "auto-generated",  # RFC 3834: no out-of-office replies.
        },
    )
    if briefing:
        message.attach(document.file_name(briefing), document.as_file(briefing), "text/html")
    return message


def _subject(notice: Notice, items: list[Item]) -> str:
    match notice.kind:
        case Notice.Kind.WARNING:
            return notice.warnings[0]
        case Notice.Kind.HANDOVER:
            return f"{notice.get_kind_display()}: {items[0].lead.title}"
        case Notice.Kind.TEST:
            return _("A test notice")
    return items[0].lead.title
