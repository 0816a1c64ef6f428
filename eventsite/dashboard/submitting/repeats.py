"""Giving a form that is sent twice its first answer again, so that nothing is stored twice.

Django writes the CSRF token differently into every page that it renders. So two requests with the
same cookies, address and body are a double click or a reload, and a form needs no field of ours.
"""

import base64
import hashlib
import json
from datetime import timedelta
from functools import partial
from http import HTTPStatus

from cryptography.fernet import Fernet
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac

from detection.pipelines.db.locks import held
from eventsite import locks
from eventsite.dashboard.submitting.edits import SEEN
from eventsite.models import Submission, digest
from eventsite.monitoring.request_log import Handler


def answer_once(get_response: Handler) -> Handler:
    """This stands outside the session's middleware, so the answer has its cookies and messages."""

    def answer(request: HttpRequest) -> HttpResponse:
        if not _is_from_a_form(request):
            return get_response(request)
        secret = _secret(request)
        key, cipher = digest(secret), Fernet(secret)
        # Edits of one thing take turns, so each is compared with what the one before it stored.
        with held(f"{locks.FORM} {request.path if SEEN in request.POST else key}"):
            if first := Submission.objects.filter(key=key).first():
                return _unpacked(cipher.decrypt(bytes(first.answer)))
            response = get_response(request)
            if response.status_code < HTTPStatus.BAD_REQUEST and not response.streaming:
                _remember(request, response, key, cipher.encrypt(_packed(response)))
            return response

    return answer


def _is_from_a_form(request: HttpRequest) -> bool:
    return (
        request.method == "POST"
        and settings.CSRF_COOKIE_NAME in request.COOKIES
        and not request.path.startswith("/api/")
        and "csrfmiddlewaretoken" in request.POST
    )


def _secret(request: HttpRequest) -> str:
    """Return a key that only the same request gives. An answer can hold a token or a session."""
    files = []
    for name, uploads in request.FILES.lists():
        for upload in uploads:
            content = hashlib.sha256()
            for chunk in upload.chunks():
                content.update(chunk)
            upload.seek(0)
            files.append((name, upload.name, content.hexdigest()))
    cookies = map(request.COOKIES.get, (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME))
    whole = [*cookies, request.get_full_path(), _is_htmx(request), *request.POST.lists(), *files]
    key = salted_hmac(__name__, json.dumps(whole), algorithm="sha256").digest()
    return base64.urlsafe_b64encode(key).decode()


def _remember(request: HttpRequest, response: HttpResponse, key: str, answer: bytes) -> None:
    """Someone who pauses, resumes, goes back and pauses again means it, so the first is forgotten.

    A whole page is kept as long as a session, since reloading it sends its form again.
    """
    browser, now = digest(request.COOKIES[settings.CSRF_COOKIE_NAME]), timezone.now()
    expired = now - timedelta(seconds=settings.SESSION_COOKIE_AGE)
    Submission.objects.filter(at__lt=expired).delete()
    Submission.objects.filter(browser=browser, is_page=False).delete()
    is_page = response.status_code == HTTPStatus.OK and not _is_htmx(request)
    Submission.objects.create(key=key, browser=browser, at=now, is_page=is_page, answer=answer)


def _is_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def _packed(response: HttpResponse) -> bytes:
    cookies = [(name, cookie.value, dict(cookie)) for name, cookie in response.cookies.items()]
    head = json.dumps([response.status_code, dict(response.headers), cookies])
    return head.encode() + b"\n" + response.content


def _unpacked(packed: bytes) -> HttpResponse:
    head, content = packed.split(b"\n", 1)
    status, headers, cookies = json.loads(head)
    address = headers.pop("Location", None)
    kind = partial(HttpResponseRedirect, address) if address else HttpResponse
    response = kind(content=content, status=status, headers=headers)
    for name, value, attributes in cookies:
        response.cookies[name] = value
        response.cookies[name].update(attributes)
    return response
