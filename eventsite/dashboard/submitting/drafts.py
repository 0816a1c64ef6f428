"""The server's part in keeping what was typed. The browser's part is `static/drafts.js`."""

import re
from http import HTTPStatus

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from eventsite.monitoring.request_log import Handler

_DRAFT_ID = re.compile(r"[0-9a-f]{16}")
_RECEIPT_SECONDS = 24 * 3600


def key_of(user: User) -> str:
    """Return the key that encrypts this person's drafts in a browser. Only their pages get it."""
    return salted_hmac(__name__, str(user.pk), algorithm="sha256").hexdigest()


def confirm_saved(get_response: Handler) -> Handler:
    """Set a cookie that names the draft of a form that was accepted, so the browser drops it."""

    def confirm(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if request.method != "POST" or request.path.startswith("/api/"):
            return response
        if _is_accepted(request, response) and _DRAFT_ID.fullmatch(request.POST.get("draft", "")):
            name, is_secure = f"saved_{request.POST['draft']}", settings.SESSION_COOKIE_SECURE
            response.set_cookie(name, "1", _RECEIPT_SECONDS, secure=is_secure, samesite="Lax")
        return response

    return confirm


def _is_accepted(request: HttpRequest, response: HttpResponse) -> bool:
    """A view refuses a form by its status, or by an error message for the page that comes next."""
    if response.status_code >= HTTPStatus.BAD_REQUEST:
        return False
    storage = messages.get_messages(request)
    waiting = [] if getattr(storage, "used", False) else list(storage)
    for message in waiting:  # Reading them has cleared them.
        messages.add_message(request, message.level, message.message)
    return all(message.level < messages.ERROR for message in waiting)
